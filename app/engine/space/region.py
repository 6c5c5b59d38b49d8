"""The points that one call may return: context held, constraints kept, and none tried before."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from app.domain.study import Constraint, known, measured
from app.domain.values import Array, Mask
from app.engine.jobs import Scope
from app.engine.space.axes import Levels
from app.engine.space.ingredients import least_amounts
from app.engine.space.repair import Repair
from app.engine.space.space import Space
from app.engine.space.system import ConstraintSystem
from app.engine.space.tried import Tried

# A grid this small is quicker to score whole than to search.
LISTED = 4096
# A grid this small is walked, a piece at a time, before it is called empty.
WALKED = 2_000_000
PIECE = 65_536
# A sample is repaired in a few attempts. If that gives nothing, so many rows get many attempts.
FEW_ATTEMPTS = 3
MANY_ATTEMPTS = 12
MANY_ROWS = 256
# Rows that are enough to show that an ordinary region is not empty.
WITNESSES = 32
# A candidate matches a fixed value that differs from it only by rounding.
SAME_POSITION = 1e-12


class Guard(Protocol):
    """A hard limit that is no expression, and so cannot be repaired."""

    def holds(self, rows: Array) -> Mask: ...

    def rows_in(self, region: Region) -> Array:
        """Rows that stand for all where it holds."""


class Region:
    def __init__(
        self,
        space: Space,
        scope: Scope,
        candidates: Array | None,
        tried: Tried | None = None,
        parent: Region | None = None,
    ) -> None:
        """`parent` is the region that this one is a part of."""
        self.space, self.scope, self.candidates = space, scope, candidates
        self.tried = tried or Tried(space, np.empty((0, len(space.axes))))
        self.free = np.array([name not in scope.fixed for name in space.names])
        self._fixed = np.array([scope.fixed.get(name, 0.0) for name in space.names])
        self._whole: Region = parent._whole if parent else self
        self.guard: Guard | None = parent.guard if parent else None
        if parent and parent.scope.constraints is scope.constraints:
            system, least = parent.repair.system, parent.repair.least
        else:
            system = ConstraintSystem(known(scope.constraints), space.names)
            least = least_amounts(
                self._whole.space, [*system.slopeless, measured(scope.constraints)]
            )
            # Amounts that the user gave, in the context or as candidates, stand as they are.
            least *= self._whole.free & (candidates is None)
        self.repair: Repair = Repair(space, system, self.free, least)
        self.constrained = bool(system.comparisons or least.any())
        named = {name for comparison in system.comparisons for name in comparison.names}
        # The parameters that can be moved by any amount without breaking a constraint.
        self.unbound = (
            self.free & space.continuous & (least == 0) & [n not in named for n in space.names]
        )
        sizes = space.sizes[self.free]
        self._grid_size = math.prod(map(int, sizes)) if np.isfinite(sizes).all() else math.inf

    def fixing(self, fixed: dict[str, float]) -> Region:
        scope = replace(self.scope, fixed=self.scope.fixed | fixed)
        return Region(self.space, scope, self.candidates, self.tried, self)

    def requiring(self, constraints: Iterable[Constraint]) -> Region:
        """The part that also keeps these known constraints. It may be empty."""
        scope = replace(self.scope, constraints=[*self.scope.constraints, *constraints])
        return Region(self.space, scope, self.candidates, self.tried, self)

    def within(self, narrower: Space) -> Region:
        rows = self.candidates
        if rows is not None:
            rows = rows[(narrower.contains(self.pinned(rows)) | ~self.free).all(axis=1)]
        return Region(narrower, self.scope, rows, self.tried, self)

    def between(self, low: Array, high: Array) -> Region:
        """The part whose free parameters lie between any numbers. It may be empty."""
        space = self.space
        cut, ends = self.free & ((low > space.low) | (high < space.high)), np.array([low, high]).T
        for index in np.flatnonzero(cut):
            ends[index] = space.axes[index].inner(*ends[index])
        low, high = ends.T
        if (cut & (low > high)).any():
            return self.only(self.tried.rows[:0])
        single = {space.names[i]: low[i].item() for i in np.flatnonzero(cut & (low == high))}
        return self.within(space.narrowed(cut, low, high)).fixing(single)

    def among(self, index: int, codes: list[float]) -> Region:
        """The part where an ordered parameter has one of these codes."""
        axes = list(self.space.axes)
        axes[index] = Levels(codes, ordered=True)
        return self.within(self.space.with_axes(axes))

    def only(self, rows: Array) -> Region:
        return Region(self.space, self.scope, rows, self.tried, self)

    def guarded(self, guard: Guard | None) -> Region:
        """With that guard in place of its own. Its parts inherit it."""
        other = Region(self.space, self.scope, self.candidates, self.tried, self)
        other.guard = guard
        return other

    def pinned(self, rows: Array) -> Array:
        """The rows, moved to this context."""
        return np.where(self.free, rows, self._fixed)

    def valid(self, rows: Array, rng: np.random.Generator, attempts: int = 2) -> Array:
        """Feasible rows in this context, at or near as many of the given ones as can be."""
        rows, feasible = self.repair(self.pinned(rows), rng, attempts)
        return rows[feasible & self.guard.holds(rows) if self.guard else feasible]

    def admits(self, rows: Array) -> Mask:
        """Of rows that are within the study's bounds and on its grids."""
        here = (self.pinned(rows) == rows).all(axis=1)
        if self.space is not self._whole.space:
            here &= (self.space.contains(rows) | ~self.free).all(axis=1)
        if self.guard:
            here &= self.guard.holds(rows)
        return here & self.repair.holds(rows) & self.tried.lacks(rows)

    @property
    def is_listed(self) -> bool:
        """Whether `listing` has every point."""
        return self.candidates is not None or self._grid_size <= LISTED

    @cached_property
    def listing(self) -> Array | None:
        """Every feasible row, tried or not, if they are a given list or a small grid.

        The seed sets their order, and so which of equally good rows a search takes. Under a guard
        there is always a listing, which may be only a sample.
        """
        conditions = self.space.conditions
        if self.guard:
            unguarded = self.guarded(None)
            if (rows := unguarded.listing) is None:
                return self.guard.rows_in(unguarded)
            return rows[self.guard.holds(rows)]
        if self.candidates is not None:
            rows = self.candidates
            for index in np.flatnonzero(np.isfinite(rows[:1]).all(axis=0) & ~self.free):
                position = self.space.axes[index].position
                offsets = position(rows[:, index]) - position(self._fixed[[index]])
                idle = ~conditions.active(np.where(np.isnan(rows), self._fixed, rows))[:, index]
                rows = rows[idle | (np.abs(offsets) <= SAME_POSITION)]
            rows = self.pinned(rows)
        elif self._grid_size <= LISTED:
            rows = next(self._grid())
        else:
            return None
        if conditions:
            rows = rows[np.unique(conditions.canonical(rows), axis=0, return_index=True)[1]]
        return self.space.shuffled(rows[self.repair.holds(rows)])

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """Up to `count` feasible, untried rows at random. None at all means that none was found."""
        for rows in self._attempts(count, rng):
            if len(rows := rows[self.tried.lacks(rows)]):
                return rng.permutation(rows)[:count]
        return self.tried.rows[:0]

    def sample_with(self, index: int, codes: Array, rng: np.random.Generator) -> Array:
        """Feasible, untried rows at random: at most one for each of these codes of a parameter."""
        rows = self.pinned(self._uniform(len(codes), rng))
        rows[:, index] = codes
        rows, feasible = self.repair(rows, rng, FEW_ATTEMPTS, keeping=index)
        return rows[feasible & self.tried.lacks(rows)]

    def is_feasible(self, rng: np.random.Generator) -> bool:
        return any(len(rows) for rows in self._attempts(WITNESSES, rng))

    def _attempts(self, count: int, rng: np.random.Generator) -> Iterator[Array]:
        """Feasible rows, looked for harder each time."""
        if self.listing is not None:
            yield self.listing
            return
        for size, attempts in ((count, FEW_ATTEMPTS), (max(count, MANY_ROWS), MANY_ATTEMPTS)):
            yield self.valid(self._uniform(size, rng), rng, attempts)
        if self._grid_size <= WALKED:
            for rows in self._grid():
                yield rows[self.repair.holds(rows)]

    def _uniform(self, count: int, rng: np.random.Generator) -> Array:
        return self.space.rows(rng.random((count, len(self.free))))

    def _grid(self) -> Iterator[Array]:
        size = int(self._grid_size)
        for start in range(0, size, PIECE):
            numbers = np.arange(start, min(start + PIECE, size))
            rows = np.tile(self._fixed, (len(numbers), 1))
            for index in np.flatnonzero(self.free):
                numbers, levels = np.divmod(numbers, int(self.space.sizes[index]))
                rows[:, index] = self.space.axes[index].at_level(levels.astype(float))
            yield rows
