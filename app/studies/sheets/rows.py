"""A file as what each of its rows says about one experiment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from app.domain.errors import Invalid, shown
from app.domain.study import Study
from app.domain.trials import Side, Status
from app.domain.values import Point, Value
from app.studies.sheets.body import body_of
from app.studies.sheets.cells import Cell, Line, Uncalculated, is_blank
from app.studies.sheets.faults import Faults, Remarks
from app.studies.sheets.fields import METADATA, STAMP, STATUS
from app.studies.sheets.headers import Column, Vocabulary
from app.studies.sheets.layout import Layout, find_layout, no_column
from app.studies.sheets.notes import Notes
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.opening import sheets
from app.studies.sheets.options import Options
from app.studies.sheets.replacing import replaced
from app.studies.sheets.spelling import split_bound, starts_as_number
from app.studies.sheets.statuses import UNFINISHED, holds_statuses, status_of
from app.studies.sheets.summaries import summaries
from app.studies.sheets.values import Reader, reader
from app.studies.sheets.wells import with_wells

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
    censored: dict[str, Side]
    noise: dict[str, float]
    details: dict[str, Any]
    """The trial's other fields."""
    notes: dict[str, Any]
    """Labels, and the columns that are none of the study's."""

    @property
    def status(self) -> Status | None:
        return self.details.get("status")

    @property
    def metadata(self) -> dict[str, Any]:
        return self.notes | self.details.get("metadata", {})

    @property
    def unmeasured(self) -> bool:
        return not self.outcomes and self.status in (None, "pending", "completed")


@dataclass
class Contents:
    layout: Layout
    names: dict[str, str]
    """The study's name for each header that is read."""
    remarks: Remarks
    rows: list[Row] = field(default_factory=list)
    missing: list[MissingValue] = field(default_factory=list)
    missing_count: int = 0

    @property
    def warnings(self) -> list[str]:
        return self.layout.warnings + [f"{what}: {shown(n)}" for what, n in self.remarks.items()]


def read_file(study: Study, body: bytes, options: Options) -> Contents:
    vocabulary, faults = Vocabulary(study, options.columns), Faults()
    remarks: Remarks = defaultdict(list)
    layout = find_layout(sheets(body, options), vocabulary)
    if not (lines := body_of(layout, options.hidden, faults, remarks)):
        layout.warnings.append(f"there is nothing below the header in row {layout.number}")
    lines = replaced(lines, layout.headers, options.replace)
    layout = with_wells(_with_statuses(layout, lines), lines, vocabulary, options.batch)
    names = {column.header: vocabulary.headers[column.field] for column in layout.columns}
    contents, notes = Contents(layout, names, remarks), Notes(layout.spare)
    quantities = [column for column in layout.columns if vocabulary.is_quantity(column.field)]
    numbers = Numbers(
        lambda: (cells[column.place] for _, cells in lines for column in quantities),
        layout.sheet.separator,
        options,
    )
    readers = [(column, reader(study, column, numbers)) for column in layout.columns]
    # The rows that the service wrote are experiments, whatever they look like.
    stamps = [column.place for column in layout.columns if column.field == STAMP]
    ours = {number for number, cells in lines for place in stamps if not is_blank(cells[place])}
    left_out = (
        summaries(study, lines, readers, numbers, remarks, ours) if len(ours) < len(lines) else ()
    )
    expected = {*study.parameters, *study.measured}
    # Labels stand for settings, but a whole catalogue of them is no plan unless it is said to be.
    labels = set(study.definition.candidate_labels if options.unmeasured == "pending" else ())
    for number, cells in lines:
        if number in left_out:
            continue
        row, blanks, errors = _row(number, cells, readers, notes, remarks)
        if errors and _is_heading(cells, errors[0][0]):
            remarks["rows that hold only a line of text were left out"].append(number)
        elif not (
            errors or row.parameters or row.outcomes or row.status or labels & row.notes.keys()
        ):
            remarks["rows with no setting or result were left out"].append(number)
        elif (
            options.unmeasured == "skip"
            and row.unmeasured
            and all(column.field.kind == "parameter" for column, _ in errors)
        ):
            remarks["rows without an outcome were left out"].append(number)
        else:
            contents.rows.append(row)
            for column, error in errors:
                faults.add_refusal(number, column.header, error)
            inactive = study.conditions.inactive(row.parameters)
            for place, header, (kind, name), _ in blanks:
                if kind in ("parameter", "outcome") and name in expected and name not in inactive:
                    contents.missing_count += 1
                    if len(contents.missing) < MAX_MISSING_VALUES:
                        cell = str(cells[place]).strip()
                        contents.missing.append(MissingValue(row=number, column=header, cell=cell))
    # A misspelt header must not turn results into experiments that have none.
    if not any(column.field.kind == "outcome" for column in layout.columns) and (
        any(row.status in (None, "completed") for row in contents.rows)
        or (lines and not contents.rows)
    ):
        faults.add(layout.number, None, no_column(layout, study.measured))
    faults.refuse_if_any()
    layout.warnings.extend(numbers.warnings.values())
    return contents


def _with_statuses(layout: Layout, lines: Sequence[Line]) -> Layout:
    """Only its cells tell whether a column such as "state" is a status."""
    columns, spare = list(layout.columns), dict(layout.spare)
    for place, header in layout.spare.items():
        if any(place == column.place for column in layout.columns):
            continue
        cells = {cells[place] for _, cells in lines}
        if holds_statuses(header, cells):
            columns.append(Column(place, spare.pop(place), STATUS, None))
        elif any(status_of(cell) == "failed" for cell in cells):
            advice = 'To read it as their status, map it to "status" with columns='
            layout.warnings.append(f"{shown(header)} says that some rows failed. {advice}")
    return replace(layout, columns=columns, spare=spare)


def _row(
    number: int,
    cells: Sequence[Cell],
    readers: list[tuple[Column, Reader]],
    notes: Notes,
    remarks: Remarks,
) -> tuple[Row, list[Column], list[tuple[Column, Invalid]]]:
    """With the columns that have no value, and those that have a wrong one."""
    row, blanks, errors = Row(number, {}, {}, {}, {}, {}, notes.read(cells)), [], []
    parts: dict[str, dict[str, Any]] = {
        "parameter": row.parameters,
        "outcome": row.outcomes,
        "noise": row.noise,
        "trial": row.details,
        "note": row.notes,
    }
    for column, read in readers:
        try:
            value = read(cells[column.place])
        except Invalid as error:
            errors.append((column, error))
            continue
        if value is None:
            blanks.append(column)
        elif column.field == METADATA:
            row.details["metadata"] = row.details.get("metadata", {}) | value
        elif column.field != STATUS or row.status in (None, "completed"):  # bad news counts first
            parts[column.field.kind][column.field.name] = value
            if column.field.kind == "outcome" and (side := split_bound(cells[column.place])[0]):
                row.censored[column.field.name] = side
    if row.details.get("status") == UNFINISHED:
        if row.outcomes:
            unread = "rows whose status says that they have not finished were read without outcomes"
            remarks[unread].append(number)
        row.details["status"], row.outcomes, row.censored, row.noise = "pending", {}, {}, {}
    return row, blanks, errors


def _is_heading(cells: Sequence[Cell], wrong: Column) -> bool:
    """Or a footnote."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return (
        len(filled) == 1
        and wrong.field.kind != "trial"
        and not (starts_as_number(filled[0]) or isinstance(filled[0], Uncalculated))
    )
