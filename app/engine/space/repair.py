"""Turn rows that break known constraints into nearby rows that keep them.

An attempt picks one branch of every `or`, settles by jumps what has no slope (labels, counts of
ingredients, `!=`), projects onto the rest, and then rounds the stepped parameters a few at a time,
projecting again so that those still free make up for it. It may fail.

Quantities give way before listed values do. Otherwise a catalyst that allows no ligand would nearly
always be swapped for one that allows some, and so hardly ever be tried.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from app.domain.expressions.evaluate import Leeway
from app.domain.expressions.tree import AllOf, AnyOf, Compare, Condition, Lookup
from app.domain.values import Array, Mask
from app.engine.space.axes import Levels
from app.engine.space.ingredients import traces
from app.engine.space.jumps import drop_ingredients, jump
from app.engine.space.projection import Targets, project
from app.engine.space.space import Space
from app.engine.space.system import ConstraintSystem

# Shares of a parameter's range. Inequalities are met with room to spare, so that they hold
# however the caller orders a sum; equalities a hundred times closer than promised.
DEPTH = 2e-12
EQUALITY = 1e-11
# The digits of a range that are kept, and the share of it that is taken for zero. Both change a
# value by less than DEPTH.
DIGITS = 13
AS_ZERO = DEPTH / 4
# What it costs to meet a comparison by changing a quantity, and a listed value. Noise of up to 1 is
# added, so 2 % of rows leave a branch that holds already: it may be the one that blocks the rest.
QUANTITY_COST = 0.8
LISTED_COST = 2.0
# After a failed attempt this share of rows still keep their listed values, in case the fault lay
# elsewhere. The others change them as readily as quantities, in case those values allow no point.
STILL_KEEPING = 0.5
# A later attempt starts elsewhere, by a jump in so many of the smooth comparisons that are broken.
RESTART_JUMPS = 8
# Rounding one trace of an ingredient can leave another, but seldom more often than this.
TRACE_ROUNDS = 3


class Repair:
    def __init__(self, space: Space, system: ConstraintSystem, free: Mask, least: Array) -> None:
        """`least` is, for each parameter, the smallest amount other than zero."""
        self.space, self.system, self.free, self.least = space, system, free, least
        self.leeway = Leeway(
            continuous={
                space.names[index]: EQUALITY * (space.high[index] - space.low[index])
                for index in np.flatnonzero(free & space.continuous)
            }
        )
        self._listed = np.array([isinstance(axis, Levels) for axis in space.axes])

        # The free parameters of each comparison, shape (comparisons, parameters).
        direct, indirect = np.hsplit(system.uses, [len(free)])
        terms = system.slopeless
        inner = np.array([[name in t.names for name in space.names] for t in terms], dtype=bool)
        inner = inner.reshape(len(terms), len(free)) & free
        counts = np.array([not isinstance(term, Lookup) for term in terms], dtype=bool)
        self._smooth = direct & free & (system.relations != "!=")[:, None]
        self._counted = (indirect & counts) @ inner
        self._named = direct & free | indirect @ inner

    def holds(self, rows: Array) -> Mask:
        feasible = ~traces(rows, self.least).any(axis=1)
        if self.system.comparisons:
            feasible &= self._meets(self.system.condition, self.system.met(rows, self.leeway))
        return np.array(feasible)

    def __call__(
        self, rows: Array, rng: np.random.Generator, attempts: int, keeping: int | None = None
    ) -> tuple[Array, Mask]:
        """The moved rows, and which of them are feasible. `keeping` is a parameter left alone."""
        rows = rows.copy()
        broken = np.flatnonzero(~self.holds(rows))
        for attempt in range(attempts):
            if not len(broken):
                break
            rows[broken] = self._attempt(rows[broken], rng, attempt, keeping)
            broken = broken[~self.holds(rows[broken])]
        feasible = np.ones(len(rows), dtype=bool)
        feasible[broken] = False
        return rows, feasible

    def _meets(self, condition: Condition, met: Mask) -> Mask:
        if isinstance(condition, Compare):
            return met[:, self.system.number(condition)]
        combine = np.all if isinstance(condition, AllOf) else np.any
        return np.array(combine([self._meets(part, met) for part in condition.parts], axis=0))

    def _attempt(
        self, rows: Array, rng: np.random.Generator, attempt: int, keeping: int | None
    ) -> Array:
        system, sloped = self.system, self._smooth.any(axis=1)
        met = system.met(rows, self.leeway)
        movable, costs = self._reluctance(len(rows), rng, attempt, keeping)
        applies = np.zeros(met.shape, dtype=bool)
        for number, chosen in self._branches(system.condition, np.where(met, 0, costs), rng):
            applies[:, number] |= chosen

        broken = np.flatnonzero(sloped & (applies & ~met).any(axis=0))
        restarted = rng.permutation(broken)[: RESTART_JUMPS if attempt else 0]
        for number in np.union1d(np.flatnonzero(~sloped & applies.any(axis=0)), restarted).tolist():
            comparison, allowed = system.comparisons[number], movable & applies[:, [number]]
            variables = rng.permutation(np.flatnonzero(self._named[number]))
            if sloped[number]:
                variables = variables[:1]
            else:
                amounts = np.flatnonzero(self._counted[number] & self._amounts)
                drop_ingredients(self.space, rows, comparison, amounts, allowed, self.leeway, rng)
                variables = variables[np.argsort(self._listed[variables], kind="stable")]
            jump(self.space, rows, comparison, variables, allowed, self.leeway, rng)

        counting = self._counted.any(axis=1)  # where an absent ingredient must stay absent
        movable &= ~(applies[:, counting] @ self._counted[counting]) | (rows != 0)
        # Every third attempt aims at the boundary itself, in case the region is no thicker.
        targets = Targets(system, applies & sloped, self._depths * (attempt % 3 != 2), self.free)
        rows = self._dive(rows, targets, movable, rng)
        return self._tidied(self._without_traces(rows, targets, applies & ~sloped, movable, rng))

    def _reluctance(
        self, count: int, rng: np.random.Generator, attempt: int, keeping: int | None
    ) -> tuple[Mask, Array]:
        """What each row may change, and what it costs that row to meet each comparison.

        A row holds on to one listed value, so that rules between lists starve no value either.
        """
        movable = np.tile(self.free, (count, 1))
        reluctant = rng.random(count) < (STILL_KEEPING if attempt else 1)
        listed = np.flatnonzero(self._listed & self._named.any(axis=0))
        if keeping is not None:
            movable[:, keeping] = False
        elif len(listed):
            movable[reluctant, rng.choice(listed, reluctant.sum())] = False
        by_quantity = (self._named & ~self._listed).any(axis=1)
        costs = np.where(by_quantity | ~reluctant[:, None], QUANTITY_COST, LISTED_COST)
        return movable, np.where(movable @ self._named.T.astype(float) > 0, costs, np.inf)

    def _branches(
        self, condition: Condition, costs: Array, rng: np.random.Generator
    ) -> Iterator[tuple[int, Mask]]:
        """Each comparison's number, and the rows that are to meet it."""
        match condition:
            case Compare():
                yield self.system.number(condition), np.ones(len(costs), dtype=bool)
            case AllOf(parts):
                for part in parts:
                    yield from self._branches(part, costs, rng)
            case AnyOf(parts):
                each = np.array([self._cost(part, costs) for part in parts])
                chosen = (each + rng.random(each.shape)).argmin(axis=0)
                for index, part in enumerate(parts):
                    for number, rows in self._branches(part, costs, rng):
                        yield number, rows & (chosen == index)

    def _cost(self, condition: Condition, costs: Array) -> Array:
        if isinstance(condition, Compare):
            return costs[:, self.system.number(condition)]
        combine = np.max if isinstance(condition, AllOf) else np.min
        return np.array(combine([self._cost(part, costs) for part in condition.parts], axis=0))

    def _dive(
        self, rows: Array, targets: Targets, movable: Mask, rng: np.random.Generator
    ) -> Array:
        """Project, and round the stepped parameters, which `movable` then rules out."""
        space, involved = self.space, self._smooth[targets.applies.any(axis=0)].any(axis=0)
        stepped = np.flatnonzero(involved & ~space.continuous)
        turns = np.argsort(rng.random((len(rows), len(stepped))), axis=1)
        rows, unrounded = project(space, rows, targets, movable), len(stepped)
        while unrounded:
            unrounded //= 2
            for variable, turn in zip(stepped, turns.T, strict=True):
                due = (turn >= unrounded) & movable[:, variable]
                luck = rng.uniform(0.01, 0.99, due.sum())
                rows[due, variable] = space.axes[variable].rounded(rows[due, variable], luck)
                movable[due, variable] = False
            rows = project(space, rows, targets, movable & involved)
        return rows

    def _without_traces(
        self, rows: Array, targets: Targets, counts: Mask, movable: Mask, rng: np.random.Generator
    ) -> Array:
        """Round small amounts to zero where the counts allow it, or else up, and project again."""
        space, least = self.space, self.least
        for _ in range(TRACE_ROUNDS):
            small = movable & (np.abs(rows) < least)
            if not small.any():
                break
            negative = (rows < 0) & (space.low <= -least) | (space.high < least)
            raised = np.where(small, np.where(negative, -least, least), rows)
            down = small & (np.abs(rows) <= least * rng.random(rows.shape))
            dropped = np.where(down & (space.low <= 0) & (space.high >= 0), 0, raised)
            miscounted = (counts & ~self.system.met(dropped, self.leeway)).any(1, keepdims=True)
            rounded = np.where(miscounted, raised, dropped).clip(space.low, space.high)
            rows, movable = np.where(small, rounded, rows), movable & ~small
            rows = project(space, rows, targets, movable & small.any(axis=1, keepdims=True))
        return rows

    def _tidied(self, rows: Array) -> Array:
        """Without the rounding errors of the projection, which would show."""
        for variable in np.flatnonzero(self._smooth.any(axis=0) & self.space.continuous):
            axis, amounts = self.space.axes[variable], rows[:, variable]
            if not axis.log:
                span = axis.high - axis.low
                tidy = amounts.round(DIGITS - int(np.floor(np.log10(span))))
                tidy = np.where(np.abs(tidy) < AS_ZERO * span, 0, tidy).clip(axis.low, axis.high)
                rows[:, variable] = np.where(traces(tidy, self.least[variable]), amounts, tidy)
        return rows

    @cached_property
    def _amounts(self) -> Mask:
        """The parameters for which zero means none, and not just the first of some texts."""
        nodes = (node for term in self.system.slopeless for node in term.walk())
        texts = {node.column.name for node in nodes if isinstance(node, Lookup)}
        return np.array([name not in texts for name in self.space.names])

    @cached_property
    def _depths(self) -> Array:
        levels = np.where(self._smooth, self.space.sizes, 1).max(axis=1)
        strict = np.maximum(DEPTH, 0.5 / levels)
        return np.where(self.system.relations == "<", strict, DEPTH * np.isinf(levels))
