"""Choose a Gaussian process's hyperparameters, its warp among them, by their posterior density."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from app.domain.values import Array
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import JITTER, Hyperparameters
from app.engine.models.gp.kernels import Correlation, Family
from app.engine.models.gp.priors import Prior
from app.engine.models.warp import Warp

BEND_DIFFERENCE = 1e-5


def negative_log_likelihood(vector: Array, data: Data, family: Family) -> tuple[float, Array]:
    """½ zᵀK⁻¹z + ½ log|K| - Σ log dz/dy, and its gradient.

    The last term makes different warps comparable. The gradient in K is W = ½ (K⁻¹ - ααᵀ) with
    α = K⁻¹z, so autograd has only the kernel to go back through (Rasmussen and Williams, eq. 5.9).
    """
    hyper, count = Hyperparameters.from_vector(vector), len(data)
    stretched = np.append(data.values, data.values[data.sloped[0]])

    def warped(bend: float) -> tuple[Array, Array, float]:
        warp = Warp.of(data.landmarks, bend)
        return *hyper.observations(data, warp), float(np.log(warp.stretch(stretched)).sum())

    latent, noise, log_jacobian = warped(hyper.bend)
    correlation, backward = Correlation(family, hyper.log_lengthscales).differentiable(data.points)
    trend = family.trend(data.points)
    residual = latent - data.seen(family.prior_mean(trend))
    factor = hyper.factor(data, correlation, trend, noise)
    lower = lapack.dpotri(factor, lower=True)[0]
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    alpha = inverse @ residual
    weights = 0.5 * (inverse - np.outer(alpha, alpha))
    diagonal = weights.diagonal().copy()
    np.fill_diagonal(weights, (1 + JITTER) * diagonal)
    weights = data.at_points(data.at_points(weights).T)

    next_latent, next_noise, next_jacobian = warped(hyper.bend + BEND_DIFFERENCE)
    bent = alpha @ (next_latent - latent) + diagonal @ (next_noise - noise)
    gradient = Hyperparameters(
        log_lengthscales=hyper.amplitude * backward(weights),
        log_amplitude=hyper.amplitude * (weights * correlation).sum(),
        log_noise=np.exp(hyper.log_noise) * diagonal[:count] @ data.learned_share,
        log_slope_noise=(diagonal * noise)[count:] @ np.isnan(data.slope_noise[data.sloped]),
        bend=(bent - (next_jacobian - log_jacobian)) / BEND_DIFFERENCE,
    )
    loss = 0.5 * residual @ alpha + np.log(factor.diagonal()).sum() - log_jacobian
    return float(loss), gradient.vector()


def log_density(vector: Array, data: Data, family: Family, prior: Prior) -> float:
    """Of the hyperparameters and the halved values, so that it compares between sets of results."""
    standard = (vector - prior.centre) / prior.spread
    units = len(data) * (np.log(2 * np.pi) / 2 + np.log(Warp.of(data.landmarks).half_range))
    return -negative_log_likelihood(vector, data, family)[0] - prior.penalty(standard)[0] - units


def fit(data: Data, family: Family, prior: Prior, starts: list[Array], steps: int) -> Array:
    """The best hyperparameter vector that L-BFGS reaches from any of the starts."""

    def objective(standard: Array) -> tuple[float, Array]:
        try:
            loss, gradient = negative_log_likelihood(
                prior.centre + prior.spread * standard, data, family
            )
        except np.linalg.LinAlgError:  # a line search overshot; this sends it back
            return 1e10, standard
        penalty, pull = prior.penalty(standard)
        return loss + penalty, gradient * prior.spread + pull

    # In units of the prior's spread, the curvature is much the same in every direction.
    low, high = ((bound - prior.centre) / prior.spread for bound in (prior.low, prior.high))
    results = [
        minimize(
            objective,
            np.clip((start - prior.centre) / prior.spread, low, high),
            jac=True,
            method="L-BFGS-B",
            bounds=np.column_stack([low, high]),
            options={"maxfun": steps, "maxiter": steps, "gtol": 0.1, "ftol": 1e-5},
        )
        for start in starts
    ]
    return prior.centre + prior.spread * min(results, key=lambda result: result.fun).x
