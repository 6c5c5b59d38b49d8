"""Many-start local search: random steps over all parameters, then descent over continuous ones."""

import math
from typing import Literal, Self

import numpy as np

from app.domain.values import Array, Indices
from app.engine import clock
from app.engine.search.descent import descended
from app.engine.search.moves import neighbours, sweeps
from app.engine.search.problem import ContextualProblem
from app.engine.space.region import Region

# For each start.
RANDOM_ROWS = 64
NEARBY_ROWS = 32
CHILDREN = 16
# Rows kept from one member of a batch to the next.
SHORTLIST = 2048
# The members of a larger batch share the effort, since each starts from the others' rows.
SMALL_BATCH = 16
# Starts closer than this in every position count as one.
SAME_START = 0.1
# Scores that agree in so many bits, about nine digits, are tied. The order of the rows then
# decides, which comes from the seed, and not rounding errors, which follow the order of `values`.
SCORE_BITS = 30

# Failures, believed points, levels and known constraints cut an acquisition into peaks. Along a
# measured limit it is a ridge.
Landscape = Literal["smooth", "peaks", "ridges"]


def starting_rows(
    region: Region,
    leaders: Array,
    starts: int,
    rng: np.random.Generator,
    landscape: Landscape = "peaks",
) -> Array:
    """From all over the region, and more densely near the leading rows."""
    if region.listing is not None:
        return region.listing
    rows = region.sample(RANDOM_ROWS * starts // (2 if landscape == "smooth" else 1), rng)
    valid = region.space.rows(region.space.positions(leaders[:20]))
    parents = valid[np.minimum(rng.geometric(0.3, NEARBY_ROWS * starts), len(valid)) - 1]
    nearby = np.vstack([valid, neighbours(region, parents, 0.3, rng)])
    return np.vstack([rows, region.valid(np.vstack([nearby, *sweeps(region, valid[0])]), rng)])


class BayesOpt:
    """Solves the problems of one batch in turn, keeping the rows that it has scored."""

    def __init__(
        self,
        region: Region,
        rows: Array,
        starts: int,
        count: int,
        rng: np.random.Generator,
        landscape: Landscape = "peaks",
    ) -> None:
        self.region, self.starts, self.count, self.rng = region, starts, count, rng
        self._rows, self._scores = rows, np.full(len(rows), -np.inf)
        self._first, self._landscape = True, landscape
        self._waiting: Array | None = None

    @classmethod
    def around(
        cls,
        region: Region,
        leaders: Array,
        starts: int,
        count: int,
        rng: np.random.Generator,
        landscape: Landscape = "peaks",
    ) -> Self:
        rows = starting_rows(region, leaders, starts, rng, landscape)
        return cls(region, rows, starts, count, rng, landscape)

    def solve(self, problem: ContextualProblem) -> Array | None:
        """The best untried row found."""
        region = self.region
        self._keep(np.flatnonzero(region.tried.lacks(self._rows)))
        if not len(self._rows):
            self._rows = region.sample(RANDOM_ROWS * self.starts, self.rng)
            self._scores = np.full(len(self._rows), -np.inf)
            if not len(self._rows):
                return None
        rows, scores = self._leading(problem, 8 * self.starts if region.listing is None else 1)
        if region.listing is None:
            rows, scores = self._refined(problem, *self._spread_out(rows, scores))
        if problem.monotone or len(self._rows) > 4 * SHORTLIST:
            self._keep(
                np.argsort(self._scores, kind="stable")[
                    : SHORTLIST * (1 if problem.monotone else 4)
                ]
            )
        self._first = False
        return rows[scores.argmin()]

    def next_best(self) -> Array | None:
        """By the scores as they stand, when there is no time for more. It keeps the rows apart."""
        space = self.region.space
        if self._waiting is None:
            order = np.argsort(self._scores, kind="stable")[:SHORTLIST]
            self._waiting = self._rows[order][self.region.tried.lacks(self._rows[order])]
        while len(self._waiting):
            row, rest = self._waiting[:1], self._waiting[1:]
            gaps = np.abs(rest - row) / np.where(space.continuous, space.high - space.low, 1e-300)
            self._waiting = rest[np.argsort((gaps <= SAME_START).all(axis=1), kind="stable")]
            if self.region.tried.lacks(row)[0]:
                return row[0]
        return None

    def _keep(self, chosen: Indices) -> None:
        self._rows, self._scores = self._rows[chosen], self._scores[chosen]

    def _leading(self, problem: ContextualProblem, count: int) -> tuple[Array, Array]:
        """The best kept rows under this problem.

        If it is monotone, an old score is a bound, and a row is not scored again until it leads
        (Minoux's lazy greedy method).
        """
        fresh = np.zeros(len(self._rows), dtype=bool)
        size = 128 if problem.monotone and not self._first else len(self._rows)
        while True:
            order = np.argsort(self._scores, kind="stable")
            if fresh[order[:count]].all():
                return self._rows[order[:count]], self._scores[order[:count]]
            stale = order[~fresh[order]][:size]
            self._scores[stale], fresh[stale] = _in_time(problem, self._rows[stale]), True
            size *= 2

    def _refined(
        self, problem: ContextualProblem, rows: Array, scores: Array
    ) -> tuple[Array, Array]:
        region, thorough = self.region, self._first or self.count <= SMALL_BATCH
        # Random steps have to do all the work that descent cannot.
        if self._landscape == "smooth":
            reaches = np.empty(0)
        elif region.unbound[region.free].all():
            reaches = np.array([0.3, 0.1])
        elif region.unbound.any() and not region.constrained:
            reaches = np.geomspace(0.3, 0.1, 5)
        else:
            reaches = np.geomspace(0.3, 0.01, 10)
        for reach in reaches if thorough else reaches[::4]:
            if clock.is_past(clock.SEARCHING):
                break
            children = neighbours(region, np.repeat(rows, CHILDREN, axis=0), reach, self.rng)
            children = region.valid(children, self.rng, attempts=1)
            rows, scores = self._survivors(
                problem, rows, scores, children[region.tried.lacks(children)]
            )
        if thorough and not clock.is_past(clock.SEARCHING):
            # They share one L-BFGS, so a few end higher than more would in as many steps.
            patient = self._landscape == "ridges"
            count = math.ceil(self.starts / (2 if patient else 4))
            rested = descended(problem, rows[:count], patient)
            rows, scores = self._survivors(problem, rows, scores, rested)
        return rows, scores

    def _survivors(
        self, problem: ContextualProblem, rows: Array, scores: Array, rivals: Array
    ) -> tuple[Array, Array]:
        if not len(rivals):
            return rows, scores
        rival_scores = _rounded(problem.score(rivals))
        self._rows, self._scores = (
            np.vstack([self._rows, rivals]),
            np.append(self._scores, rival_scores),
        )
        return self._spread_out(np.vstack([rows, rivals]), np.append(scores, rival_scores))

    def _spread_out(self, rows: Array, scores: Array) -> tuple[Array, Array]:
        """The best rows, best first, without those close to a better one, so that starts differ."""
        space, order = self.region.space, np.argsort(scores, kind="stable")
        positions = space.positions(space.conditions.canonical(rows[order]))
        radius = np.where(space.ordered, SAME_START, 1e-9)
        remaining = np.ones(len(rows), dtype=bool)
        chosen: list[np.intp] = []
        while remaining.any() and len(chosen) < self.starts:
            chosen.append(best := remaining.argmax())
            remaining &= (np.abs(positions - positions[best]) > radius).any(axis=1)
        return rows[order[chosen]], scores[order[chosen]]


def _in_time(problem: ContextualProblem, rows: Array) -> Array:
    """The scores. Rows that there is no time for come last."""
    scores = np.full(len(rows), np.inf)
    for start in range(0, len(rows), SHORTLIST):
        scores[start : start + SHORTLIST] = problem.score(rows[start : start + SHORTLIST])
        if clock.is_past(clock.SEARCHING):
            break
    return _rounded(scores)


def _rounded(scores: Array) -> Array:
    mantissas, exponents = np.frexp(scores)
    return np.ldexp(np.rint(np.ldexp(mantissas, SCORE_BITS)), exponents - SCORE_BITS)
