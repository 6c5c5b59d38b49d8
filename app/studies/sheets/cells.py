"""A file as rows of cells, within limits of size."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, NamedTuple

from app.domain.errors import Refusal, TooLarge, invalid, not_among
from app.studies.sheets.options import Options

MAX_ROWS = 250_000
MAX_LINES = 2**20  # empty ones included, which is all that a worksheet can have
MAX_COLUMNS = 1000
MAX_CELLS = 10_000_000
MAX_SHEETS = 100
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_PACKING = 100  # workbooks of real data shrink by 5 to 30 times
SEPARATORS = ",;\t|"

csv.field_size_limit(2**26)  # a trial's history is one cell; the body's limit bounds it

Cell = str | int | float
Line = tuple[int, list[Cell]]
"""A row that is not empty, with the number that a spreadsheet shows beside it."""


class Share(float):
    """A workbook's 0.45 that is shown as 45%."""


class Sheet(NamedTuple):
    """One way to read a file: a workbook's sheet, or text split at one separator."""

    name: str | None
    separator: str | None
    cells: Callable[[], Iterable[list[Any]]]

    def lines(self) -> Iterator[Line]:
        filled = size = 0
        for number, cells in enumerate(self.cells(), start=1):
            size += len(cells)
            limit(number, MAX_LINES, "rows, empty ones included")
            limit(len(cells), MAX_COLUMNS, "columns")
            limit(size, MAX_CELLS, "cells")
            if not all(map(is_blank, cells)):
                filled += 1
                limit(filled - 1, MAX_ROWS, "rows")
                yield number, cells


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def sheets(body: bytes, options: Options) -> list[Sheet]:
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        raise invalid("this is an .xls file or a workbook with a password; save it as plain .xlsx")
    if not body.startswith(b"PK\x03\x04"):
        if options.sheet is not None:
            raise invalid("this file is text, and only a workbook has sheets", "query", "sheet")
        text = _text(body, options)
        limit(max(map(text.count, SEPARATORS)), MAX_CELLS, "cells")
        return [Sheet(None, mark, partial(_split, text, mark)) for mark in SEPARATORS]
    found = {s.title: Sheet(s.title, None, partial(_worksheet, s)) for s in _worksheets(body)}
    if options.sheet is None:
        return list(found.values())
    if options.sheet not in found:
        raise invalid(not_among(options.sheet, "a sheet of this file", found), "query", "sheet")
    return [found[options.sheet]]


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise TooLarge(f"a file to import has at most {most:,} {what}")


def _text(body: bytes, options: Options) -> str:
    try:
        return body.decode("utf-8-sig" if options.encoding == "utf-8" else options.encoding)
    except UnicodeDecodeError as error:
        line = body.count(b"\n", 0, error.start) + 1
        raise invalid(
            f'line {line} is not {options.encoding} text. Save the file as "CSV UTF-8" or .xlsx, '
            "or name its encoding, as in encoding=windows-1252 or encoding=utf-16"
        ) from None


def _split(text: str, separator: str) -> Iterator[list[str]]:
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    number = 1
    try:
        for cells in reader:
            yield cells
            number += 1
    except csv.Error as error:
        detail = f"row {number}: a quoted cell does not end where it should ({error})"
        raise invalid(detail, "rows", number) from None


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever a broken part makes Python raise
        cause = ascii(str(error)[:200])
        raise invalid(f"the file is not a readable .xlsx workbook: {cause}") from None


def _worksheets(body: bytes) -> list[Any]:
    import openpyxl  # here, so that the service starts without it

    with _damage_refused():
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(body)).infolist())
        most = min(MAX_UNPACKED_BYTES, max(MAX_PACKING * len(body), 2**23))
        if unpacked > most:
            raise TooLarge(
                f"a workbook unpacks to at most {MAX_UNPACKED_BYTES // 2**20} MiB and "
                f"{MAX_PACKING} times its size, and this one to {unpacked // 2**20} MiB"
            )
        workbook = openpyxl.load_workbook(
            io.BytesIO(body), read_only=True, data_only=True, keep_links=False
        )
        limit(len(workbook.worksheets), MAX_SHEETS, "sheets")
        return list(workbook.worksheets)


def _worksheet(sheet: Any) -> Iterator[list[Cell]]:
    with _damage_refused():
        sheet.reset_dimensions()  # some programs state too small a size, which would drop rows
        for row in sheet.iter_rows():
            yield ["" if cell.value is None else _content(cell) for cell in row]


def _content(cell: Any) -> Cell:
    value = cell.value
    if type(value) not in (int, float):
        return str(value)
    return Share(value) if _shows_percent(cell.number_format) else value


@lru_cache(maxsize=256)
def _shows_percent(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
