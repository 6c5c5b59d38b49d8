"""Read one cell as the value of its column."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from app.domain.errors import invalid, not_among, shown
from app.domain.parameters import BoolParameter, ListParameter, Parameter
from app.domain.study import Study
from app.domain.trials import STATUSES, Trial
from app.domain.values import Label, Setting
from app.studies.sheets.cells import Cell, is_blank
from app.studies.sheets.escaping import escaped, unescaped
from app.studies.sheets.layout import Column
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.spelling import squeezed

Reader = Callable[[Cell], Any]
"""Gives None for a missing value, and refuses a wrong one."""

# What Excel, in any language, and LibreOffice show for an error, and what programs write for none.
_MISSING = re.compile(
    r"\s*(|#[¡¿]?[^\W\d][\w/ .]{1,20}[!?]?|err:\d+|n/?a|<na>|nan|null|none|[-–—]{1,3})\s*", re.I
)
_OBJECT = re.compile(r'\s*\{\s*["}]')
_TRUTH = dict.fromkeys(("true", "yes", "y", "on", "1.0", "wahr", "vrai"), True) | (
    dict.fromkeys(("false", "no", "n", "off", "0.0", "falsch", "faux"), False)
)
_STATUSES = {status: status for status in STATUSES} | {
    "complete": "completed",
    "done": "completed",
    "ok": "completed",
    "fail": "failed",
}


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and _MISSING.fullmatch(cell.strip()) is not None


def reader(study: Study, column: Column, numbers: Numbers) -> Reader:
    kind, name = column.field

    def number(cell: Cell) -> int | float | None:
        return None if is_missing(cell) else numbers.read(cell, column)

    if kind == "parameter":
        return _setting(cast(Parameter, study.inherited[name]), number)
    if kind != "trial":
        return number
    if name in ("id", "status"):
        return _id if name == "id" else _status
    read = _detail(name, column.header)
    return lambda cell: None if is_blank(cell) else read(unescaped(str(cell)))


def _setting(parameter: Parameter, number: Reader) -> Reader:
    if isinstance(parameter, ListParameter) and parameter.holds_text:
        return _category(parameter)

    def read(cell: Cell) -> Setting | None:
        if not isinstance(parameter, BoolParameter):
            return None if (value := number(cell)) is None else parameter.read(value)
        return None if is_missing(cell) else parameter.read(_TRUTH.get(_loosely(cell), cell))

    return read


def _category(parameter: ListParameter) -> Reader:
    values = list(map(str, parameter.values))
    exact = {value: value for value in values} | {escaped(value): value for value in values}
    similar = defaultdict(list)
    for value in values:
        similar[_loosely(value)].append(value)

    def read(cell: Cell) -> Setting | None:
        for text in (str(cell), str(cell).strip()):
            if text in exact:
                return exact[text]
        if len(found := similar.get(_loosely(unescaped(text)), [])) == 1 and text:
            return found[0]
        return None if is_missing(cell) else parameter.read(text)

    return read


def _loosely(cell: Cell) -> str:
    """Without case or spacing, and without the zeros that a spreadsheet drops from 007 or 1.50."""
    text = squeezed(str(cell)).casefold()
    return repr(float(text)) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?", text) else text


def _id(cell: Cell) -> int | None:
    """Anything else is a label of the lab's own."""
    match = re.fullmatch(r"([0-9]{1,16})([.,]0)?", str(cell).strip())
    return int(match[1]) if match else None


def _status(cell: Cell) -> str | None:
    if (status := _STATUSES.get(str(cell).strip().casefold())) or is_missing(cell):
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
    shape: Any = Label if name == "worker" else Trial.model_fields[name].annotation
    adapter = TypeAdapter(shape)

    def read(text: str) -> Any:
        given = text if name in ("worker", "source") else _json(text)
        try:
            return adapter.validate_python(given, strict=False)
        except ValidationError as error:
            raise invalid(f"{shown(text)} does not fit: {error.errors()[0]['msg']}") from None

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
    except (ValueError, OverflowError):
        raise invalid(f"{shown(text)} is not a time such as 2026-03-01T14:30:00Z") from None
