"""Find the sheet and the row that hold the header, and give each field one column."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from app.domain.errors import Refusal, invalid, not_among, shown
from app.studies.sheets.cells import Line, Sheet
from app.studies.sheets.escaping import unescaped
from app.studies.sheets.faults import Faults
from app.studies.sheets.fields import ID, METADATA, RECORD_KEEPING, STAMP, Field
from app.studies.sheets.headers import Reading, Vocabulary

HEADER_WITHIN = 100  # rows that are not empty
LONGEST_HEADER = 1000


class Column(NamedTuple):
    place: int
    header: str
    field: Field
    unit: str | None


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: Line
    columns: list[Column]
    ignored: list[str]
    warnings: list[str]

    def column(self, field: Field) -> str | None:
        return next((column.header for column in self.columns if column.field == field), None)


class _Candidate(NamedTuple):
    score: int
    sheet: Sheet
    line: Line
    above: int | None
    """An earlier row that could be a header too."""


def find_layout(sheets: list[Sheet], vocabulary: Vocabulary) -> Layout:
    best, warnings = _header(sheets, vocabulary)
    number, headers = best.line[0], _headers(best.line)
    for entry in vocabulary.mapping.keys() - set(map(vocabulary.mapped, headers)):
        detail = not_among(entry, f"a header in row {number}", filter(None, headers))
        raise invalid(detail, "query", "columns")
    faults = Faults()
    columns = _columns(number, headers, vocabulary, faults, warnings)
    faults.refuse_if_any()
    used = {column.place for column in columns}
    ignored = [header for place, header in enumerate(headers) if header and place not in used]
    read = {column.field for column in columns}
    if absent := [n for n in vocabulary.study.measured if Field("outcome", n) not in read]:
        warnings.append(f"the file has no column for {shown(absent, 300)}")
    return Layout(best.sheet, best.line, columns, ignored, warnings)


def _headers(line: Line) -> list[str]:
    texts = (unescaped(str(cell)[:LONGEST_HEADER]) for cell in line[1])
    return [text if text.strip() else "" for text in texts]


def _header(sheets: list[Sheet], vocabulary: Vocabulary) -> tuple[_Candidate, list[str]]:
    """The first row that names the most fields."""
    names = [*vocabulary.study.parameters, *vocabulary.study.measured]
    wanted, candidates, failures = set(names), [], []
    for sheet in sheets:
        rows: list[_Candidate] = []
        try:
            for line in islice(sheet.lines(), HEADER_WITHIN):
                named = {r.field for h in set(_headers(line)) if h for r in vocabulary.readings(h)}
                above = next((row.line[0] for row in rows if row.score > 1), None)
                rows.append(_Candidate(len(named), sheet, line, above))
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
    best = max(candidates, key=lambda candidate: (candidate.score, len(candidate.line[1])))
    if not best.score:
        start = shown(best.line[1], 300)
        raise invalid(
            f"no header names any of {shown(names, 300)}; the file begins with {start}. "
            'Rename the headers, or map them with columns={"header": "name"}'
        )
    rivals = [c for c in candidates if c.score and c.sheet.name != best.sheet.name]
    if equals := [c.sheet.name for c in rivals if c.score == best.score]:
        detail = f"the sheets {shown([best.sheet.name, *equals], 300)} all fit; choose with sheet="
        raise invalid(detail, "query", "sheet")
    warnings = []
    if others := [rival.sheet.name for rival in rivals]:
        warnings.append(f"the sheet {shown(best.sheet.name)} was read, not {shown(others, 300)}")
    if best.above:
        unread = f"nothing above row {best.line[0]} was read"
        warnings.append(f"row {best.above} looks like a header too, but {unread}")
    return best, warnings


def _columns(
    number: int, headers: list[str], vocabulary: Vocabulary, faults: Faults, warnings: list[str]
) -> list[Column]:
    claims: dict[Field, list[Column]] = defaultdict(list)
    for place, header in enumerate(headers):
        readings = vocabulary.readings(header) if header else []
        if len(readings) > 1:
            names = shown([vocabulary.headers[reading.field] for reading in readings])
            faults.add(number, header, f"it could be any of {names}; say which with columns=")
        for field, unit in readings[:1]:
            claims[field].append(Column(place, header, field, unit))
    exported = STAMP in claims

    def contradicts(column: Column) -> bool:
        return vocabulary.contradicts(column.header, Reading(column.field, column.unit))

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
        if field.kind == "trial" and field.name in RECORD_KEEPING and not exported:
            continue
        if field.kind == "computed":
            if not exported:
                warnings.append(f"{name} is computed from its formula, and not read")
            continue
        if field == METADATA:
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
