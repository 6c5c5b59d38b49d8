"""Turn rows that break known constraints into nearby rows that keep them.

An attempt picks one branch of every `or`, settles by jumps what has no slope (labels, counts of
ingredients, `!=`), projects onto the rest, and then rounds the stepped parameters a few at a time,
projecting again so that those still free make up for it. It may fail.
"""

from collections.abc import Iterator

import numpy as np

from app.domain.expressions.evaluate import Leeway, holds, value
from app.domain.expressions.tree import (
    AllOf,
    AnyOf,
    Call,
    Column,
    Compare,
    Condition,
    Indicator,
    Lookup,
    Node,
)
from app.domain.values import Array, Indices, Mask
from app.engine.space.projection import Surface, project
from app.engine.space.space import Space

# Shares of a parameter's range. Inequalities are met with room to spare, so that they hold
# however the caller orders a sum; equalities a hundred times closer than promised.
DEPTH = 2e-12
EQUALITY = 1e-11
DIGITS = 13
JUMPS = 64


class Repair:
    def __init__(self, space: Space, condition: Condition, free: Mask) -> None:
        self.space, self.condition, self.free = space, condition, free
        self.leeway = Leeway(
            continuous={
                space.names[index]: EQUALITY * (space.high[index] - space.low[index])
                for index in np.flatnonzero(free & space.continuous)
            }
        )

    def holds(self, rows: Array, condition: Condition | None = None) -> Mask:
        met = holds(condition or self.condition, self.space.columns(rows), self.leeway)
        return np.broadcast_to(met, len(rows))

    def __call__(self, rows: Array, rng: np.random.Generator, attempts: int) -> tuple[Array, Mask]:
        """The moved rows, and which of them are feasible."""
        rows = rows.copy()
        broken = np.flatnonzero(~self.holds(rows))
        for attempt in range(attempts):
            if not len(broken):
                break
            rows[broken] = self._attempt(rows[broken], rng, attempt)
            broken = broken[~self.holds(rows[broken])]
        feasible = np.ones(len(rows), dtype=bool)
        feasible[broken] = False
        return rows, feasible

    def _attempt(self, rows: Array, rng: np.random.Generator, attempt: int) -> Array:
        surfaces, movable = [], np.tile(self.free, (len(rows), 1))
        everywhere = np.ones(len(rows), dtype=bool)
        for comparison, applies in list(self._branches(self.condition, rows, everywhere, rng)):
            smooth = self._indices(_smooth_names(comparison))
            counted = self._indices(_counted_names(comparison))
            if len(counted) and not len(smooth):
                self._drop_ingredients(rows, comparison, applies, counted, rng)
            if attempt or not len(smooth):
                self._jump(rows, comparison, applies, rng, only_one=bool(len(smooth)))
            movable[:, counted] &= ~applies[:, None] | (rows[:, counted] != 0)
            if len(smooth):
                # Every third attempt aims at the boundary itself, in case the region is no thicker.
                depth = 0 if attempt % 3 == 2 else self._depth(comparison, smooth)
                surfaces.append(Surface(comparison, smooth, applies, depth))
        return self._dive(rows, surfaces, movable, rng) if surfaces else rows

    def _branches(
        self, condition: Condition, rows: Array, applies: Mask, rng: np.random.Generator
    ) -> Iterator[tuple[Compare, Mask]]:
        match condition:
            case Compare() if applies.any():
                yield condition, applies
            case AllOf(parts):
                for part in parts:
                    yield from self._branches(part, rows, applies, rng)
            case AnyOf(parts):
                met = np.array([self.holds(rows, part) for part in parts])
                reachable = np.array([[len(self._indices(part.names)) > 0] for part in parts])
                # Mostly a branch that holds already, but it may be the one that blocks the rest.
                chosen = (0.8 * met + rng.random(met.shape) * (met | reachable)).argmax(axis=0)
                for index, part in enumerate(parts):
                    yield from self._branches(part, rows, applies & (chosen == index), rng)

    def _drop_ingredients(
        self,
        rows: Array,
        comparison: Compare,
        applies: Mask,
        counted: Indices,
        rng: np.random.Generator,
    ) -> None:
        """Set parameters to zero, small ones mostly first, while that brings the count closer."""
        space = self.space
        zeros = self._nearest_zero[counted]
        sizes = np.abs(rows[:, counted] - zeros) / (space.high - space.low)[counted]
        for order in np.argsort(sizes * rng.uniform(0.3, 1, sizes.shape), axis=1).T:
            over = np.flatnonzero(applies & ~self.holds(rows, comparison))
            if not len(over):
                break
            dropped = rows[over]
            dropped[np.arange(len(over)), counted[order[over]]] = zeros[order[over]]
            before, after = (
                self._miss(comparison, space.columns(r)) for r in (rows[over], dropped)
            )
            closer = (after < before) | self.holds(dropped, comparison)
            rows[over[closer]] = dropped[closer]

    def _jump(
        self,
        rows: Array,
        comparison: Compare,
        applies: Mask,
        rng: np.random.Generator,
        only_one: bool,
    ) -> None:
        """Give one parameter after another a value that meets the comparison, or else any value."""
        variables = rng.permutation(self._indices(comparison.names))
        for variable in variables[:1] if only_one else variables:
            broken = np.flatnonzero(applies & ~self.holds(rows, comparison))
            if not len(broken):
                break
            axis = self.space.axes[variable]
            if axis.size and (axis.size <= JUMPS or not axis.ordered):
                options = axis.at_level(np.arange(axis.size, dtype=float))
            else:
                options = axis.code(np.append(rng.random(JUMPS), [0.0, 1.0]))
            columns = self.space.columns(rows[broken])
            columns[self.space.names[variable]] = options[:, None]
            met = holds(comparison, columns, self.leeway)
            preference = met + rng.random((len(options), len(broken)))
            rows[broken, variable] = options[preference.argmax(axis=0)]

    def _dive(
        self, rows: Array, surfaces: list[Surface], movable: Mask, rng: np.random.Generator
    ) -> Array:
        space = self.space
        involved = np.unique(np.concatenate([surface.variables for surface in surfaces]))
        stepped = involved[~space.continuous[involved]]
        turns = np.argsort(rng.random((len(rows), len(stepped))), axis=1)
        rows, unrounded = project(space, rows, surfaces, movable), len(stepped)
        while unrounded:
            unrounded //= 2
            for variable, turn in zip(stepped, turns.T, strict=True):
                due, axis = turn >= unrounded, space.axes[variable]
                luck = rng.uniform(0.01, 0.99, due.sum())
                rows[due, variable] = axis.at_level(
                    np.floor(axis.level(rows[due, variable]) + luck)
                )
                movable[due, variable] = False
            if movable[:, involved].any():
                rows = project(space, rows, surfaces, movable)
        for variable in involved[space.continuous[involved]]:
            # Dust left by the projection would show, and 1e-17 of an ingredient counts as present.
            axis = space.axes[variable]
            if not axis.log:
                decimals = DIGITS - int(np.floor(np.log10(axis.high - axis.low)))
                rows[:, variable] = (rows[:, variable].round(decimals) + 0).clip(
                    axis.low, axis.high
                )
        return rows

    @property
    def _nearest_zero(self) -> Array:
        space = self.space
        zero = np.clip(0, space.low, space.high)
        return np.where(space.continuous, zero, space.rows(space.positions(zero[None]))[0])

    def _depth(self, comparison: Compare, variables: Indices) -> float:
        if comparison.relation == "<":
            return max(DEPTH, 0.5 / self.space.sizes[variables].max())
        return DEPTH if self.space.continuous[variables].any() else 0

    def _indices(self, names: frozenset[str]) -> Indices:
        return np.flatnonzero(self.free & np.isin(self.space.names, list(names)))

    @staticmethod
    def _miss(comparison: Compare, columns: dict[str, Array]) -> Array:
        return np.abs(value(comparison.gap, columns))


def _is_count(node: Node) -> bool:
    return isinstance(node, Indicator) or (isinstance(node, Call) and node.function == "nonzero")


def _smooth_names(node: Node) -> frozenset[str]:
    if isinstance(node, Column):
        return node.names
    unequal = isinstance(node, Compare) and node.relation == "!="
    if unequal or isinstance(node, Lookup) or _is_count(node):
        return frozenset()
    return frozenset().union(*map(_smooth_names, node.children))


def _counted_names(node: Node) -> frozenset[str]:
    return frozenset().union(*(part.names for part in node.walk() if _is_count(part)))
