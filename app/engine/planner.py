"""Choose the members of a batch one after another, each believing the model about those before."""

import numpy as np
from scipy.spatial.distance import cdist

from app.domain import algorithm as options
from app.domain import judging
from app.domain.study import measured
from app.domain.table import Table
from app.domain.values import Array, Indices
from app.engine.acquisition.kinds import Acquisition, Standing, build
from app.engine.model import Model
from app.engine.outlook import Outlook
from app.engine.region import Region
from app.engine.search.bayes_opt import BayesOpt
from app.engine.search.evolution_opt import EvolutionOpt
from app.engine.search.problem import ContextualProblem

LIKELY = np.log(0.5)
# Below this log chance of not failing, a point's worth falls that many times faster.
SAFE_ENOUGH = np.log(0.65)
RISK_AVERSION = 30
# The most trials, best first, that may be the incumbent; and the most pending ones, newest first,
# that are believed.
LEADERS = 500
BELIEVED = 500
# How far from points under way an acquisition that does not avoid them is kept, in positions.
SPACING = 0.03
# How far past the front's worst scores a point still adds to it, as a share of their range.
REFERENCE_MARGIN = 0.6


class Planner:
    def __init__(
        self,
        model: Model,
        algorithm: options.Bayes | options.Evolution,
        region: Region,
        table: Table,
        ranking: Indices,
        rng: np.random.Generator,
    ) -> None:
        """`ranking` lists the completed trials that count as incumbents, best first."""
        self.model, self.algorithm, self.rng = model, algorithm, rng
        self._region, self._results = region, int(table.having("completed").sum())
        self._limits = measured(region.scope.constraints)
        self._searches: dict[Region, BayesOpt | EvolutionOpt] = {}
        self._under_way = table.rows[:0]
        self.leaders = table.rows[ranking[:LEADERS]]

        # Results come from other contexts, so there the incumbent is the best that the model
        # expects of their settings in this one. Predicted scores are also free of lucky noise.
        outlook = Outlook(model, region.pinned(self.leaders))
        self._typical = np.median(outlook.expected, axis=0)
        self._best_row = outlook.rows[0]
        if region.scope.fixed:
            if model.goals:
                self._best_row = outlook.rows[outlook.expected[:, 0].argmin()]
            self._scores = self._likely_scores(region.valid(self.leaders, rng))
        else:
            feasible = judging.feasible(model.study, table, region.scope.constraints)
            self._scores = outlook.expected[feasible[ranking[:LEADERS]]]
        self.believe(table.rows[table.having("pending")][-BELIEVED:])

    def believe(self, rows: Array) -> None:
        here = rows[(self._region.pinned(rows) == rows).all(axis=1)]
        self._scores = np.vstack([self._scores, self._likely_scores(here)])
        self._under_way = np.vstack([self._under_way, here])
        self.model = self.model.believing(rows)

    def best_in(self, region: Region, chosen: options.Acquisition, count: int) -> Array | None:
        """The next point. `count` is how many more are wanted, this one included."""
        if region not in self._searches:
            self._searches[region] = self._search(region, count)
        model = self.model.integrated_from(self._region.pinned(self.leaders[:1]))
        return self._searches[region].solve(self._problem(model, region, chosen))

    def descending_from(self, start: Array, region: Region, chosen: options.Acquisition) -> Array:
        search = BayesOpt(region, start[None], starts=1, count=1, rng=self.rng)
        row = search.solve(self._problem(self.model, region, chosen))
        return start if row is None else row

    def _search(self, region: Region, count: int) -> BayesOpt | EvolutionOpt:
        algorithm = self.algorithm
        # A list is scored whole, which no search can better.
        if isinstance(algorithm, options.Evolution) and region.listing is None:
            return EvolutionOpt(region, self.leaders, algorithm, count, self.rng)
        starts = getattr(algorithm, "multistart", 1)
        # Limits, failures and believed points cut the acquisition into many narrow peaks.
        rugged = self._limits.parts or self.model.failure or count > 1 or len(self._under_way)
        smooth = not rugged and bool(region.unbound[region.free].all())
        return BayesOpt.around(region, self.leaders, starts, count, self.rng, smooth)

    def _problem(
        self, model: Model, region: Region, chosen: options.Acquisition
    ) -> ContextualProblem:
        feasibility = self.algorithm.feasibility
        if model.goals and (len(self._scores) or not self._limits.parts):
            acquisition = build(chosen, model, self._standing(), self.rng)
        else:  # with nothing feasible yet, feasibility is all that counts
            acquisition = Acquisition(lambda outlook: np.zeros((len(outlook.rows), 1)), (True,))
            feasibility = options.Probability()
        logarithmic = np.array(acquisition.logarithmic)
        crowd = region.space.features(self._under_way[: 0 if acquisition.repels else None])

        plain = not (model.failure or self._limits.parts or len(crowd))

        def columns(rows: Array) -> Array:
            outlook = Outlook(model, rows)
            objectives, breaches = acquisition.columns(outlook), np.zeros(len(rows))
            if plain:
                return np.column_stack([objectives, breaches])
            chance = outlook.log_success()
            # A failure tells the goals' models nothing, so their promise there never fades.
            chance += RISK_AVERSION * np.minimum(chance - SAFE_ENOUGH, 0)
            if isinstance(feasibility, options.Optimistic):
                breaches += np.maximum(outlook.deviations_from(self._limits) - feasibility.k, 0)
            else:
                chance += outlook.log_probability(self._limits)
            if not logarithmic.any():
                breaches += np.maximum(LIKELY - chance, 0)
            if len(crowd):
                gaps = cdist(region.space.features(rows), crowd).min(axis=1)
                breaches += np.maximum(1 - gaps / SPACING, 0)
            objectives = objectives - chance[:, None] * logarithmic
            if logarithmic.any() and not logarithmic.all():
                objectives[:, ~logarithmic] += np.maximum(LIKELY - chance, 0)[:, None]
            return np.column_stack([objectives, breaches])

        return ContextualProblem(
            columns, region, self.rng.dirichlet(np.ones(len(logarithmic))), acquisition.steady
        )

    def _standing(self) -> Standing:
        front, reference = self._scores[judging.pareto(self._scores)], self._typical
        if len(front):
            reference = np.maximum(
                front.max(axis=0) + REFERENCE_MARGIN * np.ptp(front, axis=0) + 1e-3, reference
            )
        return Standing(front, reference, self._results, self._best_row, bool(self._limits.parts))

    def _likely_scores(self, rows: Array) -> Array:
        if not len(rows):
            return np.empty((0, len(self.model.goals)))
        outlook = Outlook(self.model, rows)
        return outlook.expected[
            outlook.log_probability(self._limits) + outlook.log_success() > LIKELY
        ]
