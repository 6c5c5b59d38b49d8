"""One parameter as an axis from 0 to 1."""

import hashlib
from abc import ABC, abstractmethod

import numpy as np

from app.domain.grid import ROUNDING, Grid
from app.domain.parameters import (
    BoolParameter,
    CategoricalParameter,
    ListParameter,
    Parameter,
)
from app.domain.values import Array, Setting

# Results far out of bounds are simply "far away". This keeps squared distances precise.
FARTHEST = 100.0
MAX_DESCRIPTOR_AXES = 8


class Axis(ABC):
    low: float
    high: float
    size: int | None
    """The number of levels, or None on a continuum."""
    ordered: bool = True
    log: bool = False

    @abstractmethod
    def position(self, codes: Array) -> Array: ...

    @abstractmethod
    def code(self, positions: Array) -> Array:
        """The valid code at each position."""

    @abstractmethod
    def at_level(self, levels: Array) -> Array: ...

    @abstractmethod
    def level(self, codes: Array) -> Array:
        """Whole at valid codes, and fractional between them."""

    @abstractmethod
    def between(self, low: float, high: float) -> Axis:
        """The part of this axis from one valid code to another."""

    def inner(self, low: float, high: float) -> tuple[float, float]:
        """The least and the greatest valid code between two numbers. If none is, they cross."""
        ends = np.array([max(low, self.low), min(high, self.high)])
        if self.size and ends[0] <= ends[1]:
            levels = self.level(ends)
            ends = self.at_level(
                np.array([np.ceil(levels[0] - ROUNDING), np.floor(levels[1] + ROUNDING)])
            )
        return ends[0].item(), ends[1].item()

    def rounded(self, codes: Array, luck: Array) -> Array:
        """The valid code below or above each. With `luck` uniform on 0 to 1, mostly the nearer."""
        return self.at_level(np.floor(self.level(codes) + luck))


class Range(Axis):
    def __init__(self, low: float, high: float, step: float | None, log: bool) -> None:
        self.grid, self.log = Grid(low, high, step) if step else None, log
        self.low, self.high, self.size = float(low), float(high), None
        start, end = self.low, self.high
        if self.grid:
            self.size = self.grid.size
            self.high = self.grid.value(np.array([self.size - 1.0])).item()
            # Half a step beyond each end gives the end levels the same share as the others.
            start, end = self.low - self.grid.step / 2, self.high + self.grid.step / 2
        if self.log:
            start, end = np.log(max(start, self.low / 2)), np.log(end)
        self._start, self._span = start, end - start

    def position(self, codes: Array) -> Array:
        if self.log:
            # A blank run at 0 lies somewhat below the range, not infinitely far from it.
            least = self._start - self._span / 2
            codes = np.maximum(np.log(np.maximum(codes, 1e-300)), least)
        return (codes - self._start) / self._span

    def code(self, positions: Array) -> Array:
        codes = self._start + self._span * positions
        codes = np.exp(codes) if self.log else codes
        if self.grid:
            return self.grid.nearest(codes)
        inner = np.minimum(np.maximum(codes, self.low), self.high)
        return np.where(positions <= 0, self.low, np.where(positions >= 1, self.high, inner))

    def at_level(self, levels: Array) -> Array:
        assert self.grid
        return self.grid.value(levels.clip(0, self.grid.size - 1))

    def level(self, codes: Array) -> Array:
        assert self.grid
        return self.grid.level(codes)

    def between(self, low: float, high: float) -> Range:
        return (
            Range(low, high, self.grid.step if self.grid else None, self.log)
            if low < high
            else self
        )

    def units_per_position(self, codes: Array) -> Array:
        return self._span * (codes if self.log else np.ones_like(codes))


class Levels(Axis):
    size: int

    def __init__(self, codes: list[float], ordered: bool, descriptors: Array | None = None) -> None:
        order = np.argsort(codes)
        self.codes, self.size, self.ordered = np.array(codes)[order], len(codes), ordered
        self.low, self.high = self.codes[0].item(), self.codes[-1].item()
        self.descriptors = np.empty((self.size, 0)) if descriptors is None else descriptors[order]

    def position(self, codes: Array) -> Array:
        return (self.level(codes) + 0.5) / self.size

    def code(self, positions: Array) -> Array:
        return self.at_level(np.floor(positions * self.size))

    def at_level(self, levels: Array) -> Array:
        return self.codes[levels.clip(0, self.size - 1).astype(int)]

    def level(self, codes: Array) -> Array:
        beyond = codes - np.minimum(np.maximum(codes, self.low), self.high)
        spacing = (self.high - self.low) / (self.size - 1) if self.size > 1 else abs(self.low) or 1
        return np.interp(codes, self.codes, np.arange(self.size)) + beyond / spacing

    def between(self, low: float, high: float) -> Levels:
        return Levels([code for code in self.codes.tolist() if low <= code <= high], self.ordered)


class ShuffledLevels(Levels):
    """Unordered levels, numbered as they are given and not by their codes."""

    def __init__(self, codes: list[float], descriptors: Array | None) -> None:
        super().__init__(codes, ordered=False)
        self._by_code, self._levels = Levels(codes, ordered=False), np.argsort(codes)
        self.codes = np.array(codes)
        self.descriptors = self.descriptors if descriptors is None else descriptors

    def level(self, codes: Array) -> Array:
        ranks = self._by_code.level(codes)
        nearest = np.fmin(np.fmax(np.rint(ranks), 0), self.size - 1)
        return self._levels[nearest.astype(int)] + (ranks - nearest)

    def rounded(self, codes: Array, luck: Array) -> Array:
        return self._by_code.rounded(codes, luck)


def axis_of(parameter: Parameter, seed: int | None = None) -> Axis:
    """Without a seed, a category's levels are in the order of their codes.

    With one, they are ordered by a hash of the value, so that no search sees how they were listed.
    """
    if isinstance(parameter, BoolParameter):
        return Levels([0.0, 1.0], ordered=False)
    if not isinstance(parameter, ListParameter):
        return Range(*parameter.limits, parameter.step, parameter.log)
    codes = list(parameter.codes.values())
    if not isinstance(parameter, CategoricalParameter):
        return Levels(codes, ordered=True)
    values: list[Setting] = list(parameter.values)
    if seed is None:
        return Levels(codes, ordered=False, descriptors=_descriptor_axes(parameter, values))
    values.sort(key=lambda value: hashlib.sha256(ascii((seed, value)).encode()).digest())
    codes = [parameter.codes[value] for value in values]
    return ShuffledLevels(codes, _descriptor_axes(parameter, values))


def _descriptor_axes(parameter: CategoricalParameter, values: list[Setting]) -> Array | None:
    """Descriptors scaled to 0..1, shape (values, axes); their principal components if many."""
    if parameter.descriptors is None:
        return None
    entries = [parameter.descriptors[str(value)] for value in values]
    names = sorted(entries[0])
    table = np.array([[entry[name] for name in names] for entry in entries])
    table = table[:, np.ptp(table, axis=0) > 0]
    table = (table - table.min(axis=0)) / np.ptp(table, axis=0)
    if table.shape[1] <= MAX_DESCRIPTOR_AXES:
        return table
    left, strengths, _ = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    components = (left * strengths)[:, strengths > 1e-9 * strengths[0]][:, :MAX_DESCRIPTOR_AXES]
    return components / np.ptp(components, axis=0).max()
