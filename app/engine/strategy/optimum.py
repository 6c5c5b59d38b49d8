"""The settings with the best expected scores, among those that probably work."""

from collections.abc import Callable

import numpy as np

from app.domain import judging
from app.domain.study import measured
from app.domain.values import Array
from app.engine.jobs import Scope
from app.engine.models.feasibility import log_probability
from app.engine.models.model import Model
from app.engine.models.posterior import Posterior
from app.engine.search.bayes_opt import BayesOpt, starting_rows
from app.engine.search.problem import CHUNK, PENALTY, ContextualProblem
from app.engine.space.region import Region
from app.engine.space.space import Space
from app.engine.space.tried import Tried

LEADERS = 100
STARTS = 8
FRONT_SIZE = 16
# A recommendation right on a measured limit would miss it half the time.
SAFE = np.log(0.9)
# Scores that differ by less are the same, in standard deviations of the results.
RESOLUTION = 0.02
# How sharply the worst goal rules a compromise, as a share of the front's extent.
SOFTNESS = 0.02


def region_to_recommend_from(model: Model, scope: Scope, candidates: Array | None) -> Region:
    """Everything valid, but for the recipes that are known only to have failed."""
    table, space = model.table, Space.of(model.study)
    failed = table.rows[table.having("failed")]
    if len(failed):
        failed = failed[Tried(space, table.rows[table.having("completed")]).lacks(failed)]
    return Region(space, scope, candidates, Tried(space, failed))


class Optimum:
    def __init__(self, model: Model, region: Region, rng: np.random.Generator) -> None:
        study, table, scope = model.study, model.table, region.scope
        self.region, self.rng, self._limits = region, rng, measured(scope.constraints)
        leaders = region.pinned(
            table.rows[judging.ranked(study, table, scope.constraints)[:LEADERS]]
        )
        self.model = model.focused(leaders[:4])
        self._worked = Tried(
            region.space, table.rows[table.having("completed") & bool(model.failure)]
        )
        pool = starting_rows(region, leaders, STARTS, rng)
        pool = pool[region.tried.lacks(pool)]
        self.pool = pool if len(pool) else region.sample(LEADERS, rng)
        """Valid rows all over the region. It is empty if there are none."""
        self._columns = self.columns(self.pool)

    def columns(self, rows: Array) -> Array:
        """The expected scores, then the log chance of working."""
        parts = [np.empty((0, len(self.model.goals) + 1))]
        for start in range(0, len(rows), CHUNK):
            posterior = Posterior(self.model, rows[start : start + CHUNK])
            # A recipe that has worked is known to, however near the edge of failure it lies.
            success = posterior.log_success() * self._worked.lacks(posterior.rows)
            chance = log_probability(posterior, self._limits) + success
            expected = posterior.expected if self._limits.parts else posterior.expected_alone
            parts.append(np.column_stack([expected, chance]))
        return np.vstack(parts)

    def of_goal(self, index: int) -> Array:
        """The other goals only break ties."""
        goals = len(self.model.goals)
        weights = np.where(np.arange(goals) == index, 1, 1e-3)
        return self._minimised(lambda scores: scores @ weights, STARTS if goals == 1 else 2)

    def front(self) -> Array:
        """The best row or, with several goals, rows along the Pareto front."""
        goals = len(self.model.goals)
        ends = [self.of_goal(index) for index in range(min(goals, FRONT_SIZE))]
        if goals == 1:
            return np.array(ends)
        scores = self.columns(np.array(ends))[:, :-1]
        ideal, extent = scores.min(axis=0), np.maximum(np.ptp(scores, axis=0), RESOLUTION)

        def towards(target: Array) -> Array:
            """Wierzbicki's achievement function (1980), with a smooth maximum for the descent."""

            def achievement(scores: Array) -> Array:
                excess = (scores - ideal) / extent - target
                worst = SOFTNESS * np.logaddexp.reduce(excess / SOFTNESS, axis=1)
                return worst + SOFTNESS * excess.sum(axis=1)

            return self._minimised(achievement, 2)

        return np.array(ends + [towards(1 - w) for w in _spread(goals, FRONT_SIZE - len(ends))])

    def _minimised(self, loss: Callable[[Array], Array], starts: int) -> Array:
        def problem(columns: Array) -> Array:
            return np.column_stack([loss(columns[:, :-1]), np.maximum(SAFE - columns[:, -1], 0)])

        best = np.argsort(problem(self._columns) @ [1, PENALTY], kind="stable")[: 8 * starts]
        search = BayesOpt(self.region, self.pool[best], starts, 1, self.rng)
        row = search.solve(
            ContextualProblem(
                lambda rows: problem(self.columns(rows)), self.region, np.ones(1), True
            )
        )
        assert row is not None  # the pool's rows are allowed
        self.pool = np.vstack([self.pool, row])
        self._columns = np.vstack([self._columns, self.columns(row[None])])
        return row


def distinct_front(scores: Array) -> list[int]:
    """The rows that no other beats, without those that add next to nothing to an earlier one."""
    kept: list[int] = []
    for index in np.flatnonzero(judging.pareto(scores)).tolist():
        if not (scores[kept] <= scores[index] + RESOLUTION).all(axis=1).any():
            kept.append(index)
    return kept


def _spread(goals: int, count: int) -> Array:
    """Points of the simplex, far from each other and from its corners."""
    pool = np.random.default_rng(0).dirichlet(np.ones(goals), 1024)
    chosen = np.eye(goals)
    for _ in range(count):
        gaps = np.linalg.norm(pool[:, None] - chosen, axis=2).min(axis=1)
        chosen = np.vstack([chosen, pool[gaps.argmax()]])
    return chosen[goals:]
