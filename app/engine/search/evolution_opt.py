"""Evolutionary search with pymoo, on one matrix of positions for every kind of parameter."""

from math import comb
from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.unsga3 import UNSGA3
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.mutation import Mutation
from pymoo.core.repair import Repair
from pymoo.core.termination import NoTermination
from pymoo.util.reference_direction import das_dennis
from scipy.stats import qmc

from app.domain import judging
from app.domain.algorithm import Evolution, Thompson
from app.domain.values import Array
from app.engine import clock
from app.engine.search.moves import neighbours
from app.engine.search.problem import ContextualProblem
from app.engine.space.region import Region

# The search has converged when no objective's best has moved by so much in so many generations.
TOLERANCE = 1e-4
PATIENCE = 10
# The best are picked from this many times more Sobol points than the population has room for.
OVERSAMPLING = 8


class _Steps(Mutation):  # type: ignore[misc]
    """pymoo's own mutation would treat labels as if they had an order."""

    def _do(
        self, problem: ContextualProblem, x: Array, random_state: np.random.Generator, **_: Any
    ) -> Array:
        return problem.variables(neighbours(problem.region, problem.rows(x), 0.2, random_state))


class _Constraints(Repair):  # type: ignore[misc]
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__()
        self.rng = rng

    def _do(self, problem: ContextualProblem, x: Array, **_: Any) -> Array:
        return problem.variables(problem.region.repair(problem.rows(x), self.rng, attempts=1)[0])


class EvolutionOpt:
    """Solves the problems of one batch in turn, each from the population that the last one left."""

    def __init__(
        self,
        region: Region,
        leaders: Array,
        options: Evolution,
        count: int,
        rng: np.random.Generator,
    ) -> None:
        self.region, self.options, self.rng = region, options, rng
        self._generations = options.generations
        # The last front is a good start for a batch's next member, unless that has a new draw.
        share = 1 if isinstance(options.acquisition_for(1), Thompson) else max(4, count // 2)
        self._later_generations = max(1, options.generations // share)
        space = region.space
        sobol = qmc.Sobol(len(space.axes), seed=rng).random_base2(
            (OVERSAMPLING * options.population).bit_length()
        )
        starts = np.vstack([space.positions(leaders[: options.population // 4]), sobol])
        self._founders = region.valid(space.rows(starts), rng)
        self._survivors = self._founders[:0]

    def solve(self, problem: ContextualProblem) -> Array | None:
        """A random member of the final front."""
        region, rows = self.region, np.vstack([self._survivors, self._founders])
        if not region.admits(rows).any():
            rows = region.sample(self.options.population, self.rng)
            if not len(rows):
                return None
        rows = rows[np.argsort(problem.score(rows), kind="stable")]
        algorithm = self._algorithm(
            problem.n_obj, problem.variables(rows[: self.options.population])
        )
        algorithm.setup(problem, termination=NoTermination(), seed=int(self.rng.integers(2**31)))
        bests: list[Array] = []
        for _ in range(1 + self._generations):  # the first only scores the founders
            algorithm.next()
            bests.append(algorithm.pop.get("F").min(axis=0))
            stalled = len(bests) > PATIENCE and (bests[-1 - PATIENCE] - bests[-1] < TOLERANCE).all()
            if stalled or algorithm.termination.force_termination or clock.is_past(clock.SEARCHING):
                break
        self._survivors = problem.rows(algorithm.pop.get("X"))
        self._generations = self._later_generations

        rows = np.vstack([self._survivors, rows])
        rows = rows[region.admits(rows)][: self.options.population]
        columns = problem.columns(rows)
        allowed = np.flatnonzero(columns[:, -1] == columns[:, -1].min())
        return rows[self.rng.choice(allowed[judging.pareto(columns[allowed, :-1])])]

    def _algorithm(self, objectives: int, first: Array) -> Any:
        size = self.options.population
        shared = {
            "pop_size": size,
            "sampling": first,
            "mutation": _Steps(prob=0.6),
            "repair": _Constraints(self.rng),
        }
        method = self.options.method or ("unsga3" if objectives <= 2 else "nsga3")
        if method in ("ga", "nsga2"):
            return (GA if method == "ga" and objectives == 1 else NSGA2)(**shared)
        return (UNSGA3 if method == "unsga3" else NSGA3)(_directions(objectives, size), **shared)


def _directions(objectives: int, most: int) -> Array:
    """As many evenly spread reference directions as the population can fill."""
    if objectives == 1:
        return np.ones((1, 1))
    fitting = [parts for parts in range(most) if comb(parts + objectives - 1, parts) <= most]
    return das_dennis(fitting[-1], objectives)
