"""How results come about, given the latent function."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from gpytorch import Module
from torch import Tensor

from app.engine.models.data import Data
from app.engine.models.gp.priors import add_hyperparameter, log_variances
from app.engine.models.gp.setting import Setting
from app.engine.models.warp import Link, Probit, Warp

# Log variances in latent units, and their standard deviations: wide, since results may be exact or
# all noise. Stated noise is believed, unless the results plainly scatter more.
LOG_NOISE, LOG_NOISE_SPREAD = -5.5, 4.5
NOISE_BOUNDS = [3e-4, 2.0]
LOG_EXCESS_NOISE, LOG_EXCESS_NOISE_SPREAD = -18.0, 3.0
LOG_GRADIENT_NOISE, LOG_GRADIENT_NOISE_SPREAD = -7.0, 4.0
GRADIENT_NOISE_BOUNDS = [3e-3, 100.0]
# The least noise variance of a derivative, which covers the rounding in its difference.
GRADIENT_NOISE_FLOOR = 1e-5
# The warp is expected to magnify the good end, where small differences matter. Tuned.
CURVATURE, CURVATURE_SPREAD = 1.2, 1.3


@dataclass(frozen=True)
class Observed:
    """Data on the unit scale, which no hyperparameter changes. Stated noise is a variance."""

    data: Data
    quantiles: Tensor
    units: Tensor
    stated: Tensor
    learned_share: Tensor
    exact: Tensor

    @classmethod
    def of(cls, data: Data) -> Self:
        scale = data.summary.scale
        arrays = (
            scale(data.summary.quantiles),
            scale(data.values).clip(0, 1),
            np.nan_to_num(scale.width(data.noise)) ** 2,
            data.learned_share,
            1.0 * (data.censoring == 0),
        )
        return cls(data, *map(torch.from_numpy, arrays))


class Targets(NamedTuple):
    """The values, and then the derivatives, in latent units."""

    link: Link
    latent: Tensor
    noise: Tensor  # variances
    log_jacobian: Tensor
    """Σ log dz/du over the exact ones, which makes different warps comparable."""


class WarpedGaussianLikelihood(Module):  # type: ignore[misc]
    """warp(y) = f(x) + normal noise, which is learned or stated."""

    log_noise: Tensor
    log_gradient_noise: Tensor
    curvature: Tensor

    def __init__(self, setting: Setting, data: Data) -> None:
        super().__init__()
        if data.summary.all_stated:
            prior = LOG_EXCESS_NOISE, LOG_EXCESS_NOISE_SPREAD
            bounds = LOG_EXCESS_NOISE, log_variances(NOISE_BOUNDS)[1]
        else:
            prior = LOG_NOISE, LOG_NOISE_SPREAD
            bounds = log_variances(setting.bounds.noise or NOISE_BOUNDS)
        add_hyperparameter(self, "log_noise", *prior, bounds)
        tilt = setting.direction * CURVATURE
        add_hyperparameter(self, "curvature", tilt, CURVATURE_SPREAD, setting.curvatures)
        if data.derivative_count:
            prior = LOG_GRADIENT_NOISE, LOG_GRADIENT_NOISE_SPREAD
            bounds = log_variances(GRADIENT_NOISE_BOUNDS)
            add_hyperparameter(self, "log_gradient_noise", *prior, bounds)

    def forward(self, observed: Observed) -> Targets:
        data = observed.data
        warp = Warp.of(data.summary.scale, observed.quantiles, self.curvature[0])
        latent, gain = warp.latent(observed.units), warp.gain(observed.units)
        noise = gain.square() * observed.stated + self.log_noise.exp() * observed.learned_share
        log_jacobian = gain.log() @ observed.exact
        if not data.derivative_count:
            return Targets(warp, latent, noise, log_jacobian)

        # By the chain rule, a derivative and its noise are stretched as the value is.
        gain = gain[data.derivatives[0]]
        slopes, given = (
            torch.from_numpy(warp.scale.width(each[data.derivatives]))
            for each in (data.gradients, data.gradient_noise)
        )
        stated = (gain * given.nan_to_num()).square() + GRADIENT_NOISE_FLOOR
        return Targets(
            warp,
            torch.cat([latent, gain * slopes]),
            torch.cat([noise, torch.where(given.isnan(), self.log_gradient_noise.exp(), stated)]),
            log_jacobian + gain.log().sum(),
        )


class ProbitLikelihood(Module):  # type: ignore[misc]
    """A pass has probability Φ(f(x)): f plus standard normal noise is censored above 0."""

    def forward(self, observed: Observed) -> Targets:
        zeros = torch.zeros_like(observed.units)
        return Targets(Probit(), zeros, zeros + 1, zeros.sum())
