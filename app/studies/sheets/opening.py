"""The sheets that a file's bytes can be read as."""

import csv
import io
from collections.abc import Iterator
from functools import partial

from app.domain.errors import invalid, not_among
from app.studies.sheets.cells import MAX_CELLS, Line, Sheet, limit
from app.studies.sheets.options import Options
lazy from app.studies.sheets.workbooks import worksheets  # so that the service starts sooner

SEPARATORS = ",;\t|"
# What Excel calls Shift-JIS has characters, such as ① and ㎎, that the standard lacks.
_CODECS = {"utf-8": "utf-8-sig", "shift-jis": "cp932"}

csv.field_size_limit(2**26)  # a trial's history is one cell; the body's limit bounds it


def sheets(body: bytes, options: Options) -> list[Sheet]:
    if body.startswith(b"\xd0\xcf\x11\xe0"):
        raise invalid("this is an .xls file or a workbook with a password; save it as plain .xlsx")
    if not body.startswith(b"PK\x03\x04"):
        if options.sheet is not None:
            raise invalid("this file is text, and only a workbook has sheets", "query", "sheet")
        text = _text(body, options.encoding)
        limit(max(map(text.count, SEPARATORS)), MAX_CELLS, "cells")
        return [Sheet(partial(_split, text), mark) for mark in SEPARATORS]

    found = {sheet.name: sheet for sheet in worksheets(body)}
    if options.sheet is None:
        return list(found.values())
    if options.sheet not in found:
        raise invalid(not_among(options.sheet, "a sheet of this file", found), "query", "sheet")
    return [Sheet(found[options.sheet].rows, name=options.sheet)]  # even if it is hidden


def _text(body: bytes, encoding: str) -> str:
    try:
        return body.decode(_CODECS.get(encoding, encoding))
    except UnicodeDecodeError as error:
        line = body.count(b"\n", 0, error.start) + 1
        raise invalid(
            f'line {line} is not {encoding} text. Save the file as "CSV UTF-8" or .xlsx, or name '
            "its encoding, as in encoding=windows-1252, encoding=cp932 or encoding=utf-16"
        ) from None


def _split(text: str, sheet: Sheet) -> Iterator[Line]:
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=str(sheet.separator), strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, tuple(cells)
            number += 1
    except csv.Error as error:
        detail = f"row {number}: a quoted cell does not end where it should ({error})"
        raise invalid(detail, "rows", number) from None
