"""The one definition of the Gaussian process: a mean, a kernel and a likelihood."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from gpytorch import Module
from scipy.linalg import lapack
from torch import Tensor

from app.domain.values import Array
from app.engine.models.data import Data
from app.engine.models.gp.censoring import Sites, propagated
from app.engine.models.gp.kernels import SumKernel
from app.engine.models.gp.likelihoods import Observed, ProbitLikelihood, WarpedGaussianLikelihood
from app.engine.models.gp.means import SumMean
from app.engine.models.gp.priors import BoundedPrior
from app.engine.models.gp.setting import Setting
from app.engine.models.warp import Link

# The share by which the diagonal is raised, so that replicates keep the matrix definite.
JITTER = 1e-8
# Half the width of the difference that stands for a derivative, in positions. Its error, about
# (STENCIL / lengthscale)², and that of rounding, about 1e-16 / STENCIL², are both negligible.
STENCIL = 5e-4

Hyperparameters = dict[str, list[float]]


@dataclass(frozen=True)
class Inputs:
    """The points that observations involve: two for each derivative, and one for each value.

    A derivative is linear in the function, so one process covers both (co-kriging). Taking it as a
    central difference makes that work with any kernel.
    """

    points: Tensor
    values: int
    derivatives: int

    @classmethod
    def of(cls, data: Data) -> Self:
        rows, axes = data.derivatives
        steps = STENCIL * (axes[:, None] == np.arange(data.features.shape[1]))
        steps[:, steps.shape[1] - data.tangents.shape[2] :] = STENCIL * data.tangents[rows, axes]
        points = np.vstack(
            [data.features, data.features[rows] + steps, data.features[rows] - steps]
        )
        return cls(torch.from_numpy(points), len(data), len(rows))

    def observe(self, function: Tensor) -> Tensor:
        """From the points to the observations, on the last axis. Later points are values again."""
        if not self.derivatives:
            return function
        ends = [self.values + k * self.derivatives for k in range(3)]
        values, above, below, later = function.tensor_split(ends, -1)
        return torch.cat([values, (above - below) / (2 * STENCIL), later], -1)


class Problem:
    """Data made ready for many evaluations of the evidence."""

    def __init__(self, data: Data) -> None:
        self.data, self.observed, self.inputs = data, Observed.of(data), Inputs.of(data)
        self.sides = np.append(data.censoring, np.zeros(data.derivative_count))
        self.censored = torch.from_numpy(np.flatnonzero(self.sides))
        self.sites: Sites | None = None
        """The last ones found, from which the next settle in a sweep or two."""


class Joint(NamedTuple):
    """The prior over the observations, censored ones as their pseudo-observations."""

    link: Link
    residuals: Tensor
    """The observations less their mean."""
    covariance: Tensor
    """With the noise."""
    noise: Tensor
    log_correction: Tensor
    """What the log evidence has beyond the normal density of the residuals."""


class GaussianProcess(Module):  # type: ignore[misc]
    def __init__(self, setting: Setting, data: Data) -> None:
        super().__init__()
        self.setting = setting
        self.mean = SumMean(setting)
        self.kernel = SumKernel(setting)
        self.likelihood = (
            ProbitLikelihood() if setting.binary else WarpedGaussianLikelihood(setting, data)
        )

    @cached_property
    def hyperparameter_priors(self) -> dict[str, tuple[Tensor, BoundedPrior]]:
        return {
            name.removesuffix("_prior"): (value_of(module), prior)
            for name, module, prior, value_of, _ in self.named_priors()
        }

    def saved(self) -> Hyperparameters:
        return {name: value.tolist() for name, (value, _) in self.hyperparameter_priors.items()}

    def load(self, saved: Hyperparameters) -> Self:
        """Those that are missing, or of another size, stay as they are."""
        for name, (value, prior) in self.hyperparameter_priors.items():
            if len(saved.get(name, ())) == len(value):
                value.data = torch.tensor(saved[name], dtype=torch.float64).clamp_(*prior.bounds)
        return self

    def joint(self, problem: Problem) -> Joint:
        link, latent, noise, log_correction = self.likelihood.forward(problem.observed)
        points, observe = problem.inputs.points, problem.inputs.observe
        residuals = latent - observe(self.mean.forward(points))
        covariance = observe(observe(self.kernel.forward(points, points)).T)
        covariance.diagonal().mul_(1 + JITTER).add_(noise)
        if len(problem.censored):
            # Settled sites count as constants in the gradient (Rasmussen and Williams, eq. 5.27).
            arrays = covariance.detach().numpy(), residuals.detach().numpy()
            sites = problem.sites = propagated(*arrays, problem.sides, problem.sites)
            offsets, variances = torch.from_numpy(sites.offsets), torch.from_numpy(sites.variances)
            residuals = residuals.index_add(0, problem.censored, offsets)
            covariance.diagonal().index_add_(0, problem.censored, variances)
            log_correction = log_correction + sites.log_correction
        return Joint(link, residuals, covariance, noise, log_correction)

    def log_evidence(self, problem: Problem) -> Tensor:
        """The log marginal likelihood of the data on its unit scale."""
        joint = self.joint(problem)
        density = _NormalLogDensity.apply(joint.covariance, joint.residuals)
        return density + joint.log_correction

    def log_prior(self) -> Tensor:
        pairs = self.hyperparameter_priors.values()
        return torch.stack([prior.log_prob(value) for value, prior in pairs]).sum()


def cholesky(matrix: Array) -> Array:
    factor, failed = lapack.dpotrf(matrix, lower=True)
    if failed or not np.isfinite(factor.diagonal()).all():
        raise np.linalg.LinAlgError("the covariance is not positive definite")
    return factor


class _NormalLogDensity(torch.autograd.Function):
    """log N(r; 0, K), whose gradient takes half the time of autograd's way back through Cholesky.

    With α = K⁻¹r, it is -α in r and ½ (ααᵀ - K⁻¹) in K (Rasmussen and Williams, eq. 5.9).
    """

    @staticmethod
    def forward(context: Any, covariance: Tensor, residuals: Tensor) -> Tensor:
        factor, r = cholesky(covariance.numpy()), residuals.numpy()
        context.factor, context.alpha = factor, lapack.dpotrs(factor, r, lower=True)[0]
        square = r @ context.alpha + len(r) * np.log(2 * np.pi)
        return torch.tensor(-square / 2 - np.log(factor.diagonal()).sum())

    @staticmethod
    def backward(context: Any, *outer: Tensor) -> tuple[Tensor, Tensor]:
        lower, alpha = lapack.dpotri(context.factor, lower=True)[0], context.alpha
        gradient = np.outer(alpha, alpha) - lower - np.tril(lower, -1).T
        return outer[0] / 2 * torch.from_numpy(gradient), -outer[0] * torch.from_numpy(alpha)
