"""A file as what each of its rows says about one experiment."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from app.domain.errors import Invalid, shown
from app.domain.study import Study
from app.domain.trials import Status
from app.domain.values import Point, Value
from app.studies.sheets.cells import MAX_CELLS, Cell, Line, is_blank, limit, sheets
from app.studies.sheets.faults import Faults
from app.studies.sheets.fields import METADATA
from app.studies.sheets.headers import Vocabulary
from app.studies.sheets.layout import Layout, find_layout, no_column
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.options import Options
from app.studies.sheets.spelling import same_unit
from app.studies.sheets.values import reader

MAX_MISSING_VALUES = 100


class MissingValue(Value):
    row: int
    column: str
    cell: str
    """What the cell holds, such as `#DIV/0!`."""


@dataclass(slots=True)
class Row:
    """Missing values are left out."""

    number: int
    parameters: Point
    outcomes: dict[str, float]
    noise: dict[str, float]
    details: dict[str, Any]
    """The trial's other fields."""

    @property
    def status(self) -> Status | None:
        return self.details.get("status")


@dataclass
class Contents:
    layout: Layout
    names: dict[str, str]
    """The study's name for each header that is read."""
    rows: list[Row] = field(default_factory=list)
    missing: list[MissingValue] = field(default_factory=list)
    missing_count: int = 0
    warnings: list[str] = field(default_factory=list)

    def note_missing(self, row: int, column: str, cell: Cell) -> None:
        self.missing_count += 1
        if len(self.missing) < MAX_MISSING_VALUES:
            self.missing.append(MissingValue(row=row, column=column, cell=str(cell).strip()))


def read_file(study: Study, body: bytes, options: Options) -> Contents:
    vocabulary = Vocabulary(study, options.columns)
    layout = find_layout(sheets(body, options), vocabulary)
    contents = Contents(layout, {c.header: vocabulary.headers[c.field] for c in layout.columns})
    faults = Faults()
    lines = list(_data(layout, contents.warnings, faults))
    numeric = [column.place for column in layout.columns if vocabulary.is_quantity(column.field)]
    numbers = Numbers(
        lambda: (cells[place] for _, cells in lines for place in numeric),
        layout.sheet.separator,
        options,
    )
    readers = [(column, reader(study, column, numbers)) for column in layout.columns]
    expected = {*study.parameters, *study.measured}
    for number, cells in lines:
        row = Row(number, {}, {}, {}, {})
        parts: dict[str, dict[str, Any]] = {
            "parameter": row.parameters,
            "outcome": row.outcomes,
            "noise": row.noise,
            "trial": row.details,
        }
        for (place, header, (kind, name), _), read in readers:
            try:
                value = read(cells[place])
            except Invalid as error:
                faults.add_refusal(number, header, error)
                continue
            if value is None:
                if kind in ("parameter", "outcome") and name in expected:
                    contents.note_missing(number, header, cells[place])
            elif (kind, name) == METADATA:
                row.details[name] = row.details.get(name, {}) | value
            else:
                parts[kind][name] = value
        if row.parameters or row.outcomes or row.status:
            contents.rows.append(row)
        else:
            contents.warnings.append(f"row {number} has no setting or result, and was left out")
    # A misspelt header must not turn results into experiments that have none.
    has_outcomes = any(column.field.kind == "outcome" for column in layout.columns)
    if not has_outcomes and any(row.status in (None, "completed") for row in contents.rows):
        faults.add(layout.header[0], None, no_column(layout, study.measured))
    faults.refuse_if_any()
    if not lines:
        contents.warnings.append(f"there is nothing below the header in row {layout.header[0]}")
    contents.warnings[:0] = [*layout.warnings, *numbers.warnings.values()]
    return contents


def _data(layout: Layout, warnings: list[str], faults: Faults) -> Iterator[Line]:
    """The rows below the header, each at least as wide as it."""
    start, headers = layout.header
    unnamed = [place for place, header in enumerate(headers) if is_blank(header)]
    first, stray = True, False
    for count, (number, cells) in enumerate(layout.sheet.lines(), start=1):
        limit(count * len(headers), MAX_CELLS, "cells")
        if number <= start or cells == headers:  # files joined end to end repeat their header
            continue
        beyond = [cell for cell in cells[len(headers) :] if not is_blank(cell)]
        if beyond and layout.sheet.separator:
            reason = f"it has {len(cells)} cells, and the header has {len(headers)}"
            mark = shown(layout.sheet.separator)
            faults.add(number, None, f"{reason}; a cell that holds {mark} needs quotes around it")
            continue
        cells += [""] * (len(headers) - len(cells))
        if not stray and (beyond or not all(is_blank(cells[place]) for place in unnamed)):
            stray = True
            warnings.append(f"cells that have no header were ignored, the first in row {number}")
        if not all(is_blank(cells[column.place]) for column in layout.columns):
            if not (first and _gives_units(layout, cells)):
                yield number, cells
            first = False


def _gives_units(layout: Layout, cells: list[Cell]) -> bool:
    """Instruments write the units in a row below the names."""
    return all(
        is_blank(cell := cells[column.place])
        or bool(column.unit and same_unit(str(cell).strip(" ()[]"), column.unit))
        for column in layout.columns
    )
