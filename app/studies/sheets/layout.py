"""Find the sheet and the row that hold the header, and give each field one column."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice, starmap, zip_longest
from typing import NamedTuple

from app.domain.errors import Refusal, invalid, not_among, shown
from app.studies.sheets import dialects
from app.studies.sheets.cells import Cell, Line, Sheet, Uncalculated
from app.studies.sheets.escaping import unescaped
from app.studies.sheets.faults import Faults
from app.studies.sheets.fields import (
    BATCH,
    ID,
    METADATA,
    RECORD_KEEPING,
    STAMP,
    STATUS,
    WELL,
    Field,
)
from app.studies.sheets.headers import Column, Reading, Vocabulary
from app.studies.sheets.spelling import folded, is_missing, same_unit, starts_as_number, unit_splits
from app.studies.sheets.statuses import could_hold_statuses, status_of

HEADER_WITHIN = 100  # rows that are not empty
MOST_SUBHEADERS = 3
LONGEST_HEADER = 1000
# What a second header row may say of a column instead of its unit. Summit writes DATA.
_ROLE = re.compile(
    r"(meta)?data|(in|out)put|parameter|variable|factor|context|objective|outcome|response|result"
    r"|target|(max|min)imi[sz]e|float(64)?|double|real|int(eger|64)?|number|numeric|continuous"
    r"|discrete|ordinal|units?:?",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    number: int
    """The header's row."""
    headers: list[str]
    header_rows: dict[int, tuple[Cell, ...]]
    """With those below it that give units and the like."""
    columns: list[Column]
    spare: dict[int, str]
    """The headers, by place, of the columns to keep as notes."""
    warnings: list[str]

    def column(self, field: Field) -> str | None:
        return next((column.header for column in self.columns if column.field == field), None)

    @property
    def is_export(self) -> bool:
        """A bench sheet has the study's stamp too, but not the whole record."""
        return self.column(Field("trial", "created_at")) is not None

    @property
    def ignored(self) -> list[str]:
        used = {column.place for column in self.columns}
        return [header for place, header in enumerate(self.headers) if header and place not in used]


class _Candidate(NamedTuple):
    score: int
    sheet: Sheet
    line: Line
    headers: list[str]
    above: int | None
    """An earlier row that could be a header too."""


def find_layout(sheets: list[Sheet], vocabulary: Vocabulary) -> Layout:
    best, warnings = _header(sheets, vocabulary)
    number, headers, faults = best.line[0], best.headers, Faults()
    for entry in vocabulary.mapping.keys() - set(map(vocabulary.mapped, headers)):
        detail = not_among(entry, f"a header in row {number}", filter(None, headers))
        raise invalid(detail, "query", "columns")
    claims = []
    for place, name in enumerate(dialects.study_names(headers, vocabulary)):
        readings, header = vocabulary.readings(name) if name else [], headers[place]
        if len(readings) > 1:
            names = shown([vocabulary.headers[reading.field] for reading in readings])
            faults.add(number, header, f"it could be any of {names}; say which with columns=")
        if name != header and dialects.is_unnamed_objective(header):
            warnings.append(f"{shown(header)} was read as the goal {shown(name)}")
        claims += [Column(place, header, *reading) for reading in readings[:1]]
    below = _subheaders(best, claims, vocabulary)
    warnings += [f"row {n}, {shown(cells)}, was read as part of the header" for n, cells in below]
    claims = [_with_unit(column, below, vocabulary) for column in claims]
    columns = _columns(number, claims, vocabulary, faults, warnings)
    faults.refuse_if_any()
    read = {column.field for column in columns}
    if absent := [n for n in vocabulary.study.measured if Field("outcome", n) not in read]:
        warnings.append(f"the file has no column for {shown(absent, 300)}")
    # A lab's own number for a row is a note too.
    used = {column.place for column in columns if column.field != ID or STAMP in read}
    used |= {column.place for column in claims if column.field.kind == "computed"}
    spare = {
        place: header
        for place, header in enumerate(headers)
        if header and place not in used
        if vocabulary.mapped(header) is None and not dialects.is_rewritten(header)
    }
    return Layout(best.sheet, number, headers, dict([best.line, *below]), columns, spare, warnings)


def headers_in(line: Line) -> list[str]:
    texts = (unescaped(str(cell)[:LONGEST_HEADER]) for cell in line[1])
    return [text if text.strip() else "" for text in texts]


def _named(headers: list[str], vocabulary: Vocabulary) -> set[Field]:
    names = set(dialects.study_names(headers, vocabulary)) - {""}
    named = {reading.field for name in names for reading in vocabulary.readings(name)}
    return named | {STATUS} if named and any(map(could_hold_statuses, names)) else named


def _header(sheets: list[Sheet], vocabulary: Vocabulary) -> tuple[_Candidate, list[str]]:
    """The first row that names the most fields."""
    names = [*vocabulary.study.parameters, *vocabulary.study.measured]
    wanted, candidates, failures = set(names), [], []
    for sheet in sheets:
        rows: list[_Candidate] = []
        try:
            for line in islice(sheet.lines(), HEADER_WITHIN):
                named = _named(headers := headers_in(line), vocabulary)
                above = next((row.line[0] for row in rows if row.score > 1), None)
                if named and rows and rows[-1].line[0] == line[0] - 1:
                    # Where a header takes two rows, some names stand in the upper one.
                    both = [a or b for a, b in zip_longest(headers, rows[-1].headers, fillvalue="")]
                    if named < (more := _named(both, vocabulary)):
                        headers, named, above = both, more, rows[-1].above
                rows.append(_Candidate(len(named), sheet, line, headers, above))
                if wanted <= {field.name for field in named if field.kind != "noise"}:
                    break
        except Refusal as refusal:  # a wrong separator or an unrelated sheet, or it comes again
            failures.append(refusal)
        if rows:
            candidates.append(max(rows, key=lambda row: row.score))
    if failures and not any(candidate.score for candidate in candidates):
        raise failures[0]
    if not candidates:
        raise invalid("the file is empty; send a CSV, TSV or .xlsx file as the request's body")
    best = max(candidates, key=lambda c: (c.score, not c.sheet.hidden, len(c.line[1])))
    if not best.score:
        start = shown(best.line[1], 300)
        raise invalid(
            f"no header names any of {shown(names, 300)}; the file begins with {start}. "
            'Rename the headers, or map them with columns={"header": "name"}'
        )
    if best.sheet.hidden:
        detail = f"the sheet that fits best, {shown(best.sheet.name)}, is hidden"
        raise invalid(f"{detail}; choose it, or another, with sheet=", "query", "sheet")
    rivals = [c for c in candidates if c.score and c.sheet.name != best.sheet.name]
    if equals := [c.sheet.name for c in rivals if c.score == best.score and not c.sheet.hidden]:
        detail = f"the sheets {shown([best.sheet.name, *equals], 300)} all fit; choose with sheet="
        raise invalid(detail, "query", "sheet")
    warnings = []
    if others := [f"{c.sheet.name}{' (hidden)' * c.sheet.hidden}" for c in rivals]:
        warnings.append(f"the sheet {shown(best.sheet.name)} was read, not {shown(others, 300)}")
    if best.above:
        unread = f"nothing above row {best.line[0]} was read"
        warnings.append(f"row {best.above} looks like a header too, but {unread}")
    return best, warnings


def _subheaders(header: _Candidate, claims: list[Column], vocabulary: Vocabulary) -> list[Line]:
    """The rows right below the names that have words where numbers belong, and no value at all."""

    def is_value(column: Column, cell: Cell) -> bool:
        if (unit := column.unit or vocabulary.unit(column.field)) and same_unit(str(cell), unit):
            return False  # even 10^6/mL
        word = status_of(cell) or vocabulary.is_listed(column.field, cell)
        return bool(word) or starts_as_number(cell) or isinstance(cell, Uncalculated)

    below = (line for line in header.sheet.lines() if line[0] > header.line[0])
    found: list[Line] = []
    for number, cells in islice(below, MOST_SUBHEADERS):
        given = [(c, cell) for c in claims for cell in cells[c.place : c.place + 1]]
        given = [(c, cell) for c, cell in given if c.field != METADATA and not is_missing(cell)]
        if not any(vocabulary.is_quantity(c.field) for c, _ in given) or any(
            starmap(is_value, given)
        ):
            break
        found.append((number, cells))
    return found


def _with_unit(column: Column, below: list[Line], vocabulary: Vocabulary) -> Column:
    """Of the units in the header's rows, one that the study contradicts, or else the first."""
    units = [column.unit] if column.unit else []
    for _, cells in below if vocabulary.is_quantity(column.field) else ():
        text = "".join(map(str, cells[column.place : column.place + 1]))[:LONGEST_HEADER].strip()
        if splits := text.endswith(tuple(")]）］】")) and unit_splits(f"name {text}"):
            text = splits[0][1]
        described = len(text) > 8 and folded(column.field.name) in folded(text)
        units += [] if described or is_missing(text) or _ROLE.fullmatch(text) else [text]
    wrong = [
        u for u in units if vocabulary.contradicts(column.header + u, Reading(column.field, u))
    ]
    return column._replace(unit=next(iter(wrong + units), None))


def _columns(
    number: int, found: list[Column], vocabulary: Vocabulary, faults: Faults, warnings: list[str]
) -> list[Column]:
    claims: dict[Field, list[Column]] = defaultdict(list)
    for column in found:
        claims[column.field].append(column)
    exported = STAMP in claims

    def contradicts(column: Column) -> bool:
        written = column.header + (column.unit or "")
        return vocabulary.contradicts(written, Reading(column.field, column.unit))

    def is_mapped(column: Column) -> bool:
        return vocabulary.mapped(column.header) is not None

    def merit(column: Column) -> tuple[bool, ...]:
        return (
            is_mapped(column),
            exported and column.header == vocabulary.headers[column.field],
            not contradicts(column),
            # Beside "Ligand", "Ligand /g" is how much of it there was.
            column.unit is None or vocabulary.is_quantity(column.field),
            column.field != ID or column.header.strip().casefold() != "trial",
        )

    columns = []
    for field, rivals in claims.items():
        name, most = shown(vocabulary.headers[field]), max(map(merit, rivals))
        first, *others = (column for column in rivals if merit(column) == most)
        if field in (BATCH, WELL):
            if not is_mapped(first):
                continue  # their cells decide
        elif field.kind == "trial" and field.name in RECORD_KEEPING and not exported:
            continue
        if field.kind == "computed":
            if not exported:
                warnings.append(f"{name} is computed from its formula, and not read")
            continue
        if field in (METADATA, STATUS):
            columns += rivals
            continue
        for other in others:
            reason = f"{shown(first.header)} is {name} too; rename one, or map it to null"
            faults.add(number, other.header, f"{reason} with columns=")
        if contradicts(first):
            clash = f"is in {shown(first.unit)}, but {name} is in {shown(vocabulary.unit(field))}"
            if is_mapped(first):
                warnings.append(f"{shown(first.header)} {clash}; its values were not converted")
            else:
                advice = "Convert the values or, if the units are the same, map it with columns="
                faults.add(number, first.header, f"it {clash}. {advice}")
        columns.append(first._replace(unit=first.unit or vocabulary.unit(field)))
    return sorted(columns)


def no_column(layout: Layout, names: list[str]) -> str:
    unused = f"; the headers not used are {shown(layout.ignored, 300)}" if layout.ignored else ""
    advice = f'Add it, or map one with columns={{"header": {shown(names[0])}}}'
    return f"there is no column for {shown(names, 300)}{unused}. {advice}"
