"""From results and saved state to a Gaussian process and new state."""

from dataclasses import dataclass

import numpy as np

from app.domain.algorithm import Gp, Refit
from app.domain.values import Array
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess, Hyperparameters
from app.engine.models.gp.fitting import fit
from app.engine.models.gp.kernels import Family
from app.engine.models.gp.priors import Prior
from app.engine.models.subset import merged, reduced
from app.engine.space.space import Space

# The most results in a posterior, and in a fit of its hyperparameters.
CAPACITY = 500
FIT_CAPACITY = 300
# The shares by which the results must have grown for a refit, and for one from scratch as well.
# Once the hyperparameters have settled, refits can be half as frequent at no cost in experiments.
REFIT_GROWTH = 0.06
SETTLED = 40
RESTART_GROWTH = 0.25
NEVER = Refit(skip=1_000_000)


@dataclass(frozen=True)
class Trainer:
    space: Space
    options: Gp
    focus: Array
    """The features around which a large study is modelled most closely."""
    seed: int
    bowl: bool = True
    lean: int = 0

    @property
    def refit(self) -> Refit:
        return NEVER if self.options.refit == "never" else self.options.refit

    @property
    def family(self) -> Family:
        return Family(
            self.options.kernel, self.space.groups, self.space.placed & self.bowl, self.lean
        )

    def prior(self, data: Data, bends: tuple[float, float]) -> Prior:
        return Prior.of(self.space, bends, self.refit.bounds, data.all_stated)

    def __call__(self, data: Data, bends: tuple[float, float], state: State) -> GaussianProcess:
        """Updates `state`."""
        rng, count = np.random.default_rng([self.seed, len(data)]), len(data)
        family = self.family
        if self._is_due(data, state):
            prior = self.prior(data, bends)
            restart = (
                not state
                or _corrected(data, state)
                or count >= state["restarted"] * (1 + RESTART_GROWTH)
            )
            starts = [np.array(state.get("vector", prior.centre)), prior.noisy][: 1 + restart]
            some = reduced(
                data, FIT_CAPACITY // (1 if data.operator is None else 2), self.focus, rng
            )
            state["vector"] = fit(some, family, prior, starts, self.refit.max_iterations).tolist()
            state |= {"fitted": count, "extremes": data.landmarks[[0, -1]].tolist()}
            if restart:
                state["restarted"] = count
        if count > CAPACITY:  # only now: the fit needed their scatter, to learn the noise
            data = merged(data)
        vector = np.array(state["vector"]) if state else self.prior(data, bends).mode
        hyper = Hyperparameters.from_vector(vector)
        return GaussianProcess.of(reduced(data, CAPACITY, self.focus, rng), family, hyper)

    def _is_due(self, data: Data, state: State) -> bool:
        count, refit = len(data), self.refit
        if count <= refit.skip:
            return False
        if not state:
            return True
        if refit.every:
            due = count >= state["fitted"] + refit.every
        else:
            (low, high), (was_low, was_high) = data.landmarks[[0, -1]], state["extremes"]
            widened = high / 2 - low / 2 > (was_high / 2 - was_low / 2) * (1 + RESTART_GROWTH)
            growth = REFIT_GROWTH * (2 if count > SETTLED else 1)
            due = widened or count >= state["fitted"] * (1 + growth)
        return bool(due or _corrected(data, state)) and count <= (refit.last or count)


def _corrected(data: Data, state: State) -> bool:
    """A correction leaves the number of results as it was. The ones that matter move an extreme."""
    (low, high), (was_low, was_high) = data.landmarks[[0, -1]], state["extremes"]
    return bool(low > was_low or high < was_high)
