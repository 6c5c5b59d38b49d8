"""Whether the results depend on the parameters at all."""

import numpy as np
from scipy.special import xlogy

from app.engine.models.gp.kernels import CONSTANT_VARIANCE
from app.engine.models.gp.process import GaussianProcess, Problem

# The log prior odds of a signal, less what fitting hyperparameters gains on pure noise. Set so
# that over nine in ten samples of pure noise are called noise, at 10 to 80 results.
LOG_ODDS = -1.0
# A few exact results beside many censored ones may happen to agree.
LEAST_VARIANCE = 0.25


def log_odds_of_signal(process: GaussianProcess, problem: Problem, log_density: float) -> float:
    """The fitted process, of this posterior `log_density`, against results that are all alike.

    Under that null hypothesis they are independent draws from one normal distribution on the
    latent scale. Censored results count by their share, as if they had a likelihood of their own.
    """
    data, targets = problem.data, process.likelihood.forward(problem.observed)
    counts = np.unique(data.censoring, return_counts=True)[1]
    null = xlogy(counts, counts / len(data)).sum() + targets.log_jacobian.item()
    exact, latent = problem.sides == 0, targets.latent.numpy().copy()
    if exact.any():
        latent[: len(data)] -= np.average(latent[: len(data)], weights=exact[: len(data)] + 1e-9)
        squares = latent[exact] ** 2
        stated = targets.noise.numpy()[exact] + 1e-12
        variance = stated if data.summary.all_stated else max(squares.mean(), LEAST_VARIANCE)
        null -= (squares / variance + np.log(2 * np.pi * variance)).sum() / 2
    # The null hypothesis has an unknown level too, which costs this much to integrate out.
    null -= np.log(CONSTANT_VARIANCE * len(data)) / 2
    return float(np.clip(LOG_ODDS + log_density - null, -1e3, 1e3))
