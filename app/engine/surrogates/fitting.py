"""Choose a Gaussian process's hyperparameters, its warp among them, by their posterior density."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.optimize import minimize

from app.domain.values import Array, Indices
from app.engine.space import Space
from app.engine.surrogates.base import Data
from app.engine.surrogates.gp import JITTER, MEAN_VARIANCE, Hyperparameters
from app.engine.surrogates.kernel import Correlation
from app.engine.surrogates.warp import Warp

BEND_DIFFERENCE = 1e-5


@dataclass(frozen=True)
class Prior:
    """Independent normal distributions, cut off at bounds, over a `Hyperparameters` vector."""

    centre: Array
    spread: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, space: Space, bends: tuple[float, float], shortest: float = 0.005) -> "Prior":
        # Distances between random points grow as the root of the dimension, so lengthscales do.
        size = np.sqrt(len(space.axes))
        described = np.bincount(space.owners)[space.owners] - 1
        lengthscales = [
            {
                "position": 0.3 * size,
                "label": 0.7 * size,
                "described label": 1.2 * size,
                "descriptor": 0.5 * size * np.sqrt(descriptors),
            }[kind]
            for kind, descriptors in zip(space.kinds, described, strict=True)
        ]
        entries = [(np.log(each), 1.0, np.log(shortest), np.log(1e3)) for each in lengthscales]
        entries += [
            (0.0, 1.0, np.log(0.01), np.log(1e3)),  # amplitude
            (-5.0, 3.0, np.log(1e-7), np.log(4)),  # noise variance
            (0.0, 2.5, *bends),
        ]
        return cls(*np.array(entries).T)


def negative_log_likelihood(vector: Array, data: Data, groups: Indices) -> tuple[float, Array]:
    """½ zᵀK⁻¹z + ½ log|K| - Σ log dz/dy, and its gradient.

    The last term makes different warps comparable. The gradient in K is W = ½ (K⁻¹ - ααᵀ) with
    α = K⁻¹z, so autograd has only the kernel to go back through (Rasmussen and Williams, eq. 5.9).
    """
    hyper = Hyperparameters.from_vector(vector)

    def warped(bend: float) -> tuple[Array, Array, float]:
        warp = Warp.of(data.landmarks, bend)
        log_jacobian = float(np.log(warp.stretch(data.values)).sum())
        return warp(data.values), hyper.noise_variances(data, warp), log_jacobian

    latent, noise, log_jacobian = warped(hyper.bend)
    correlation, backward = Correlation(groups, hyper.log_lengthscales).differentiable(
        data.features
    )
    matrix = hyper.amplitude * correlation + MEAN_VARIANCE
    matrix.flat[:: len(data) + 1] += noise + JITTER * hyper.amplitude
    factor = cholesky(matrix, lower=True, check_finite=False)
    lower = lapack.dpotri(factor, lower=True)[0]
    inverse = lower + np.tril(lower, -1).T
    alpha = inverse @ latent
    weights = 0.5 * (inverse - np.outer(alpha, alpha))
    diagonal = weights.diagonal()

    next_latent, next_noise, next_jacobian = warped(hyper.bend + BEND_DIFFERENCE)
    bent = alpha @ (next_latent - latent) + diagonal @ (next_noise - noise)
    gradient = Hyperparameters(
        log_lengthscales=hyper.amplitude * backward(weights),
        log_amplitude=hyper.amplitude * (np.vdot(weights, correlation) + JITTER * diagonal.sum()),
        log_noise=diagonal @ (noise * np.isnan(data.noise)),
        bend=(bent - (next_jacobian - log_jacobian)) / BEND_DIFFERENCE,
    )
    loss = 0.5 * latent @ alpha + np.log(factor.diagonal()).sum() - log_jacobian
    return float(loss), gradient.vector()


def fit(data: Data, groups: Indices, prior: Prior, starts: list[Array], steps: int) -> Array:
    """The best hyperparameter vector that L-BFGS reaches from any of the starts."""

    def objective(standard: Array) -> tuple[float, Array]:
        loss, gradient = negative_log_likelihood(
            prior.centre + prior.spread * standard, data, groups
        )
        return loss + 0.5 * float(standard @ standard), gradient * prior.spread + standard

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
    return prior.centre + prior.spread * min(results, key=lambda r: r.fun).x
