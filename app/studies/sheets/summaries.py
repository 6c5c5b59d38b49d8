"""Tell rows such as "Average" and "Max" from experiments.

No one sign is enough: Max may be the operator, "average" a rating, and a centre point is the mean
of its design.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from app.domain.errors import Invalid
from app.studies.sheets.cells import Cell, Line
from app.studies.sheets.faults import Remarks
from app.studies.sheets.headers import Column
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.spelling import folded, unit_splits
from app.studies.sheets.values import Reader

Cells = Sequence[Cell]
Statistic = Callable[..., Any]
MOST_UNLABELLED = 12  # at the end of a table
_STD = partial(np.std, ddof=1)
_EXTREMES: list[Statistic] = [np.max, np.min]
_CENTRAL: list[Statistic] = [np.mean, np.sum, _STD, np.median, np.std]
_LABELS: dict[str, list[Statistic]] = {
    label: statistics
    for labels, statistics in [
        ("max maximum highest 最大 最大値", _EXTREMES[:1]),
        ("min minimum lowest 最小 最小値", _EXTREMES[1:]),
        ("best worst range count n", _EXTREMES),
        (
            "average averages avg ave mean median sum total totals subtotal grandtotal "
            "std stdev stddev stdevs stdevp sd standarddeviation stddeviation variance var sem "
            "stderr stderror standarderror rsd cv mittelwert durchschnitt summe gesamt stabw "
            "standardabweichung moyenne somme écarttype promedio 平均 平均値 平均值 合計 標準偏差",
            _CENTRAL,
        ),
    ]
    for label in labels.split()
}
_WORD = re.compile(r"[\s%]{0,9}[^\W\d][^0-9(]{0,60}(\(.{1,20})?")


def summaries(
    lines: Sequence[Line], readers: list[tuple[Column, Reader]], numbers: Numbers, remarks: Remarks
) -> set[int]:
    """The numbers of the rows that sum up others."""
    settings = [(c.place, read) for c, read in readers if c.field.kind == "parameter"]
    columns = [c for c, _ in reversed(readers) if c.field.kind in ("parameter", "outcome")]
    names = [folded(column.field.name) for column in columns]
    words = {c for _, cells in lines for c in cells if isinstance(c, str) and _WORD.fullmatch(c)}
    meanings: dict[Cell, list[Statistic]] = {w: s for w in words if (s := _meaning(w, names))}

    def held(cells: Cells) -> set[int]:
        return {place for place, read in settings if _tried(read, cells[place]) is not None}

    def label_of(cells: Cells) -> Cell | None:
        places = [place for place, cell in enumerate(cells) if cell in meanings] if meanings else []
        return next((cells[place] for place in places if place not in held(cells)), None)

    labels = [label_of(cells) for _, cells in lines]
    uses = Counter(labels)
    # The foot of the table is the rows with a label of their own, or those after an empty row.
    foot = max((i + 1 for i, label in enumerate(labels) if not label or uses[label] > 1), default=0)
    for index in range(max(2, foot - MOST_UNLABELLED), foot):
        earlier, before, own = (number for number, _ in lines[index - 2 : index + 1])
        if own - before > before - earlier and _Totals(
            [cells for _, cells in lines[:index]], columns, numbers
        ).include(lines[index][1], _CENTRAL[:3]):
            foot = index
            break

    found: list[int] = []
    table, group = (_Totals([], columns, numbers) for _ in range(2))
    for index, ((number, cells), label) in enumerate(zip(lines, labels, strict=True)):
        meaning = meanings[label] if label else _CENTRAL + _EXTREMES
        follows = found[-1:] == [lines[index - 1][0]]
        leads = label and meaning is _CENTRAL and label == next(filter("".__ne__, cells))
        if table.rows and (
            (label and (held(table.rows[0]) - held(cells) or group.include(cells, meaning)))
            or (index >= foot and (leads or (label and follows) or table.include(cells, meaning)))
        ):
            found.append(number)
            continue
        if label and (meaning is _CENTRAL or uses[label] == 1):
            remarks["rows with a word such as Average or Max were read as experiments"] += [number]
        if label or follows:
            group = _Totals([], columns, numbers)
        table.rows.append(cells)
        group.rows.append(cells)
    if found:
        remarks["rows that sum up others, such as an average, were left out"] = found
    return set(found)


def _meaning(text: str, names: list[str]) -> list[Statistic] | None:
    """Of "Std. dev.:", "Mean (n=3)" or "Average yield"."""
    word = re.sub(r"[.:%]", "", folded(next(iter(unit_splits(text)), [text])[0]))
    forms = (word.removesuffix(name) for name in ("", *names))
    return next(filter(None, map(_LABELS.get, forms)), None)


def _tried(read: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except Invalid:
        return None


class _Totals:
    """The statistics of some rows."""

    def __init__(self, rows: list[Cells], columns: list[Column], numbers: Numbers) -> None:
        self.rows, self._columns, self._read = rows, columns, partial(_tried, numbers.read)

        @cache
        def statistics(column: Column, count: int) -> dict[Statistic, float]:
            given = (self._read(cells[column.place], column) for cells in rows[:count])
            values = np.array([value for value in given if value is not None], float)
            with np.errstate(all="ignore"):
                return {each: each(values) for each in _CENTRAL + _EXTREMES if len(values) > 1}

        self._statistics = statistics

    def include(self, cells: Cells, statistics: list[Statistic]) -> bool:
        """Whether the row has a result, and all its numbers are one statistic, to three digits."""
        own = {c: n for c in self._columns if (n := self._read(cells[c.place], c)) is not None}
        return any(column.field.kind == "outcome" for column in own) and any(
            all(
                np.isclose(self._statistics(column, len(self.rows)).get(each, np.nan), n, 5e-3, 0)
                for column, n in own.items()
            )
            for each in statistics
        )
