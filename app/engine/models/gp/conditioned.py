"""An exact Gaussian process with given hyperparameters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cholesky, lapack

from app.domain.values import Array
from app.engine.models.data import STENCIL, Data
from app.engine.models.gp.kernels import Correlation, Family
from app.engine.models.surrogate import Draw
from app.engine.models.warp import Warp

# The share by which the diagonal is raised, so that replicates keep the matrix definite; and the
# least noise of a derivative, which covers the rounding in its difference.
JITTER = 1e-8
SLOPE_FLOOR = 1e-5


class Hyperparameters(NamedTuple):
    """The amplitude and the noises are variances, in latent units."""

    log_lengthscales: Array
    log_amplitude: float
    log_noise: float
    log_slope_noise: float
    bend: float

    @classmethod
    def from_vector(cls, vector: Array) -> Self:
        return cls(vector[:-4], *vector[-4:].tolist())

    def vector(self) -> Array:
        return np.append(self.log_lengthscales, self[1:])

    @property
    def amplitude(self) -> float:
        return float(np.exp(self.log_amplitude))

    def factor(self, data: Data, correlation: Array, trend: Array, noise: Array) -> Array:
        """L, from the correlation and the trend at the data's points."""
        matrix = data.observed(self.amplitude * correlation + trend @ trend.T)
        np.fill_diagonal(matrix, (1 + JITTER) * matrix.diagonal() + noise)
        return cholesky(matrix, lower=True, check_finite=False)

    def observations(self, data: Data, warp: Warp) -> tuple[Array, Array]:
        """The latent values and then derivatives, and the variance of each one's noise."""
        latent, given = warp(data.values), warp.width(data.values, data.noise)
        noise = np.fmax(given**2, 0) + np.exp(self.log_noise) * data.learned_share
        if data.operator is None:
            return latent, noise
        at = data.values[data.sloped[0]]
        given = warp.width(at, data.slope_noise[data.sloped])
        slope_noise = np.where(
            np.isnan(given), np.exp(self.log_slope_noise), given**2 + SLOPE_FLOOR
        )
        return np.append(latent, warp.width(at, data.slopes[data.sloped])), np.append(
            noise, slope_noise
        )


@dataclass(frozen=True)
class GaussianProcess:
    """mean(x) = m(x) + k(x, X) Aᵀ K⁻¹ z and variance(x) = k(x, x) - |L⁻¹ A k(X, x)|².

    K = L Lᵀ, and z is the data less the prior mean m.
    A is the data's operator: the identity, unless there are derivatives. The covariance k is
    the amplitude times the correlation, plus that of the trend.
    """

    hyperparameters: Hyperparameters
    warp: Warp
    correlation: Correlation
    points: Array  # X
    whitening: Array  # L⁻¹ A
    weights: Array  # Aᵀ K⁻¹ z
    noise: Array  # variances at X
    results: int
    """How many of X, at its start, are results. The rest serve derivatives, or are believed."""

    @classmethod
    def of(
        cls, data: Data, family: Family, hyper: Hyperparameters, warp: Warp | None = None
    ) -> Self:
        warp = warp or Warp.of(data.landmarks, hyper.bend)
        correlation = Correlation(family, hyper.log_lengthscales)
        latent, noise = hyper.observations(data, warp)
        trend = family.trend(data.points)
        latent = latent - data.seen(family.prior_mean(trend))
        inverse = _inverse(hyper.factor(data, correlation(data.points, data.points), trend, noise))
        whitening = data.at_points(inverse)
        noise = np.append(noise[: len(data)], np.tile(2 * STENCIL**2 * noise[len(data) :], 2))
        return cls(
            hyper,
            warp,
            correlation,
            data.points,
            whitening,
            (inverse @ latent) @ whitening,
            noise,
            len(data),
        )

    @property
    def noise_variance(self) -> float:
        """Of a typical result."""
        return float(np.median(self.noise[: self.results]))

    def conditioned_on(self, data: Data) -> Self:
        return self.of(data, self.correlation.family, self.hyperparameters, self.warp)

    @cached_property
    def _trend(self) -> Array:
        return self.correlation.family.trend(self.points)

    def covariance(self, features: Array) -> tuple[Array, Array]:
        """With X, and the trend at the features."""
        trend = self.correlation.family.trend(features)
        matrix = self.correlation(features, self.points)
        matrix *= self.hyperparameters.amplitude
        matrix += trend @ self._trend.T
        return matrix, trend

    def mean(self, features: Array) -> Array:
        return self._mean(*self.covariance(features))

    def _mean(self, cross: Array, trend: Array) -> Array:
        return self.correlation.family.prior_mean(trend) + cross @ self.weights

    def predict(self, features: Array) -> tuple[Array, Array]:
        cross, trend = self.covariance(features)
        whitened = cross @ self.whitening.T
        variance = (
            self.hyperparameters.amplitude + np.vecdot(trend, trend) - np.vecdot(whitened, whitened)
        )
        return self._mean(cross, trend), np.sqrt(np.maximum(variance, 1e-12))

    def leave_one_out(self) -> tuple[Array, Array]:
        """By how much each result exceeds its mean given the others, and its standard deviation.

        Rasmussen and Williams, eq. 5.12. Only for a process without derivatives.
        """
        precision = (self.whitening**2).sum(axis=0)
        return self.weights / precision, precision**-0.5

    def believing(self, features: Array) -> Self:
        """Results equal to the mean leave the mean as it is, so only the factor grows."""
        cross, trend = self.covariance(features)
        whitened = cross @ self.whitening.T
        remainder = self.hyperparameters.amplitude * self.correlation(features, features)
        remainder += trend @ trend.T - whitened @ whitened.T
        jitter = np.full(len(features), 100 * JITTER * self.hyperparameters.amplitude)
        corner = _inverse(cholesky(remainder + np.diag(jitter), lower=True))
        above = np.zeros((len(self.whitening), len(features)))
        return replace(
            self,
            points=np.vstack([self.points, features]),
            whitening=np.block(
                [[self.whitening, above], [-corner @ (whitened @ self.whitening), corner]]
            ),
            weights=np.append(self.weights, np.zeros(len(features))),
            noise=np.append(self.noise, jitter),
        )

    def draw(self, rng: np.random.Generator) -> Draw:
        """A draw from the prior, moved to fit the data by Matheron's rule (Wilson et al., 2020)."""
        shape, tilt = self.correlation.draw(rng), rng.normal(size=2)

        def prior(features: Array) -> Array:
            trend = self.correlation.family.trend(features) @ tilt
            return trend + np.sqrt(self.hyperparameters.amplitude) * shape(features)

        seen = prior(self.points) + rng.normal(0, np.sqrt(self.noise))
        update = replace(self, weights=self.weights - (self.whitening @ seen) @ self.whitening)
        return Draw(self.warp, lambda features: prior(features) + update.mean(features))


def _inverse(factor: Array) -> Array:
    return lapack.dtrtri(factor, lower=True)[0]
