"""The sheets of an xlsx workbook, with what is hidden, merged or not calculated marked as such.

openpyxl's streaming reader tells none of the three, and its other one needs many times the memory,
so this uses the parser that both are built on.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from app.domain.errors import Refusal, TooLarge, invalid
from app.studies.sheets.cells import (
    MAX_CELLS,
    MAX_COLUMNS,
    Cell,
    Covered,
    Line,
    Share,
    Sheet,
    Uncalculated,
    limit,
)

MAX_SHEETS = 100
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_PACKING = 100  # workbooks of real data shrink by 5 to 30 times

_TRUE = ("1", "true")
# From the XML, because openpyxl reports fullCalcOnLoad for workbooks that do not have it too.
_STALE = re.compile(rb"""(fullCalcOnLoad=["'][1t]|(calcOnSave|calcCompleted)=["'][0f])""")
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+[0-9]+:[A-Z]+[0-9]+)""")
# In a number format: quoted and escaped text, padding (_x), fill (*x), and [colour] or [$unit].
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^][]*]')
_UNCALCULATED = Uncalculated("=")


def worksheets(body: bytes) -> list[Sheet]:
    with _damage_refused():
        archive = zipfile.ZipFile(io.BytesIO(body))
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(MAX_PACKING * len(body), 2**23)):
            raise TooLarge(
                f"a workbook unpacks to at most {MAX_UNPACKED_BYTES // 2**20} MiB and "
                f"{MAX_PACKING} times its size, and this one to {unpacked // 2**20} MiB"
            )
        main = b"".join(archive.read(n) for n in set(archive.namelist()) if "/workbook" in n)
        if _STRICT in main:
            raise invalid('the file is "Strict Open XML"; save it as a plain "Excel Workbook"')
        book = openpyxl.load_workbook(io.BytesIO(body), read_only=True, keep_links=False)
        limit(len(book.worksheets), MAX_SHEETS, "sheets")
    stale = _STALE.search(main) is not None
    return [
        Sheet(partial(_rows, each, stale), name=each.title, hidden=each.sheet_state != "visible")
        for each in book.worksheets
    ]


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever a broken part makes Python raise
        cause = ascii(str(error)[:200])
        raise invalid(f"the file is not a readable .xlsx workbook: {cause}") from None


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            cell["formula"] = element.get("t", "n")  # the type of its saved result
        return cell


def _rows(worksheet: Any, stale: bool, sheet: Sheet) -> Iterator[Line]:
    @cache
    def shows_percent(style: int) -> bool:
        number_format = ReadOnlyCell(worksheet, 1, 1, None, style_id=style).number_format
        return "%" in _LITERAL.sub("", number_format)

    def content(cell: dict[str, Any]) -> Cell:
        value = cell["value"]
        # Programs that write formulas leave the result out, or put 0 for it.
        if formula := cell.get("formula"):
            if (stale and value in (None, 0)) or (value is None and formula != "str"):
                return _UNCALCULATED
            if stale:
                sheet.stale_columns.add(cell["column"] - 1)
        if type(value) not in (int, float):
            return "" if value is None else str(value)
        return Share(value) if shows_percent(cell["style_id"]) else value

    with _damage_refused(), worksheet._get_source() as part:
        book, xml = worksheet.parent, part.read()
        merges = _Merges(xml)
        parser: Any = _Parser(
            io.BytesIO(xml),
            worksheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        for number, cells in parser.parse():
            if parser.row_dimensions.pop(str(number), {}).get("hidden") in _TRUE:
                sheet.hidden_rows.add(number)
            row = {cell["column"]: text for cell in cells if (text := content(cell)) != ""}
            merges.cover(number, row)
            limit(width := max(row, default=0), MAX_COLUMNS, "columns")
            yield number, tuple([row.get(column, "") for column in range(1, width + 1)])
        sheet.hidden_columns[:] = [
            range(int(columns["min"]) - 1, int(columns["max"]))
            for columns in parser.column_dimensions.values()
            if columns.get("hidden") in _TRUE
        ]


class _Merges:
    """A sheet lists them after its rows, too late for the parser to be of use."""

    def __init__(self, xml: bytes) -> None:
        self._by_top: dict[int, list[tuple[range, int]]] = {}
        self._open: dict[int, tuple[int, Covered]] = {}
        """For a column, the last row of its latest merged cell, and what lies under that."""
        size = 0
        for match in _MERGE.finditer(xml):
            left, top, right, bottom = map(int, map(str, range_boundaries(match[1].decode())))
            columns = range(left, max(left, min(right, MAX_COLUMNS)) + 1)
            limit(size := size + len(columns), MAX_CELLS, "cells")
            self._by_top.setdefault(top, []).append((columns, bottom))

    def cover(self, number: int, row: dict[int, Cell]) -> None:
        """LibreOffice keeps what was in the covered cells, unseen."""
        if row:
            self._open = {column: held for column, held in self._open.items() if held[0] >= number}
            row |= {column: covered for column, (_, covered) in self._open.items()}
        for columns, bottom in self._by_top.pop(number, ()):
            covered = Covered()
            covered.value = row.get(columns[0], "")
            self._open |= dict.fromkeys(columns, (bottom, covered))
            row |= dict.fromkeys(columns[1:], covered)
