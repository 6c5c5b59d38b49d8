"""Choose the members of a batch one after another, each believing the model about those before."""

from collections.abc import Callable
from copy import copy

import numpy as np

from app.domain import algorithm as options
from app.domain import judging
from app.domain.study import measured
from app.domain.values import Array, Indices
from app.engine import clock
from app.engine.acquisition.composed import EVEN, Acquisition
from app.engine.acquisition.situation import Incumbents, Situation
from app.engine.models.feasibility import log_probability
from app.engine.models.model import Model
from app.engine.models.posterior import Posterior
from app.engine.search.bayes_opt import BayesOpt, Landscape
from app.engine.search.evolution_opt import EvolutionOpt
from app.engine.search.moves import neighbours
from app.engine.search.problem import COARSE, FINE, ContextualProblem
from app.engine.space.region import Region

# The most trials for each goal, best first, that may be incumbents; and the most pending ones,
# newest first, that are believed.
LEADERS = 128
BELIEVED = 500
# How far past the front's worst scores a point still adds to it, as a share of their range. Tuned.
REFERENCE_MARGIN = 0.6
# The measured constraints shape the search if they leave some leader less likely than this.
BINDING = np.log(0.99)
# A posterior draw is exact at so many rows: half all over the region, half near the leaders.
SUPPORT = 192

Search = BayesOpt | EvolutionOpt
Share = Callable[[Array], Array]


class Planner:
    def __init__(
        self,
        model: Model,
        algorithm: options.Bayes | options.Evolution,
        region: Region,
        ranking: Indices,
        rng: np.random.Generator,
        explore: float,
        distances: Callable[[Array], Array] | None,
    ) -> None:
        """`ranking` lists the completed trials that count as incumbents, best first. For the last
        two, see `Situation`."""
        self._explore, self._distances = explore, distances
        study, table, scope = model.study, model.table, region.scope
        self.algorithm, self.rng, self._region = algorithm, rng, region
        self._limits, self._pending = measured(scope.constraints), table.rows[:0]
        self._searches: dict[Region, Search] = {}
        leading = ranking[: LEADERS * len(study.goals)]
        self.leaders = table.rows[leading]
        if scope.fixed or algorithm.trust_region or len(scope.constraints) > len(study.constraints):
            model = model.focused(region.pinned(self.leaders[:4]))
        self.model = model

        # Results come from other contexts, so there the incumbent is the best that the model
        # expects of their settings in this one. Predicted scores are also free of lucky noise.
        posterior = Posterior(model, region.pinned(self.leaders))
        expected = posterior.expected_alone
        self._typical, self.best_row = np.median(expected, axis=0), posterior.rows[0]
        if model.goals and (scope.fixed or study.has_input_noise):
            self.best_row = posterior.rows[expected[:, 0].argmin()]
        if scope.fixed:
            self._scores = self._likely_scores(region.valid(self.leaders, rng))
        else:
            # A limit on an outcome that has no result yet is left out.
            judged = [each for each in scope.constraints if posterior.knows(each.condition)]
            feasible = judging.feasible(study, table, judged)
            self._scores = expected[feasible[leading]]
        self.unbelieving, self.achieved = model, self._incumbents()
        """The model and the incumbents by the results alone, whatever is under way."""
        self._binding = bool(self._limits.parts) and any(
            log_probability(each, self._limits).min() < BINDING
            for each in (posterior, Posterior(model, table.rows[ranking[-1:]]))
        )
        self.believe(table.rows[table.having("pending")][-BELIEVED:])

    def believe(self, rows: Array) -> None:
        if clock.is_past(clock.SEARCHING) and self._searches:
            return
        here = rows[(self._region.pinned(rows) == rows).all(axis=1)]
        self._scores = np.vstack([self._scores, self._likely_scores(here)])
        self._pending = np.vstack([self._pending, here])
        self.model = self.model.believing(rows)

    def best_in(self, region: Region, chosen: options.Acquisition, count: int) -> Array | None:
        """The next point. `count` is how many more are wanted, this one included."""
        search, late = self._searches.get(region), clock.is_past(clock.SEARCHING)
        if late and isinstance(search, BayesOpt) and (row := search.next_best()) is not None:
            return row
        if search is None or late:
            self._searches[region] = self._search(region, count)
        guided = self.model.integrated_from(self.best_row)
        return self._searches[region].solve(self._problem(guided, region, chosen))

    def descending_from(self, start: Array, region: Region, chosen: options.Acquisition) -> Array:
        search = BayesOpt(region, start[None], starts=1, count=1, rng=self.rng)
        row = search.solve(self._problem(self.model, region, chosen))
        return start if row is None else row

    def rival_of(
        self, row: Array, region: Region, chosen: options.Acquisition, share: Share
    ) -> tuple[Array, float] | None:
        """The best row for a stand-in, and the log of its worth over that of this real one.

        The real one could still be run afterwards, so the stand-in has to improve on it.
        """
        real = self._problem(self.model, self._region, chosen)
        after = copy(self)
        after.believe(row[None])
        problem = after._problem(after.model, region, chosen, share)
        if (rival := self._search(region, 1).solve(problem)) is None:
            return None
        return rival, (real.score(row[None]) - problem.score(rival[None])).item()

    def _search(self, region: Region, count: int) -> Search:
        algorithm = self.algorithm
        # A list is scored whole, which no search can better.
        if (
            isinstance(algorithm, options.Evolution)
            and region.listing is None
            and not clock.is_past(clock.SEARCHING)
        ):
            return EvolutionOpt(region, self.leaders, algorithm, count, self.rng)
        starts, landscape = getattr(algorithm, "multistart", 1), self._landscape(region, count)
        return BayesOpt.around(region, self.leaders, starts, count, self.rng, landscape)

    def _landscape(self, region: Region, count: int) -> Landscape:
        if self._binding:
            return "ridges"
        cut = self.model.failure or count > 1 or len(self._pending)
        return "peaks" if cut or not region.unbound[region.free].all() else "smooth"

    def _problem(
        self, model: Model, region: Region, chosen: options.Acquisition, share: Share | None = None
    ) -> ContextualProblem:
        situation = Situation(
            model,
            self._incumbents(),
            self._limits,
            self.algorithm.feasibility,
            self._pending,
            lambda: self._support(region),
            self.rng,
            share,
            self._explore,
            self._distances,
        )
        acquisition = Acquisition(chosen, situation)
        weights = self.rng.dirichlet(np.ones(acquisition.objectives))
        tolerance = COARSE if acquisition.base.logarithmic == (True,) else FINE
        monotone = acquisition.base.monotone and not self._distances
        return ContextualProblem(acquisition, region, weights, monotone, tolerance)

    def _incumbents(self) -> Incumbents:
        front, reference = self._scores[judging.pareto(self._scores)], self._typical
        if len(front):
            beyond = front.max(axis=0) + REFERENCE_MARGIN * np.ptp(front, axis=0) + 1e-3
            reference = np.maximum(beyond, reference)
        return Incumbents(front, reference, self.best_row)

    def _support(self, region: Region) -> Array:
        space, rng = region.space, self.rng
        if region.listing is not None:
            count = len(region.listing)
            return region.listing[rng.choice(count, min(count, SUPPORT), replace=False)]
        spread = space.rows(rng.random((SUPPORT // 2, len(space.axes))))
        parents = np.vstack([self.best_row, self.leaders[:7]])[
            np.arange(SUPPORT // 2) % min(8, 1 + len(self.leaders))
        ]
        return region.pinned(np.vstack([spread, neighbours(region, parents, 0.3, rng)]))

    def _likely_scores(self, rows: Array) -> Array:
        if not len(rows):
            return np.empty((0, len(self.model.goals)))
        posterior = Posterior(self.model, rows)
        chances = log_probability(posterior, self._limits) + posterior.log_success()
        return posterior.expected[chances > EVEN]
