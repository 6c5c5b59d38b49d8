"""The columns that a study has no use for, which still tell one experiment from another."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

lazy import pandas as pd  # so that the service starts without it

from app.studies.sheets.cells import Cell, Covered, Uncalculated
from app.studies.sheets.rounding import representatives

# Together, these keep a row's notes well within the limit on metadata.
MOST_COLUMNS = 32
LONGEST_KEY = 64
LONGEST_NOTE = 1000
REST = "other columns"

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]*)?(e[-+]?[0-9]{1,2})?")
_DAY = r"\d{4}([-./]\d\d?){2}|((\d\d?|[a-z]{3,9})[-./, ]{1,2}){2}(\d\d){1,2}"
_DATE = re.compile(rf"({_DAY})([ t][-+.: \dapmz]{{1,30}})?")


class Notes:
    """Reads them as metadata. Of many, such as descriptors, the rest is kept as one digest."""

    def __init__(self, headers: dict[int, str]) -> None:
        self.keys: dict[str, int] = {}
        """The place of each."""
        for place, header in list(headers.items())[:MOST_COLUMNS]:
            key = header.strip()[:LONGEST_KEY]
            self.keys[f"{key} ({place + 1})" if key in self.keys else key] = place
        self._rest = list(headers)[MOST_COLUMNS:]

    def read(self, cells: Sequence[Cell]) -> dict[str, str]:
        notes = {key: text for key, place in self.keys.items() if (text := _text(cells[place]))}
        if self._rest and any(rest := [_text(cells[place]) for place in self._rest]):
            digits = [f"{n:.5e}" if isinstance(n, float) else n for n in map(plain, rest)]
            notes[REST] = hashlib.sha256(repr(digits).encode()).hexdigest()[:16]
        return notes


def _text(cell: Cell) -> str:
    cell = cell.value if isinstance(cell, Covered) else cell
    return "" if isinstance(cell, Uncalculated) else str(cell).strip()[:LONGEST_NOTE]


def plain(note: object) -> str | float:
    """Without the case, spacing and spelling of numbers that change as a file is saved again."""
    text = note if isinstance(note, str) else json.dumps(note, sort_keys=True)
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else text


def common_forms(held: set[Hashable], given: set[Hashable]) -> dict[Hashable, Hashable]:
    """One form for the plain notes of a column that are the same rounded number, or date."""
    if not held or len(held | given) == 1:
        return {}
    numbers = [note for note in held | given if isinstance(note, float)]
    texts = [note for note in held | given if isinstance(note, str) and _DATE.fullmatch(note)]
    # 01/02/2026 is whichever day makes more of the rows the ones that the study has.
    readings = [_days(texts, dayfirst) for dayfirst in (False, True) if texts]
    days = min(readings, key=lambda found: len({*found.values(), *numbers}), default={})
    rounded = representatives(numbers)
    return dict([*rounded.items(), *days.items()])


def _days(texts: list[str], dayfirst: bool) -> dict[str, float]:
    """As a spreadsheet counts them, which is what a date becomes when it loses its format."""
    notes = pd.Series([text.upper() for text in texts], texts)
    parse: Callable[..., Any] = partial(pd.to_datetime, errors="coerce", utc=True)
    times = parse(notes, format="ISO8601").dt.as_unit("us")
    others = parse(notes[times.isna()], format="mixed", dayfirst=dayfirst).dt.as_unit("us")
    days = (times.fillna(others) - pd.Timestamp("1899-12-30", tz="UTC")) / pd.Timedelta(days=1)
    return {str(text): day for text, day in days.dropna().items()}
