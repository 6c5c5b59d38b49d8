"""An exact Gaussian process with given hyperparameters."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cholesky, lapack

from app.domain.values import Array, Indices
from app.engine.surrogates.base import Data
from app.engine.surrogates.kernel import Correlation
from app.engine.surrogates.warp import Warp

# A share of the amplitude added to the diagonal, so that replicates keep the matrix definite.
JITTER = 1e-8
# The prior variance of the constant mean, in latent units.
MEAN_VARIANCE = 1.0


class Hyperparameters(NamedTuple):
    log_lengthscales: Array
    log_amplitude: float
    log_noise: float
    bend: float

    @classmethod
    def from_vector(cls, vector: Array) -> Self:
        return cls(vector[:-3], *vector[-3:].tolist())

    def vector(self) -> Array:
        return np.append(self.log_lengthscales, self[1:])

    @property
    def amplitude(self) -> float:
        """The prior variance."""
        return float(np.exp(self.log_amplitude))

    def noise_variances(self, data: Data, warp: Warp) -> Array:
        given = warp.width(data.values, data.noise) ** 2
        return np.where(np.isnan(given), np.exp(self.log_noise) / data.repeats, given)


@dataclass(frozen=True)
class GaussianProcess:
    """mean(x) = k(x, X) K⁻¹ z and variance(x) = k(x, x) - |L⁻¹ k(X, x)|², where K = L Lᵀ.

    The constant mean is integrated out, which adds `MEAN_VARIANCE` to every covariance.
    """

    hyperparameters: Hyperparameters
    warp: Warp
    correlation: Correlation
    features: Array  # X
    inverse_factor: Array  # L⁻¹
    weights: Array  # K⁻¹ z
    latent: Array  # z
    noise: Array  # variances

    @classmethod
    def of(
        cls, data: Data, groups: Indices, hyperparameters: Hyperparameters, warp: Warp | None = None
    ) -> Self:
        warp = warp or Warp.of(data.landmarks, hyperparameters.bend)
        correlation = Correlation(groups, hyperparameters.log_lengthscales)
        amplitude = hyperparameters.amplitude
        matrix = amplitude * correlation(data.features, data.features) + MEAN_VARIANCE
        latent, noise = warp(data.values), hyperparameters.noise_variances(data, warp)
        matrix += np.diag(noise + JITTER * amplitude)
        inverse = _inverse_factor(matrix)
        weights = inverse.T @ (inverse @ latent)
        return cls(
            hyperparameters, warp, correlation, data.features, inverse, weights, latent, noise
        )

    def conditioned_on(self, data: Data) -> Self:
        return self.of(data, self.correlation.groups, self.hyperparameters, self.warp)

    def leave_one_out(self) -> tuple[Array, Array]:
        """Each result's mean and standard deviation given the rest (Rasmussen, eq. 5.12)."""
        precision = (self.inverse_factor**2).sum(axis=0)
        return self.latent - self.weights / precision, precision**-0.5

    def covariance(self, left: Array, right: Array) -> Array:
        return self.hyperparameters.amplitude * self.correlation(left, right) + MEAN_VARIANCE

    def predict(self, features: Array) -> tuple[Array, Array]:
        cross = self.covariance(features, self.features)
        whitened = cross @ self.inverse_factor.T
        prior = self.hyperparameters.amplitude + MEAN_VARIANCE
        variance = prior - np.einsum("mn,mn->m", whitened, whitened)
        return cross @ self.weights, np.sqrt(np.maximum(variance, 1e-12))

    def believing(self, features: Array) -> Self:
        """Results equal to the mean leave the mean as it is, so only the factor grows."""
        whitened = self.covariance(features, self.features) @ self.inverse_factor.T
        remainder = self.covariance(features, features) - whitened @ whitened.T
        jitter = 100 * JITTER * self.hyperparameters.amplitude
        corner = _inverse_factor(remainder + jitter * np.eye(len(features)))
        old, new = len(self.features), len(features)
        inverse = np.zeros((old + new, old + new))
        inverse[:old, :old] = self.inverse_factor
        inverse[old:] = np.hstack([-corner @ (whitened @ self.inverse_factor), corner])
        return replace(
            self,
            features=np.vstack([self.features, features]),
            inverse_factor=inverse,
            weights=np.append(self.weights, np.zeros(new)),
        )


def _inverse_factor(matrix: Array) -> Array:
    return lapack.dtrtri(cholesky(matrix, lower=True), lower=True)[0]
