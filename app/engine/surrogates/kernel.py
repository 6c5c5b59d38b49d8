"""A GPyTorch kernel, called on plain arrays without the lazy wrappers that slow it down."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import torch
from gpytorch.constraints import Positive
from gpytorch.kernels import Kernel, MaternKernel

from app.domain.values import Array, Indices


@lru_cache(maxsize=64)
def _module(width: int) -> Kernel:
    # Building a module takes longer than a small fit's step. Each call sets its lengthscales anew.
    in_logs = Positive(transform=torch.exp, inv_transform=torch.log)
    return MaternKernel(nu=2.5, ard_num_dims=width, lengthscale_constraint=in_logs).double()


class Correlation:
    """Matérn-5/2 with unit variance, and one lengthscale for each group of features."""

    def __init__(self, groups: Indices, log_lengthscales: Array) -> None:
        self.groups = groups
        self._raw = torch.from_numpy(log_lengthscales[groups][None])

    def module(self) -> Kernel:
        kernel = _module(len(self.groups))
        kernel.raw_lengthscale.data = self._raw
        return kernel

    def __call__(self, left: Array, right: Array) -> Array:
        with torch.no_grad():
            matrix = self.module().forward(torch.from_numpy(left), torch.from_numpy(right))
        return matrix.numpy()

    def differentiable(self, features: Array) -> tuple[Array, Callable[[Array], Array]]:
        """The matrix R, and a map from W to the gradient of sum(W R) in the log lengthscales."""
        kernel, points = self.module(), torch.from_numpy(features)
        matrix = kernel.forward(points, points)

        def gradient(weights: Array) -> Array:
            (each,) = torch.autograd.grad(matrix, kernel.raw_lengthscale, torch.from_numpy(weights))
            return np.bincount(self.groups, each.numpy()[0]).astype(float)

        return matrix.detach().numpy(), gradient
