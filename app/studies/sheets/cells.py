"""A file as rows of cells, within limits of size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from app.domain.errors import TooLarge

MAX_ROWS = 250_000
MAX_LINES = 2**20  # empty ones included, which is all that a worksheet can have
MAX_COLUMNS = 1000
MAX_CELLS = 10_000_000

Cell = str | int | float
Line = tuple[int, tuple[Cell, ...]]
"""A row, after the number that a spreadsheet shows beside it."""


class Share(float):
    """A workbook's 0.45 that is shown as 45%."""


class Uncalculated(str):
    """A formula whose result the workbook does not hold."""


class Covered(str):
    """A blank that lies under a merged cell."""

    value: Cell
    """The merged cell's."""


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a workbook's sheet, or text split at one separator."""

    rows: Callable[[Sheet], Iterable[Line]]
    separator: str | None = None
    name: str | None = None
    hidden: bool = False
    # These are filled in as the rows are read.
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    stale_columns: set[int] = field(default_factory=set)
    """Those with results of formulas that the workbook wants calculated again."""

    def lines(self) -> Iterator[Line]:
        """The rows that are not empty."""
        filled = size = 0
        for number, cells in self.rows(self):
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


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise TooLarge(f"a file to import has at most {most:,} {what}")
