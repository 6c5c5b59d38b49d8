"""The columns that a study has no use for, which still tell one experiment from another."""

import hashlib
import json
import re
from collections.abc import Hashable, Sequence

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
    text = " ".join(text.casefold().split())
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else text


def common_forms(held: set[Hashable], given: set[Hashable]) -> dict[Hashable, Hashable]:
    """One form for the plain notes of a column that are the same rounded number, or date."""
    if held <= given or given <= held:
        return {}
    both = held | given
    rounded: dict[Hashable, Hashable] = {}
    rounded.update(representatives(note for note in both if isinstance(note, float)).items())
    texts = [note for note in both if isinstance(note, str) and _DATE.fullmatch(note)]
    # 01/02/2026 is whichever day makes more of the rows the ones that the study has.
    readings = [_times(texts, dayfirst) for dayfirst in (False, True) if texts]
    return rounded | min(readings, key=lambda times: len(set(times.values())), default={})


def _times(texts: list[str], dayfirst: bool) -> dict[Hashable, Hashable]:
    import pandas as pd  # here, so that the service starts without it

    notes = pd.Series(texts).str.upper()
    times = pd.to_datetime(notes, errors="coerce", utc=True, format="ISO8601")
    others = notes[times.isna()]
    parsed = pd.to_datetime(others, errors="coerce", utc=True, format="mixed", dayfirst=dayfirst)
    found = {**times.dropna().to_dict(), **parsed.dropna().to_dict()}
    return {text: found.get(index, text) for index, text in enumerate(texts)}
