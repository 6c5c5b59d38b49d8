"""Expectation propagation (Rasmussen and Williams, §3.6) for results that are only bounds.

A censored result, a pass or fail, and a value at a floor all say that the noisy latent value lies
on one side of a threshold. Each is replaced by a normal pseudo-observation, its *site*, so that the
rest of the Gaussian process stays exact.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.special import erfcx, log_ndtr

from app.domain.values import Array

# All sites move at once, so they must move only part of the way, or they overshoot together.
DAMPING = 0.75
SWEEPS = 25
# They have settled when no cavity's mean moves by more than this share of its standard deviation.
TOLERANCE = 0.03


@dataclass(frozen=True)
class Sites:
    offsets: Array
    """From the threshold."""
    variances: Array
    log_correction: float = 0.0
    """What the log evidence has beyond that of the pseudo-observations (eq. 3.65)."""

    @classmethod
    def matching(cls, mean: Array, variance: Array, sides: Array) -> Self:
        """Those that give a normal cavity the moments that it has when cut off at 0."""
        std = np.sqrt(variance)
        z = np.clip(sides * mean / std, -1e3, 30)
        hazard = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))  # pdf(z) / cdf(z)
        shrinkage = np.clip(hazard * (hazard + z), 1e-4, 1 - 1e-6)
        return cls(mean + sides * std * hazard / shrinkage, variance * (1 / shrinkage - 1))


def propagated(covariance: Array, residuals: Array, sides: Array, start: Sites | None) -> Sites:
    """The sites of the observations whose side is not 0.

    `covariance` includes the noise, and `residuals` are the values or thresholds less the mean.
    """
    censored = sides != 0
    mean, prior, sides = -residuals[censored], covariance[censored][:, censored], sides[censored]
    if not censored.all():  # the exact observations are conditioned on once
        cross = covariance[~censored][:, censored]
        factor = cho_factor(covariance[~censored][:, ~censored], lower=True, check_finite=False)
        gain = cho_solve(factor, cross, check_finite=False)
        mean, prior = mean + residuals[~censored] @ gain, prior - cross.T @ gain

    if start is None:
        # A large prior variance is mostly common to all, and says little about any one's.
        spread = 2 * np.sqrt(1 / _inverse_factor(prior, np.zeros(len(sides)))[1])
        start = Sites(np.where(sides * mean > 0, mean, 0) + sides * spread / 2, spread**2)
    sites, before = start, np.full(len(sides), np.inf)
    for _ in range(SWEEPS):
        inverse, precision = _inverse_factor(prior, sites.variances)
        centre = sites.offsets - (inverse @ (sites.offsets - mean)) @ inverse / precision
        variance = np.maximum(1 / precision - sites.variances, 1e-12)
        if (np.abs(centre - before) < TOLERANCE * np.sqrt(variance)).all():
            break
        sites, before = _between(sites, Sites.matching(centre, variance, sides)), centre
    total = variance + sites.variances
    log_site = -((sites.offsets - centre) ** 2 / total + np.log(2 * np.pi * total)) / 2
    log_exact = log_ndtr(sides * centre / np.sqrt(variance))
    return Sites(sites.offsets, sites.variances, float((log_exact - log_site).sum()))


def _inverse_factor(prior: Array, variances: Array) -> tuple[Array, Array]:
    """L⁻¹ and the diagonal of B⁻¹, for B = L Lᵀ = prior + diag(variances)."""
    factor, failed = lapack.dpotrf(prior + np.diag(variances), lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the covariance of censored results is not definite")
    inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    return inverse, np.einsum("ij,ij->j", inverse, inverse)


def _between(old: Sites, new: Sites) -> Sites:
    """In natural parameters."""
    kept, taken = (1 - DAMPING) / old.variances, DAMPING / new.variances
    return Sites((kept * old.offsets + taken * new.offsets) / (kept + taken), 1 / (kept + taken))
