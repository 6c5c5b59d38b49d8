"""Every trial of a study as CSV that imports back whole."""

import csv
import io
from datetime import datetime

from pydantic_core import to_json

from app.domain.trials import Status, Trial
from app.storage.store import Store
from app.studies.presenting import with_formulas
from app.studies.service import Service
from app.studies.sheets.escaping import escaped
from app.studies.sheets.fields import STAMP, Field, fields_of, stamp

PAGE = 2000
_MARKS = {"below": "<", "above": ">"}


async def export(service: Service, name: str, status: Status | None, batch: int | None) -> bytes:
    def read(store: Store) -> bytes:
        head, study = service.cache.open(store, name)
        fields, own_stamp = fields_of(study), escaped(stamp(head))
        output = io.StringIO()
        writer = csv.writer(output)
        writer.writerow(map(escaped, fields))
        after = 0
        while trials := store.trials(head, status, after=after, limit=PAGE, batch=batch):
            writer.writerows(
                [own_stamp if f == STAMP else _text(_value(trial, f)) for f in fields.values()]
                for trial in with_formulas(study, trials)
            )
            after = trials[-1].id
        text = output.getvalue()
        # Excel garbles °C without the byte order mark; scripts trip over it, so ASCII has none.
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")

    return await service.database.read(read)


def _value(trial: Trial, field: Field) -> object:
    kind, name = field
    if kind == "trial":
        return getattr(trial, name) or None
    if kind == "parameter":
        return trial.parameters.get(name)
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
