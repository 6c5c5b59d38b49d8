"""Trials as CSV: whole, so that they import back as they are, or as a sheet for the bench."""

import csv
import io
from datetime import datetime
from typing import Literal

from pydantic_core import to_json

from app.domain.study import Study
from app.domain.trials import Status, Trial
from app.storage.store import Store
from app.studies.presenting import with_formulas
from app.studies.service import Service
from app.studies.sheets.escaping import escaped
from app.studies.sheets.fields import BATCH, ID, STAMP, STATUS, WELL, Field, fields_of, stamp

View = Literal["full", "bench"]

PAGE = 2000
_MARKS = {"below": "<", "above": ">"}


async def export(
    service: Service, name: str, view: View, status: Status | None, batch: int | None
) -> bytes:
    bench = view == "bench"
    if bench and batch is None:
        status = status or "pending"

    def read(store: Store) -> bytes:
        head, study = service.cache.open(store, name)
        fields, own_stamp = fields_of(study), escaped(stamp(head))
        if bench:
            fields = _for_bench(study, fields)

        def cell(trial: Trial, field: Field) -> str:
            # At the bench, a status is for bad news alone.
            if bench and field == STATUS and trial.status in ("pending", "completed"):
                return ""
            return own_stamp if field == STAMP else _text(_value(trial, field))

        output = io.StringIO()
        writer = csv.writer(output)
        writer.writerow(map(escaped, fields))
        after = 0
        while trials := store.trials(head, status, after=after, limit=PAGE, batch=batch):
            writer.writerows(
                [cell(trial, field) for field in fields.values()]
                for trial in with_formulas(study, trials)
            )
            after = trials[-1].id
        text = output.getvalue()
        # Excel garbles °C without the byte order mark; scripts trip over it, so ASCII has none.
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")

    return await service.database.read(read)


def _for_bench(study: Study, fields: dict[str, Field]) -> dict[str, Field]:
    """What to run and where, and room for the results. The same for every batch, for robots."""
    headers = {field: header for header, field in fields.items()}
    chosen = [
        *(ID, BATCH, WELL),
        *(Field("note", name) for name in study.definition.candidate_labels),
        *(Field("parameter", name) for name in study.parameters),
        *(Field("outcome", name) for name in study.measured),
        *(STATUS, STAMP),
    ]
    return {headers[field]: field for field in chosen}


def _value(trial: Trial, field: Field) -> object:
    kind, name = field
    if kind == "trial":
        return getattr(trial, name) or None
    if kind == "parameter":
        return trial.parameters.get(name)
    if kind == "note":
        return trial.metadata.get(name)
    if kind == "noise":
        return trial.noise.get(name)
    if side := trial.censored.get(name):
        return f"{_MARKS[side]}{trial.outcomes[name]!r}"
    return trial.outcomes.get(name)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return escaped(value if isinstance(value, str) else to_json(value).decode())
