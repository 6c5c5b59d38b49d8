"""Give the trials of a batch their wells."""

from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field

ROW_NAMES = [*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF")]
MAX_COLUMNS = 48  # with those rows, a plate of 1,536

type Settings = tuple[float, ...]
"""The codes of one trial's shared parameters."""


class Plate(NamedTuple):
    rows: int
    columns: int

    @classmethod
    def named(cls, text: str) -> Self:
        return cls(*map(int, text.split("x")))

    @property
    def size(self) -> int:
        return self.rows * self.columns


def _check_size(text: str) -> str:
    plate = Plate.named(text)
    if plate.rows > len(ROW_NAMES) or plate.columns > MAX_COLUMNS:
        raise ValueError(f"a plate has at most {len(ROW_NAMES)} rows and {MAX_COLUMNS} columns")
    return text


PlateName = Annotated[
    str, Field(pattern=r"^[1-9][0-9]?x[1-9][0-9]?$", examples=["8x12"]), AfterValidator(_check_size)
]


class Layout(NamedTuple):
    wells: list[str]
    """One for each trial, in their order."""
    mixed: list[str]
    """The rows, or the columns, that hold several values of a shared parameter."""


def lay_out(plate: Plate, shared: Sequence[Settings]) -> Layout:
    """Equal settings share whole rows or columns, in rising order, as far as there is room.

    A line is a row, or a column if the plate is filled by columns. The best layout has the fewest
    lines that mix values, and then the fewest empty wells in the lines that it uses.
    """
    names = len(shared[0])
    order = sorted(range(len(shared)), key=shared.__getitem__)
    layouts = []
    for by_rows, length in ((True, plate.columns), (False, plate.rows)):
        # If there is no room to keep all shared parameters apart, the first ones come first.
        for apart in range(names, -1, -1):
            places = _places(shared, order, apart, length)
            if max(places.values()) < plate.size:
                break
        lines: dict[int, set[Settings]] = {}
        for index, place in places.items():
            lines.setdefault(place // length, set()).add(shared[index])
        mixing = [
            sum(len({settings[name] for settings in held}) > 1 for held in lines.values())
            for name in range(names)
        ]
        cells = (divmod(places[index], length) for index in range(len(shared)))
        wells = [_well(*(cell if by_rows else cell[::-1])) for cell in cells]
        mixed = [
            f"row {ROW_NAMES[line]}" if by_rows else f"column {line + 1}"
            for line in sorted(lines)
            if len(lines[line]) > 1
        ]
        layouts.append(((mixing, len(lines) * length if names else 0), Layout(wells, mixed)))
    return min(layouts, key=lambda scored: scored[0])[1]


def _places(
    shared: Sequence[Settings], order: list[int], apart: int, length: int
) -> dict[int, int]:
    """Each trial's place along the lines. A change in the first `apart` settings starts a line."""

    def groups(indices: list[int], names: int | None) -> list[list[int]]:
        return [list(group) for _, group in groupby(indices, lambda i: shared[i][:names])]

    places, place = dict[int, int](), 0
    for block in groups(order, apart):
        # Groups that fill whole lines go first, so that those after them cannot split them.
        for group in sorted(groups(block, None), key=lambda group: len(group) % length > 0):
            places |= dict(zip(group, range(place, place + len(group)), strict=True))
            place += len(group)
        place += -place % length
    return places


def _well(row: int, column: int) -> str:
    return f"{ROW_NAMES[row]}{column + 1}"
