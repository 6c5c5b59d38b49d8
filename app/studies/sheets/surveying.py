"""Read a file that no study describes yet: find its header, and see what each column holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from app.domain.definition import Definition, Outcome
from app.domain.errors import Invalid, Refusal, invalid, shown
from app.domain.parameters import BoolParameter, Parameter
from app.domain.study import Study
from app.studies.sheets.body import body_of
from app.studies.sheets.cells import Cell, Line, Share, Sheet, is_blank
from app.studies.sheets.escaping import unescaped
from app.studies.sheets.faults import Faults, Remarks
from app.studies.sheets.fields import Field
from app.studies.sheets.headers import Column, Vocabulary
from app.studies.sheets.layout import HEADER_WITHIN, find_layout, headers_in
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.opening import sheets
from app.studies.sheets.options import Options
from app.studies.sheets.spelling import (
    is_missing,
    same_unit,
    split_bound,
    starts_as_number,
    unit_splits,
)
from app.studies.sheets.statuses import is_awaited
from app.studies.sheets.summaries import summaries
from app.studies.sheets.values import Reader

# Of the words in the wordiest row. A title or a preamble has fewer, and a remark adds only one.
HEADER_SHARE = 0.7
NUMBER_SHARE = 0.8  # of a column's cells; the others are slips, which the import points out
HEADING_SHARE = 0.3  # of the rows
LONGEST_UNIT = 12
_NO_NUMBER = re.compile(r"n\.? ?[dr]\.?|traces?", re.I)  # what chemists write among yields
_PLAIN = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
# A unit stands apart, or 1a and 2a would be so many years.
_NUMBER = re.compile(r"[-+−]?(?=[.,]?\d)[\d.,' ]*(?:[eE][-+]?\d+)?(%|°\w|(?<= )[^\W\d][\w/]{0,7})?")
# Of the forms that an import accepts, those that cannot be a name such as Pd(OAc)2 or A/B.
_CLEAR_UNIT = re.compile(r".*([\s_][(\[].*[)\]]|\s/.*|[\s_]%|°\s?\w)")
_EITHER_MARK = [Numbers(tuple, None, Options(decimal=mark)) for mark in ("point", "comma")]


@dataclass(frozen=True)
class Surveyed:
    """A column."""

    header: str
    name: str
    unit: str | None
    group: str
    """The last heading, up to this column, in the row above the header."""
    numeric: bool
    censored: bool
    values: list[int | float | str | None]
    """One for each row."""
    unreadable: tuple[str, ...] = ()
    """The words among its numbers."""


@dataclass(frozen=True)
class Survey:
    sheet: str | None
    sheets: list[str]
    columns: list[Surveyed]
    warnings: list[str]


def survey(body: bytes, options: Options) -> Survey:
    found = sheets(body, options.model_copy(update={"sheet": None}))
    sheet, start = _fullest(sheets(body, options) if options.sheet else found)
    first = _header(start)
    headers = headers_in(start[first])
    below = start[first + 1 :]
    uses = Counter(headers)
    places = {h: place for place, h in enumerate(headers) if h and uses[h] == 1}
    if len(places) < 2 or not below:
        raise invalid("the file needs a header row with two names or more, and rows below it")

    # From here on the import's own reader finds the rows, so that the two agree.
    quantities = [h for h, place in places.items() if _is_numeric(_cells(below, place), 0.5)]
    vocabulary = Vocabulary(_stand_in(list(places), quantities), {h: h for h in places})
    layout, faults = find_layout([sheet], vocabulary), Faults()
    remarks: Remarks = defaultdict(list)
    lines = body_of(layout, options.hidden, faults, remarks)
    faults.refuse_if_any()
    columns = [c for c in layout.columns if c.header in places]
    numeric = [_with_unit(c, lines) for c in columns if _is_numeric(_cells(lines, c.place))]
    numbers = Numbers(
        lambda: (cells[c.place] for _, cells in lines for c in numeric), sheet.separator, options
    )
    readers: list[tuple[Column, Reader]] = [(c, partial(_number, numbers, c)) for c in numeric]
    left_out = summaries(vocabulary.study, lines, readers, numbers, remarks, experiments=())
    lines = _without_headings([line for line in lines if line[0] not in left_out], remarks)
    groups = _groups(start[first - 1][1] if first else (), len(headers))
    read = {column.place: column for column in numeric}
    surveyed = [
        _quantity(read[c.place], groups[c.place], lines, numbers, faults)
        if c.place in read
        else _labels(c, groups[c.place], lines)
        for c in columns
    ]
    faults.refuse_if_any()
    warnings = [f"{what}: {shown(rows)}" for what, rows in remarks.items()]
    if twice := [header for header, count in uses.items() if header and count > 1]:
        warnings.append(f"these headers stand over several columns, left out: {shown(twice, 300)}")
    names = [each.name for each in found if each.name is not None]
    return Survey(sheet.name, names, surveyed, [*warnings, *numbers.warnings.values()])


def _fullest(candidates: list[Sheet]) -> tuple[Sheet, list[Line]]:
    """The sheet, or the separator, that gives the largest table, and its first rows."""
    read, failures = [], []
    for sheet in candidates:
        try:
            read.append((sheet, list(islice(sheet.lines(), HEADER_WITHIN))))
        except Refusal as refusal:  # a wrong separator
            failures.append(refusal)

    def merit(candidate: tuple[Sheet, list[Line]]) -> tuple[int, ...]:
        sheet, lines = candidate
        if not sheet.separator:
            return not sheet.hidden, sum(len(_filled(cells)) for _, cells in lines)
        widths = Counter(len(cells) for _, cells in lines if len(cells) > 1)
        # Commas also come in even numbers where they are decimal marks.
        return max(widths.values(), default=0), sheet.separator != ","

    if not (filled := [candidate for candidate in read if candidate[1]]):
        raise failures[0] if failures else invalid("the file is empty")
    return max(filled, key=merit)


def _header(lines: list[Line]) -> int:
    words = [len({c for c in _filled(cells) if not starts_as_number(c)}) for _, cells in lines]
    return next(index for index, count in enumerate(words) if count >= HEADER_SHARE * max(words))


def _without_headings(lines: list[Line], remarks: Remarks) -> list[Line]:
    """A row of one cell is a heading or a footnote, unless it may be a setting not yet tried."""
    sizes = {number: sum(not is_blank(cell) for cell in cells) for number, cells in lines}
    lone = [number for number, size in sizes.items() if size == 1]
    if not lone or 2 in sizes.values() or len(lone) > HEADING_SHARE * len(lines):
        return lines
    remarks["rows that hold only one cell were left out"] = lone
    return [line for line in lines if sizes[line[0]] > 1]


def _stand_in(headers: list[str], quantities: list[str]) -> Study:
    """A study that tells the reader only which columns hold numbers."""
    others: list[Parameter] = [
        BoolParameter.model_construct(name=h, type="bool") for h in headers if h not in quantities
    ]
    outcomes = [Outcome.model_construct(name=header) for header in quantities]
    return Study(Definition.model_construct(name="", parameters=others, outcomes=outcomes))


def _groups(above: Sequence[Cell], width: int) -> list[str]:
    groups = [""]
    for cell in [*above, *[""] * width][:width]:
        groups.append(str(cell).strip() or groups[-1])
    return groups[1:]


def _filled(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if not (is_missing(cell) or is_awaited(cell))]


def _cells(lines: list[Line], place: int) -> list[Cell]:
    return _filled([cells[place] for _, cells in lines if place < len(cells)])


def _suffix(cell: Cell) -> str | None:
    """The unit after a number, which may be empty. None if the cell is no number."""
    if not isinstance(cell, str):
        return "%" if isinstance(cell, Share) else ""
    if _PLAIN.fullmatch(cell):  # most cells, and several times faster
        return ""
    match = _NUMBER.fullmatch(split_bound(cell)[1].strip())
    if not match:
        return None
    column = Column(0, "", Field("outcome", ""), match[1])
    readable = any(_number(numbers, column, cell) is not None for numbers in _EITHER_MARK)
    return (match[1] or "") if readable else None


def _is_numeric(cells: list[Cell], share: float = NUMBER_SHARE) -> bool:
    cells = [cell for cell in cells if not _NO_NUMBER.fullmatch(str(cell).strip())]
    suffixes = Counter(map(_suffix, cells))
    units = suffixes.keys() - {None, ""}
    return len(units) <= 1 and len(cells) - suffixes[None] >= share * len(cells)


def _split(header: str) -> tuple[str, str | None]:
    text = " ".join(header.split())
    clear = unit_splits(text) if _CLEAR_UNIT.fullmatch(text) else []
    return clear[0] if clear and len(clear[0][1]) <= LONGEST_UNIT else (text, None)


def _with_unit(column: Column, lines: list[Line]) -> Column:
    """From the cells, the header, or the row below it."""
    written = filter(None, map(_suffix, _cells(lines, column.place)))
    unit = next(written, None) or _split(column.header)[1] or column.unit
    return column._replace(unit=unit, field=Field("outcome", column.header))


def _number(numbers: Numbers, column: Column, cell: Cell) -> int | float | None:
    with suppress(Invalid):
        return numbers.read(cell, column, bound=True)
    return None


def _quantity(
    column: Column, group: str, lines: list[Line], numbers: Numbers, faults: Faults
) -> Surveyed:
    values: list[int | float | str | None] = []
    words: dict[str, None] = {}
    for number, cells in lines:
        cell = cells[column.place]
        try:
            values.append(None if is_missing(cell) else numbers.read(cell, column, bound=True))
        except Invalid as error:
            values.append(None)
            if _suffix(cell) is not None:  # so the decimal mark is in doubt
                faults.add_refusal(number, column.header, error)
            elif not is_awaited(cell):
                words[str(cell).strip()] = None
    censored = any(split_bound(cell)[0] for cell in _cells(lines, column.place))
    name, unit = _split(column.header)
    if unit and column.unit and not same_unit(unit, column.unit):  # as in Yield (GC), over 45%
        name = column.header
    return Surveyed(column.header, name, column.unit, group, True, censored, values, tuple(words))


def _labels(column: Column, group: str, lines: list[Line]) -> Surveyed:
    """A dash or the word none may be a choice, so only a blank is missing."""
    cells = (cells[column.place] for _, cells in lines)
    values: list[int | float | str | None]
    values = [None if is_blank(cell) else unescaped(str(cell).strip()) for cell in cells]
    name = " ".join(column.header.split())
    return Surveyed(column.header, name, None, group, False, False, values)
