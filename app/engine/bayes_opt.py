"""Choose the members of a batch one after another, each believing the model about those before."""

from collections.abc import Callable

import numpy as np

from app.domain import judging
from app.domain.study import measured
from app.domain.table import Table
from app.domain.values import Array
from app.engine.acquisition.boxes import improving_boxes
from app.engine.acquisition.improvement import ExpectedImprovement
from app.engine.model import Model
from app.engine.outlook import Outlook
from app.engine.region import Region
from app.engine.search.local import LocalSearch
from app.engine.search.problem import ContextualProblem

LIKELY = np.log(0.5)
RISK_AVERSION = 30
# The most trials, best first, that may be the incumbent; and the most of the newest pending ones
# that are believed.
CONTENDERS = 500
BELIEVED = 500


class BayesOpt:
    def __init__(
        self,
        model: Model,
        region: Region,
        table: Table,
        ranking: np.ndarray,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        self.model, self.count, self.rng = model, count, rng
        self.leaders = table.rows[ranking[:CONTENDERS]]
        self.limits = measured(region.scope.constraints)
        self.region = region

        # Results come from other contexts, so there the incumbent is the best that the model
        # expects of their settings in this one. Predicted scores are also free of lucky noise.
        if region.scope.fixed:
            self.scores = self._expected(region.valid(self.leaders, rng), only_likely=True)
        else:
            feasible = judging.feasible(model.study, table, region.scope.constraints)
            self.scores = self._expected(self.leaders[feasible[ranking[:CONTENDERS]]])
        self.typical = np.median(self._expected(region.pinned(self.leaders)), axis=0)
        self.believe(table.rows[table.having("pending")][-BELIEVED:])
        self.restrict(region)

    def restrict(self, region: Region) -> None:
        self.region = region
        self.search = LocalSearch(region, self.leaders[:20], self.count, self.rng)

    def believe(self, rows: Array) -> None:
        here = rows[(self.region.pinned(rows) == rows).all(axis=1)]
        self.scores = np.vstack([self.scores, self._expected(here, only_likely=True)])
        self.model = self.model.believing(rows)

    def next(self) -> Array | None:
        self.search.forget_tried()
        return self.search.solve(ContextualProblem(self._acquisition(), self.region))

    def _acquisition(self) -> Callable[[Array], Array]:
        model, improvement = self.model, None
        if model.goals and (len(self.scores) or not self.limits.parts):
            front = self.scores[judging.pareto(self.scores)]
            improvement = ExpectedImprovement(
                *improving_boxes(front, self._reference(front), self.rng)
            )

        def acquisition(rows: Array) -> Array:
            outlook = Outlook(model, rows)
            success = outlook.log_success()
            # A failure tells the goals' models nothing, so their promise there never fades.
            success += RISK_AVERSION * np.minimum(success - LIKELY, 0)
            worth = outlook.log_probability(self.limits) + success
            # With nothing feasible yet, feasibility is all that counts.
            return -(worth + improvement(outlook.goals) if improvement else worth)[:, None]

        return acquisition

    def _reference(self, front: Array) -> Array:
        """The scores beyond which a point adds nothing."""
        if not len(front):
            return self.typical
        worst = front.max(axis=0)
        return np.maximum(worst + 0.1 * np.ptp(front, axis=0) + 1e-3, self.typical)

    def _expected(self, rows: Array, only_likely: bool = False) -> Array:
        if not len(rows):
            return np.empty((0, len(self.model.goals)))
        outlook = Outlook(self.model, rows)
        if not only_likely:
            return outlook.expected
        return outlook.expected[
            outlook.log_probability(self.limits) + outlook.log_success() > LIKELY
        ]
