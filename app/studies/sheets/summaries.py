"""Tell rows such as "Average" and "Max" from experiments.

No one sign is enough: Max may be the operator, "average" a rating, and a centre point is the mean
of its design.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from app.domain.errors import Invalid
from app.domain.study import Study
from app.studies.sheets.cells import Cell, Line, is_blank
from app.studies.sheets.faults import Remarks
from app.studies.sheets.headers import Column
from app.studies.sheets.numbers import Numbers
from app.studies.sheets.spelling import folded, unit_splits
from app.studies.sheets.values import Reader

Cells = tuple[Cell, ...]
Statistic = Callable[..., Any]
LONGEST_FOOT = 12
_STD = partial(np.std, ddof=1)
_EXTREMES: list[Statistic] = [np.max, np.min]
_CENTRAL: list[Statistic] = [np.mean, np.median, np.sum, _STD, np.std]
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


class _Label(NamedTuple):
    text: str
    statistics: list[Statistic]
    """Those that it may stand for."""
    leads: bool
    """Whether nothing stands before it in its row."""


def summaries(
    study: Study,
    lines: Sequence[Line],
    readers: list[tuple[Column, Reader]],
    numbers: Numbers,
    remarks: Remarks,
    experiments: Container[int],
) -> set[int]:
    """The numbers of the rows that sum up others. `experiments` are those known not to."""
    settings = {c.place: read for c, read in readers if c.field.kind == "parameter"}
    required = {
        c.place: read
        for c, read in readers
        if c.place in settings and c.field.name not in study.conditions.of
    }
    columns = [c for c, _ in readers if c.field.kind in ("parameter", "outcome")]
    columns.sort(key=lambda column: column.field.kind != "outcome")  # which seldom fit by chance
    rows = [cells for _, cells in lines]
    values = {c.place: read for c, read in readers if c in columns}
    labels = _labels(rows, values, [folded(column.field.name) for column in columns])
    texts = [label and label.text for label in labels]
    uses = Counter(texts)
    # The foot of the table is the rows at its end that each have a label of their own.
    foot = max((i + 1 for i, text in enumerate(texts) if not text or uses[text] > 1), default=0)
    foot = _unlabelled(lines, foot, _Totals(rows, columns, numbers), list(settings))

    found: list[int] = []
    table, group = (_Totals([], columns, numbers) for _ in range(2))
    for index, ((number, cells), label) in enumerate(zip(lines, labels, strict=True)):
        follows = found[-1:] == [lines[index - 1][0]]
        if number in experiments:
            label, sums_up = None, False
        elif not label or label.text == texts[0]:
            sums_up = index >= foot and table.include(cells, _CENTRAL + _EXTREMES)
        else:
            incomplete = not _held(table.rows[0], required) <= _held(cells, required)
            # Max and SD may be people, and need another label beside them.
            clear = follows or bool({*texts[index + 1 : index + 2]} - {label.text, None})
            clear |= label.statistics is _CENTRAL and len(label.text) > 2
            above = [table, group] if index >= len(lines) - LONGEST_FOOT else [group]
            fits = (each.include(cells, label.statistics) for each in above)
            if index >= foot:
                sums_up = incomplete or follows or (label.leads and clear) or any(fits)
            else:
                sums_up = label.leads and (incomplete or (clear and any(fits)))
        if sums_up:
            found.append(number)
            continue
        if label and (label.statistics is _CENTRAL or uses[label.text] == 1):
            remarks["rows with a word such as Average or Max were read as experiments"] += [number]
        if label or follows:
            group = _Totals([], columns, numbers)
        table.rows.append(cells)
        group.rows.append(cells)
    if found:
        remarks["rows that sum up others, such as an average, were left out"] = found
    return set(found)


def _labels(rows: list[Cells], values: dict[int, Reader], names: list[str]) -> list[_Label | None]:
    """Each row's first word for a statistic, other than a value such as a category, or n for no."""
    words = {c for cells in rows for c in cells if isinstance(c, str) and _WORD.fullmatch(c)}
    meanings: dict[Cell, list[Statistic]] = {w: s for w in words if (s := _meaning(w, names))}

    def label(cells: Cells) -> _Label | None:
        held = _held(cells, values)
        for place, cell in enumerate(cells):
            if cell in meanings and place not in held:
                return _Label(str(cell), meanings[cell], all(map(is_blank, cells[:place])))
        return None

    return [None if meanings.keys().isdisjoint(cells) else label(cells) for cells in rows]


def _held(cells: Cells, readers: dict[int, Reader]) -> set[int]:
    """The places that have a value."""
    return {place for place, read in readers.items() if _tried(read, cells[place]) is not None}


def _unlabelled(lines: Sequence[Line], foot: int, whole: _Totals, places: list[int]) -> int:
    """An earlier start of the foot, in any language: a mean or a deviation of all above it.

    It must be no replicate, and an empty row before it or another statistic after it must show
    that it is no coincidence.
    """
    for index in range(max(3, foot - LONGEST_FOOT), foot):
        earlier, before, (own, cells), *later = lines[index - 2 : index + 2]
        replicates = (all(row[p] == cells[p] for p in places) for row in whole.rows[:index])
        if (
            whole.include(cells, [np.mean, _STD], index)
            and not any(replicates)
            and (
                own - before[0] > before[0] - earlier[0]
                or any(whole.include(next_, [*_EXTREMES, _STD], index) for _, next_ in later)
            )
        ):
            return index
    return foot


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
    """The statistics of a list of rows, which may grow. Each is worked out when first needed."""

    def __init__(self, rows: list[Cells], columns: list[Column], numbers: Numbers) -> None:
        self.rows, self._columns, self._read = rows, columns, partial(_tried, numbers.read)
        self._values: dict[Column, list[float | None]] = {}
        self._known: dict[tuple[Statistic, Column, int], float] = {}

    def include(self, cells: Cells, statistics: list[Statistic], count: int = 0) -> bool:
        """Whether the row has a result, and all its numbers are one statistic of the first rows."""
        own = {c: n for c in self._columns if (n := self._read(cells[c.place], c)) is not None}
        return any(column.field.kind == "outcome" for column in own) and any(
            all(_rounds_to(self._of(each, c, count or len(self.rows)), n) for c, n in own.items())
            for each in statistics
        )

    def _of(self, statistic: Statistic, column: Column, count: int) -> float:
        if (key := (statistic, column, count)) not in self._known:
            read = self._values.setdefault(column, [])
            read += [self._read(cells[column.place], column) for cells in self.rows[len(read) :]]
            values = np.array(read[:count], float)
            values = values[~np.isnan(values)]
            with np.errstate(all="ignore"):
                self._known[key] = float(statistic(values)) if len(values) > 1 else np.nan
        return self._known[key]


def _rounds_to(exact: float, written: float) -> bool:
    """To the digits that are written, if they are about two or more."""
    last_digit = 10.0 ** int(Decimal(repr(written)).as_tuple().exponent)
    size = abs(float(written))
    margin = min(max(0.51 * last_digit, 1e-9 * size), 0.02 * size)
    return abs(exact - written) <= (margin if written else 1e-12)
