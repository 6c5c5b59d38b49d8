"""A GPyTorch kernel, called on plain arrays without the lazy wrappers that slow it down."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import torch
from gpytorch.constraints import Positive
from gpytorch.kernels import Kernel, MaternKernel, RBFKernel

from app.domain.values import Array, Indices, Mask

SMOOTHNESS = {"matern32": 1.5, "matern52": 2.5, "rbf": np.inf}
FOURIER_FEATURES = 512
# Standard deviations of the trend's two terms, and how deep a bowl is expected of a goal.
LEVEL_SPREAD = 3.0
BOWL_SPREAD = 0.32
BOWL_DEPTH = 0.28


@lru_cache(maxsize=64)
def _module(name: str, width: int) -> Kernel:
    # Building a module takes longer than a small fit's step. Each call sets its lengthscales anew.
    in_logs = Positive(transform=torch.exp, inv_transform=torch.log)
    options = {"ard_num_dims": width, "lengthscale_constraint": in_logs}
    return (
        RBFKernel(**options) if name == "rbf" else MaternKernel(SMOOTHNESS[name], **options)
    ).double()


@dataclass(frozen=True)
class Family:
    """A kind of kernel on a space: its name, the group of each feature, and a trend."""

    name: str
    groups: Indices
    radial: Mask
    """The features that the trend's bowl spans."""
    lean: int = 0
    """1 if a bowl is expected, as of a quantity to minimise; -1 for a dome; 0 for neither."""

    def trend(self, features: Array) -> Array:
        """Functions whose weights have unit variance and are integrated out, shape (m, 2).

        One is a constant. The other is a bowl or dome over the box, of unit variance there before
        scaling: it learns early whether edges are good or bad, which spares many trials in corners.
        """
        squares = np.minimum((features[:, self.radial] - 0.5) ** 2, 1)
        count = squares.shape[1]
        basis = np.full((len(features), 2), LEVEL_SPREAD)
        basis[:, 1] = (
            (12 * squares.sum(axis=1) - count) * BOWL_SPREAD / (0.8 * max(count, 1)) ** 0.5
        )
        return basis

    def prior_mean(self, trend: Array) -> Array:
        return trend[:, 1] * (self.lean * BOWL_DEPTH / BOWL_SPREAD)


@dataclass(frozen=True)
class Correlation:
    """A kernel with unit variance, and one lengthscale for each group of features."""

    family: Family
    log_lengthscales: Array

    @cached_property
    def _raw(self) -> torch.Tensor:
        return torch.from_numpy(self.log_lengthscales[self.family.groups][None])

    def _kernel(self) -> Kernel:
        kernel = _module(self.family.name, len(self.family.groups))
        kernel.raw_lengthscale.data = self._raw
        return kernel

    def __call__(self, left: Array, right: Array) -> Array:
        with torch.inference_mode():
            return self._kernel().forward(torch.from_numpy(left), torch.from_numpy(right)).numpy()

    def differentiable(self, features: Array) -> tuple[Array, Callable[[Array], Array]]:
        """The matrix R, and a map from W to the gradient of sum(W R) in the log lengthscales."""
        kernel, points = self._kernel(), torch.from_numpy(features)
        matrix = kernel.forward(points, points)

        def gradient(weights: Array) -> Array:
            (each,) = torch.autograd.grad(matrix, kernel.raw_lengthscale, torch.from_numpy(weights))
            return np.bincount(self.family.groups, each.numpy()[0]).astype(float)

        return matrix.detach().numpy(), gradient

    def draw(self, rng: np.random.Generator) -> Callable[[Array], Array]:
        """A function with this covariance, from random Fourier features (Rahimi, 2007)."""
        frequencies = rng.normal(size=(len(self.family.groups), FOURIER_FEATURES))
        frequencies /= np.exp(self._raw.numpy().T)
        if np.isfinite(freedom := 2 * SMOOTHNESS[self.family.name]):  # a Matérn spectrum is a t
            frequencies /= np.sqrt(rng.chisquare(freedom, FOURIER_FEATURES) / freedom)
        phases = rng.uniform(0, 2 * np.pi, FOURIER_FEATURES)
        weights = rng.normal(0, np.sqrt(2 / FOURIER_FEATURES), FOURIER_FEATURES)
        return lambda features: (
            torch.from_numpy(features @ frequencies + phases).cos_().numpy() @ weights
        )
