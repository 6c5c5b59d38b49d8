"""A Gaussian process conditioned on results, through a Cholesky factor that it keeps."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy.linalg import blas, lapack

from app.domain.values import Array
from app.engine.models.data import Data
from app.engine.models.gp.censoring import Sites
from app.engine.models.gp.likelihoods import Observed
from app.engine.models.gp.process import JITTER, GaussianProcess, Inputs, Problem, cholesky
from app.engine.models.surrogate import Draw, Surrogate
from app.engine.models.warp import Link

# The noise variance of a value that is taken as exact, as a share of its prior variance.
EXACT = 30 * JITTER


@dataclass(frozen=True)
class ConditionedGP(Surrogate):
    """mean(x) = m(x) + v(x)·w and cov(x, x') = k(x, x') - v(x)·v(x').

    Here K = L Lᵀ is the covariance of the observations, v(x) = L⁻¹ k(X, x), and w = L⁻¹ (z - m(X))
    (Rasmussen and Williams, algorithm 2.1).
    """

    process: GaussianProcess
    link: Link
    data: Data
    """The results that it was first conditioned on."""
    inputs: Inputs  # X
    factor: Array  # L
    whitened: Array  # w
    noise: Array
    """The variance of each value in `data`."""

    @classmethod
    def of(cls, process: GaussianProcess, data: Data) -> Self:
        problem = Problem(data)
        joint = process.joint(problem)
        factor = cholesky(joint.covariance.numpy())
        whitened = blas.dtrsv(factor, joint.residuals.numpy(), lower=True)
        noise = joint.noise.numpy()[: len(data)]
        return cls(process, joint.link, data, problem.inputs, factor, whitened, noise)

    @cached_property
    def noise_std(self) -> float:
        return float(np.sqrt(np.median(self.noise)))

    @property
    def log_lengthscales(self) -> Array:
        return self.process.kernel.stationary.log_lengthscale.numpy()

    @cached_property
    def average(self) -> float:
        """Of the means at the results."""
        return float(self.mean(self.data.features).mean())

    @cached_property
    def _weights(self) -> Array:
        return blas.dtrsv(self.factor, self.whitened, lower=True, trans=True)

    @torch.inference_mode()
    def mean(self, features: Array) -> Array:
        """Quicker than `predict`."""
        prior, cross = self._prior(features)
        return prior + cross @ self._weights

    @torch.inference_mode()
    def predict(self, features: Array) -> tuple[Array, Array]:
        mean, projection = self.projected(features)
        x = torch.from_numpy(features)
        prior = self.process.kernel.forward(x, x, diag=True).numpy()
        return mean, np.sqrt(np.maximum(prior - np.vecdot(projection, projection), 1e-12))

    def projected(self, features: Array) -> tuple[Array, Array]:
        """The mean, and v of shape (points, observations)."""
        prior, cross = self._prior(features)
        projection = blas.dtrsm(1, self.factor, cross.T, lower=True, overwrite_b=True).T
        return prior + projection @ self.whitened, projection

    def covariance(self, features: Array, projection: Array) -> Array:
        """Among points of shape (..., m, width), given their v."""
        x = torch.from_numpy(features)
        prior = self.process.kernel.forward(x, x)
        prior.diagonal(0, -2, -1).mul_(1 + EXACT)
        return prior.numpy() - projection @ projection.swapaxes(-1, -2)

    def correlated(self, features: Array, normals: Array) -> Array:
        """Each row of independent standard normals, given the correlations of the points."""
        covariance = self.covariance(features, self.projected(features)[1])
        return normals @ cholesky(covariance).T / np.sqrt(covariance.diagonal())

    def leave_one_out(self) -> tuple[Array, Array]:
        """The mean and standard deviation of each noisy value in `data`, given all the others.

        Rasmussen and Williams, eq. 5.12. For a censored result, that is its cavity.
        """
        count, kernel = len(self.data), self.process.kernel
        x, rows = self.inputs.points[:count], self.factor[:count]
        inverse = lapack.dtrtri(self.factor, lower=True)[0][:, :count]
        precision = np.einsum("ij,ij->j", inverse, inverse)
        observed = self.process.mean.forward(x).numpy() + rows @ self.whitened
        site = np.vecdot(rows, rows) - kernel.forward(x, x, diag=True).numpy() - self.noise
        variance = 1 / precision - site * (self.data.censoring != 0)
        return observed - self.whitened @ inverse / precision, np.sqrt(np.maximum(variance, 1e-12))

    def believing(self, features: Array) -> Self:
        """The kriging believer (Ginsbourger et al., 2010): the mean stays, and the doubt goes."""
        return self._extended(features, np.zeros(len(features)), np.zeros(len(features)))

    def including(self, more: Data) -> Self:
        """Conditioned on further results too."""
        return self._extended(more.features, *self.innovations(more, *self.predict(more.features)))

    def innovations(self, more: Data, mean: Array, std: Array) -> tuple[Array, Array]:
        """How far further results lie from their predictions, and the variance of their noise."""
        targets = self.process.likelihood.forward(Observed.of(more.without_gradients()))
        excess, noise = targets.latent.numpy() - mean, targets.noise.numpy()
        sites, censored = (
            Sites.matching(-excess, std**2 + noise, more.censoring),
            more.censoring != 0,
        )
        return excess + censored * sites.offsets, noise + censored * sites.variances

    def draw(self, support: Array, rng: np.random.Generator) -> Draw:
        """The mean, given an exact joint draw at the support. That works with any kernel."""
        whitened = np.append(self.whitened, rng.normal(size=len(support)))
        return Draw(self.link, replace(self.believing(support), whitened=whitened).mean)

    def _prior(self, features: Array) -> tuple[Array, Array]:
        """m(x), and the covariance of the points with the observations."""
        x = torch.from_numpy(features)
        cross = self.inputs.observe(self.process.kernel.forward(x, self.inputs.points))
        return self.process.mean.forward(x).numpy(), cross.numpy()

    def _extended(self, features: Array, excess: Array, noise: Array) -> Self:
        """With more observations, which exceed their means by so much. L only gains rows."""
        _, projection = self.projected(features)
        corner = cholesky(self.covariance(features, projection) + np.diag(noise))
        old = len(self.factor)
        factor = np.zeros((old + len(features),) * 2, order="F")
        factor[:old, :old], factor[old:, :old], factor[old:, old:] = self.factor, projection, corner
        points = torch.cat([self.inputs.points, torch.from_numpy(features)])
        return replace(
            self,
            inputs=replace(self.inputs, points=points),
            factor=factor,
            whitened=np.append(self.whitened, blas.dtrsv(corner, excess, lower=True)),
        )
