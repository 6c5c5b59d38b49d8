"""Many-start local search: random steps over all parameters, then L-BFGS over continuous ones."""

import numpy as np
from scipy.optimize import minimize

from app.domain.values import Array
from app.engine.region import Region
from app.engine.search.moves import neighbours
from app.engine.search.problem import ContextualProblem

RANDOM_ROWS = 512
NEARBY_ROWS = 256
STARTS = 8
CHILDREN = 16
POLISHED = 4
POLISH_STEPS = 25
DIFFERENCE = 1e-6
# Rows kept from one member of a batch to the next.
SHORTLIST = 2048


class LocalSearch:
    """Solves the problems of one batch in turn, keeping the rows that it has scored."""

    def __init__(
        self, region: Region, leaders: Array, count: int, rng: np.random.Generator
    ) -> None:
        self.region, self.rng = region, rng
        # The members of a large batch share the effort, since each starts from the others' rows.
        self.thorough = count <= 16
        self.rows = self._first_rows(leaders)
        self.scores = np.full(len(self.rows), -np.inf)
        self._first = True

    def solve(self, problem: ContextualProblem) -> Array | None:
        """The best untried row found."""
        region = self.region
        if not len(self.rows):
            self.rows = region.sample(RANDOM_ROWS, self.rng)
            self.scores = np.full(len(self.rows), -np.inf)
            if not len(self.rows):
                return None
        rows, scores = self._leading(problem, STARTS * 8 if region.listing is None else 1)
        if region.listing is None:
            rows, scores = self._refined(problem, *_spread_out(region, rows, scores))
        chosen = np.array(rows[scores.argmin()])
        keep = np.argsort(self.scores, kind="stable")[:SHORTLIST]
        self.rows, self.scores, self._first = self.rows[keep], self.scores[keep], False
        return chosen

    def forget_tried(self) -> None:
        untried = self.region.untried(self.rows)
        self.rows, self.scores = self.rows[untried], self.scores[untried]

    def _first_rows(self, leaders: Array) -> Array:
        region, rng = self.region, self.rng
        rows = region.listing
        if rows is None:
            valid = region.space.rows(region.space.positions(leaders))
            parents = valid[np.minimum(rng.geometric(0.3, NEARBY_ROWS), len(valid)) - 1]
            nearby = np.vstack([valid, neighbours(region, parents, 0.3, rng)])
            rows = np.vstack([region.sample(RANDOM_ROWS, rng), region.valid(nearby, rng)])
        return rows[region.untried(rows)]

    def _leading(self, problem: ContextualProblem, count: int) -> tuple[Array, Array]:
        """The best kept rows under this problem.

        A batch's earlier members only make other points less attractive, so an old score is a
        bound, and a row need not be scored again until it leads (Minoux's lazy greedy method).
        """
        fresh = np.zeros(len(self.rows), dtype=bool)
        size = len(self.rows) if self._first else 128
        while True:
            order = np.argsort(self.scores, kind="stable")
            if fresh[order[:count]].all():
                return self.rows[order[:count]], self.scores[order[:count]]
            stale = order[~fresh[order]][:size]
            self.scores[stale], fresh[stale] = problem.score(self.rows[stale]), True
            size *= 2

    def _refined(
        self, problem: ContextualProblem, rows: Array, scores: Array
    ) -> tuple[Array, Array]:
        region = self.region
        smooth = region.space.continuous[region.free]
        polish = smooth.any() and not region.constrained and (self.thorough or self._first)
        rounds = 2 if polish and smooth.all() else 5 if polish else 10
        reaches = np.geomspace(0.3, 0.1 if polish else 0.01, rounds)
        for reach in reaches if self.thorough or self._first else reaches[::4]:
            parents = np.repeat(rows, CHILDREN, axis=0)
            children = region.valid(
                neighbours(region, parents, reach, self.rng), self.rng, attempts=1
            )
            rows, scores = self._survivors(problem, rows, scores, children)
        if polish:
            rows, scores = self._survivors(
                problem, rows, scores, _polished(problem, rows[:POLISHED])
            )
        return rows, scores

    def _survivors(
        self, problem: ContextualProblem, rows: Array, scores: Array, rivals: Array
    ) -> tuple[Array, Array]:
        rivals = rivals[self.region.untried(rivals)]
        if not len(rivals):
            return rows, scores
        rival_scores = problem.score(rivals)
        self.rows, self.scores = (
            np.vstack([self.rows, rivals]),
            np.append(self.scores, rival_scores),
        )
        return _spread_out(self.region, np.vstack([rows, rivals]), np.append(scores, rival_scores))


def _spread_out(region: Region, rows: Array, scores: Array) -> tuple[Array, Array]:
    """The best rows, best first, leaving out those close to a better one so that starts differ."""
    order = np.argsort(scores, kind="stable")
    positions = region.space.positions(rows[order])
    radius = np.where(region.space.ordered, 0.1, 1e-9)
    open_ = np.ones(len(rows), dtype=bool)
    chosen: list[np.intp] = []
    while open_.any() and len(chosen) < STARTS:
        chosen.append(best := open_.argmax())
        open_ &= (np.abs(positions - positions[best]) > radius).any(axis=1)
    return rows[order[chosen]], scores[order[chosen]]


def _polished(problem: ContextualProblem, rows: Array) -> Array:
    """Descend from all rows at once. One call scores every row and all its finite differences."""
    space = problem.region.space
    moving = np.flatnonzero(space.continuous & problem.region.free)
    count, width = len(rows), len(moving)
    offsets = np.vstack([np.zeros(width), np.eye(width)])

    def placed(base: Array, positions: Array) -> Array:
        for index, column in zip(moving, positions.T, strict=True):
            base[:, index] = space.axes[index].code(column)
        return base

    def objective(flat: Array) -> tuple[float, Array]:
        positions = flat.reshape(count, 1, width) * unit
        steps = np.where(positions > 0.5, -DIFFERENCE, DIFFERENCE)
        probes = (positions + offsets * steps).reshape(-1, width)
        scores = problem.score(placed(np.repeat(rows, width + 1, axis=0), probes)).reshape(
            count, -1
        )
        return scores[:, 0].sum(), ((scores[:, 1:] - scores[:, :1]) / steps[:, 0]).ravel() * unit

    unit = 1 / 16  # L-BFGS takes a first step of about one unit
    result = minimize(
        objective,
        space.positions(rows)[:, moving].ravel() / unit,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, 1 / unit)] * (count * width),
        options={"maxfun": POLISH_STEPS, "ftol": 1e-4},
    )
    return placed(rows.copy(), result.x.reshape(count, width) * unit)
