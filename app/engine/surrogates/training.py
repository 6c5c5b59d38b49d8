"""From results and saved state to a posterior and new state."""

import numpy as np

from app.domain.values import Array
from app.engine.jobs import State
from app.engine.space import Space
from app.engine.surrogates.base import Data
from app.engine.surrogates.fitting import Prior, fit
from app.engine.surrogates.gp import GaussianProcess, Hyperparameters
from app.engine.surrogates.subset import merged, reduced

# The most points in a posterior, and in a fit of its hyperparameters.
CAPACITY = 500
FIT_CAPACITY = 300
# The shares by which the results must have grown for a refit, and for one from scratch as well.
REFIT_GROWTH = 0.02
RESTART_GROWTH = 0.25
STEPS = 60


def train(
    space: Space,
    data: Data,
    prior: Prior,
    focus: Array,
    state: State,
    rng: np.random.Generator,
) -> tuple[GaussianProcess, State]:
    count = len(data)
    # A correction leaves the number of results as it was. The ones that matter move an extreme.
    extremes = data.landmarks[[0, -1]].tolist()
    shrunk = state and (extremes[0] > state["extremes"][0] or extremes[1] < state["extremes"][1])
    restart = not state or shrunk or count >= state["restarted"] * (1 + RESTART_GROWTH)
    if restart or count >= state["fitted"] * (1 + REFIT_GROWTH) or extremes != state["extremes"]:
        starts = [np.array(state["vector"])] if state else []
        starts += [prior.centre] if restart else []
        vector = fit(reduced(data, FIT_CAPACITY, focus, rng), space.groups, prior, starts, STEPS)
        restarted = count if restart else state["restarted"]
        state = {
            "vector": vector.tolist(),
            "fitted": count,
            "restarted": restarted,
            "extremes": extremes,
        }
    if count > CAPACITY:  # only now: the fit needed their scatter, to learn the noise
        data = merged(data)
    hyperparameters = Hyperparameters.from_vector(np.array(state["vector"]))
    return GaussianProcess.of(
        reduced(data, CAPACITY, focus, rng), space.groups, hyperparameters
    ), state
