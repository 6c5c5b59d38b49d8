"""Choose the members of a batch one after another, each believing the model about those before."""

import numpy as np

from app.domain import algorithm as options
from app.domain import judging
from app.domain.study import measured
from app.domain.table import Table
from app.domain.values import Array, Indices
from app.engine.acquisition.bases import Acquisition, Standing, build
from app.engine.acquisition.roaming import DETOURS, Terrain
from app.engine.acquisition.weights import LIKELY, weighed
from app.engine.models.gp.conditioned import GaussianProcess
from app.engine.models.model import Model
from app.engine.models.posterior import Outlook
from app.engine.search.bayes_opt import BayesOpt, Shape
from app.engine.search.evolution_opt import EvolutionOpt
from app.engine.search.problem import ContextualProblem
from app.engine.space.region import Region

# The most trials, best first, that may be the incumbent; and the most pending ones, newest first,
# that are believed.
LEADERS = 500
BELIEVED = 500
# How far past the front's worst scores a point still adds to it, as a share of their range.
REFERENCE_MARGIN = 0.6

Search = BayesOpt | EvolutionOpt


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
        self._searches: dict[Region, Search] = {}
        self._detours: dict[Region, Search] = {}
        self._terrain: Terrain | None = None
        self._under_way, ranking = table.rows[:0], ranking[:LEADERS]
        self.leaders = table.rows[ranking]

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
            feasible = judging.feasible(model.study, table, region.scope.constraints)[ranking]
            self._scores, by_age = outlook.expected[feasible], np.argsort(ranking)
            process = model.posteriors.get(model.study.goals[0].name)
            if isinstance(process, GaussianProcess) and feasible.any() and not self._limits.parts:
                self._terrain = Terrain.of(outlook, by_age[feasible[by_age]], process.correlation)
        self.believe(table.rows[table.having("pending")][-BELIEVED:])

    def believe(self, rows: Array) -> None:
        here = rows[(self._region.pinned(rows) == rows).all(axis=1)]
        self._scores = np.vstack([self._scores, self._likely_scores(here)])
        self._under_way = np.vstack([self._under_way, here])
        self.model = self.model.believing(rows)

    def best_in(self, region: Region, chosen: options.Acquisition, count: int) -> Array | None:
        """The next point. `count` is how many more are wanted, this one included."""
        if region not in self._searches:
            self._searches[region] = self._search(region, self.leaders, count)
        return self._searches[region].solve(self._problem(self._guided(), region, chosen))

    def best_or_detour(
        self, region: Region, chosen: options.Acquisition, count: int
    ) -> Array | None:
        """As `best_in`, but after a point that promises next to nothing, a few look elsewhere."""
        state, terrain = self.model.state, self._terrain
        if not (terrain and isinstance(chosen, options.Ei)):
            return self.best_in(region, chosen, count)
        if not state.get("detours"):
            # Later members of a plate promise little only because the earlier ones are believed.
            first = not self._searches
            row = self.best_in(region, chosen, count)
            if (
                first
                and row is not None
                and terrain.is_negligible(Outlook(self._guided(), row[None]))
            ):
                state["detours"] = DETOURS
            return row
        state["detours"] -= 1
        if len(self._under_way):
            terrain = terrain.including(Outlook(self.model, self._under_way))
        if region not in self._detours:
            self._detours[region] = self._search(region, terrain.summits(), count)
        problem = self._weighed(terrain.local_improvement(), self.model, region)
        return self._detours[region].solve(problem)

    def descending_from(self, start: Array, region: Region, chosen: options.Acquisition) -> Array:
        search = BayesOpt(region, start[None], starts=1, count=1, rng=self.rng)
        row = search.solve(self._problem(self.model, region, chosen))
        return start if row is None else row

    def _guided(self) -> Model:
        return self.model.integrated_from(self._region.pinned(self.leaders[:1]))

    def _shape(self, region: Region, count: int) -> Shape:
        if self._limits.parts:
            return "ridges"
        cut = self.model.failure or count > 1 or len(self._under_way)
        return "peaks" if cut or not region.unbound[region.free].all() else "smooth"

    def _search(self, region: Region, leaders: Array, count: int) -> Search:
        algorithm = self.algorithm
        # A list is scored whole, which no search can better.
        if isinstance(algorithm, options.Evolution) and region.listing is None:
            return EvolutionOpt(region, leaders, algorithm, count, self.rng)
        starts = getattr(algorithm, "multistart", 1)
        return BayesOpt.around(region, leaders, starts, count, self.rng, self._shape(region, count))

    def _problem(
        self, model: Model, region: Region, chosen: options.Acquisition
    ) -> ContextualProblem:
        if model.goals and (len(self._scores) or not self._limits.parts):
            return self._weighed(build(chosen, model, self._standing(), self.rng), model, region)
        # With nothing feasible yet, feasibility is all that counts.
        nothing = Acquisition(lambda outlook: np.zeros((len(outlook.rows), 1)), (True,))
        return self._weighed(nothing, model, region, options.Probability())

    def _weighed(
        self,
        acquisition: Acquisition,
        model: Model,
        region: Region,
        feasibility: options.Feasibility | None = None,
    ) -> ContextualProblem:
        feasibility = feasibility or self.algorithm.feasibility
        columns = weighed(acquisition, model, self._limits, feasibility, self._under_way)
        weights = self.rng.dirichlet(np.ones(len(acquisition.logarithmic)))
        return ContextualProblem(columns, region, weights, acquisition.steady)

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
