"""Hyperparameters, and what is expected of them before there are results."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import torch
from gpytorch import Module
from gpytorch.priors import Prior
from torch import Tensor

Bounds = tuple[float, float]


class BoundedPrior(Prior):  # type: ignore[misc]
    """A normal density over a vector, cut off at bounds, and scaled to be 1 at its centre.

    Its covariance is diag(spread²) + shared², so with `shared` the entries vary together.
    """

    def __init__(
        self, centre: tuple[float, ...], spread: tuple[float, ...], bounds: Bounds, shared: float
    ) -> None:
        super().__init__(validate_args=False)
        self.centre, self.bounds = torch.tensor(centre, dtype=torch.float64), bounds
        covariance = np.diag(np.square(spread)) + shared**2
        self.spread = torch.from_numpy(np.sqrt(covariance.diagonal()))
        self.precision = torch.from_numpy(np.linalg.inv(covariance))

    def log_prob(self, x: Tensor) -> Tensor:
        return -self.squared_distance(x) / 2

    def squared_distance(self, x: Tensor) -> Tensor:
        offset = x - self.centre
        return offset @ self.precision @ offset


class HeavyTailedPrior(BoundedPrior):
    """Student's t with two degrees of freedom, which data can overrule."""

    def log_prob(self, x: Tensor) -> Tensor:
        return -1.5 * (self.squared_distance(x) / 2).log1p()


def add_hyperparameter(
    module: Module,
    name: str,
    centre: float | tuple[float, ...],
    spread: float | tuple[float, ...],
    bounds: Bounds,
    shared: float = 0.0,
    kind: Callable[..., BoundedPrior] = BoundedPrior,
) -> None:
    """Give the module a vector `name` that is fitted and saved. It starts at its prior's mode."""
    centres, spreads = (v if isinstance(v, tuple) else (v,) for v in (centre, spread))
    prior = _prior(f"{type(module).__name__}.{name}", kind, centres, spreads, bounds, shared)
    module.register_parameter(name, torch.nn.Parameter(prior.centre.clamp(*bounds), False))
    module.register_prior(f"{name}_prior", prior, name)


# Every job builds its modules anew, and a prior takes longer to build than to use. The name is in
# the key because GPyTorch counts a prior only once in a model.
@lru_cache(maxsize=256)
def _prior(
    name: str,
    kind: Callable[..., BoundedPrior],
    centre: tuple[float, ...],
    spread: tuple[float, ...],
    bounds: Bounds,
    shared: float,
) -> BoundedPrior:
    return kind(centre, spread, bounds, shared)


def log_variances(deviations: list[float]) -> Bounds:
    """From bounds on a standard deviation."""
    low, high = 2 * np.log(deviations)
    return float(low), float(high)
