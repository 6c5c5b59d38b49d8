"""Read one cell as the value of its column."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from app.domain.definition import Outcome
from app.domain.errors import Invalid, invalid, not_among, shown
from app.domain.parameters import BoolParameter, ListParameter, Parameter
from app.domain.study import Study
from app.domain.trials import STATUSES, Trial
from app.domain.values import Label, Metadata, Setting
from app.studies.sheets.cells import Cell, Covered, Uncalculated, is_blank
from app.studies.sheets.escaping import escaped, unescaped
from app.studies.sheets.fields import BATCH, WELL
from app.studies.sheets.headers import Column
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.spelling import TRUTH, VERDICTS, is_missing, loosely
from app.studies.sheets.statuses import is_awaited, status_of
from app.studies.sheets.wells import read_place

Reader = Callable[[Cell], Any]
"""Gives None for a missing value, and refuses a wrong one."""

_METADATA = TypeAdapter[Metadata](Metadata)
_SHAPES: dict[str, Any] = {"worker": Label, "by": Label}
_OBJECT = re.compile(r'\s*\{\s*["}]')


def reader(study: Study, column: Column, numbers: Numbers) -> Reader:
    read = _reader(study, column, numbers)

    def read_any(cell: Cell) -> Any:
        if type(cell) is Uncalculated:
            raise invalid(
                "its formula was never calculated. Open the workbook in Excel and save it; in "
                "LibreOffice, press Ctrl+Shift+F9 first"
            )
        if type(cell) is not Covered:
            return read(cell)
        if (value := read_any(cell.value)) is not None and column.field.kind == "outcome":
            raise invalid("it is part of a merged cell, and a result belongs to one row and column")
        return value

    return read_any


def _reader(study: Study, column: Column, numbers: Numbers) -> Reader:
    kind, name = column.field
    if kind == "note":
        return lambda cell: unescaped(str(cell)).strip() or None
    if column.field in (BATCH, WELL):
        return partial(read_place, column.field)
    binary = kind == "outcome" and cast(Outcome, study.inherited[name]).binary

    def number(cell: Cell) -> int | float | None:
        try:
            return numbers.read(cell, column, bound=kind == "outcome" and not binary)
        except Invalid:
            if is_missing(cell) or (kind != "parameter" and is_awaited(cell)):
                return None
            raise

    if kind == "parameter":
        return _setting(cast(Parameter, study.inherited[name]), number)
    if binary:
        return partial(_verdict, number)
    if kind != "trial":  # as it will be stored, for an integer of 17 digits is no float exactly
        return lambda cell: None if (value := number(cell)) is None else float(value)
    if name in ("id", "status"):
        return _id if name == "id" else cache(partial(_status, column.header))
    read = _detail(name, column.header)
    return lambda cell: None if is_blank(cell) else read(unescaped(str(cell)))


def _setting(parameter: Parameter, number: Reader) -> Reader:
    if isinstance(parameter, ListParameter) and parameter.holds_text:
        return _category(parameter)

    def read(cell: Cell) -> Setting | None:
        if not isinstance(parameter, BoolParameter):
            return None if (value := number(cell)) is None else parameter.read(value)
        return None if is_missing(cell) else parameter.read(TRUTH.get(loosely(cell), cell))

    return read


def _verdict(number: Reader, cell: Cell) -> float | None:
    with suppress(Invalid):
        value = VERDICTS[word] if (word := loosely(cell)) in VERDICTS else number(cell)
        if value in (None, 0, 1):
            return None if value is None else float(value)
    raise invalid(f"{shown(cell)} is not a pass or a fail, such as yes, no, true, false, 1 or 0")


def _category(parameter: ListParameter) -> Reader:
    values = list(map(str, parameter.values))
    exact = {value: value for value in values} | {escaped(value): value for value in values}
    similar = defaultdict(list)
    for value in values:
        similar[loosely(value)].append(value)

    def read(cell: Cell) -> Setting | None:
        for text in (str(cell), str(cell).strip()):
            if text in exact:
                return exact[text]
        if len(found := similar.get(loosely(unescaped(text)), [])) == 1 and text:
            return found[0]
        return None if is_missing(cell) else parameter.read(text)

    return read


def _id(cell: Cell) -> int | None:
    """Anything else is a label of the lab's own."""
    match = re.fullmatch(r"([0-9]{1,16})([.,]0)?", str(cell).strip())
    return int(match[1]) if match else None


def _status(header: str, cell: Cell) -> str | None:
    if (status := status_of(cell, header)) or is_missing(cell):
        return status
    advice = "To ignore the column, map it to null with columns="
    raise invalid(f"{not_among(cell, 'a status', STATUSES).rstrip('.')} ({advice})")


def _detail(name: str, header: str) -> Callable[[str], Any]:
    if name == "study_stamp":
        return str.strip
    if name == "metadata":
        return lambda text: _json(text) if _OBJECT.match(text) else {header: text}
    if name.endswith("_at"):
        return _time
    shape: Any = _SHAPES.get(name) or Trial.model_fields[name].annotation
    adapter = TypeAdapter(shape)

    def read(text: str) -> Any:
        given = text if name in ("worker", "by", "source") else _json(text)
        try:
            value = adapter.validate_python(given, strict=False)
            for past in value if name == "history" else ():
                _METADATA.validate_python(past.metadata)
        except ValidationError as error:
            raise invalid(f"{shown(text)} does not fit: {error.errors()[0]['msg']}") from None
        return value

    return read


def _json(text: str) -> Any:
    try:
        value = from_json(text)
        json.dumps(value, allow_nan=False)
    except ValueError as error:
        raise invalid(f"{shown(text)} is not valid JSON: {error}") from None
    return value


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except ValueError, OverflowError:
        raise invalid(f"{shown(text)} is not a time such as 2026-03-01T14:30:00Z") from None
