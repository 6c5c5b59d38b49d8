"""Links: increasing maps from an outcome's own units to the latent scale that is modelled."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import torch
from scipy.special import ndtr, ndtri
from torch import Tensor

from app.domain.values import Array

LARGEST = float(np.finfo(float).max)
# A gap between neighbouring results is narrowed to so many times the spread of the results beside
# it. Wider, it would leave the model no resolution for them, and a stand-in value such as 1e6 would
# matter by its size. Values that pile up beyond the gap are known to be no measurements.
WIDEST_GAP = 10.0
WIDEST_GAP_TO_A_PILE = 0.5


class Link(Protocol):
    def __call__(self, values: Array) -> Array: ...

    def inverse(self, latent: Array) -> Array: ...

    def width(self, values: Array, widths: Array) -> Array:
        """Small differences at these values, such as their noise, in latent units."""


@dataclass(frozen=True)
class UnitScale:
    """Maps the results onto 0..1, linearly but for one huge gap, and carries on past them.

    Values are halved throughout, because their range may overflow.
    """

    knots: Array  # halved values
    units: Array
    half_range: float
    """Half the change in value that moves the unit by 1, outside the gap."""

    @classmethod
    def of(cls, values: Array, piled: Array | None = None) -> Self:
        """`piled` are the values at which results pile up."""
        distinct = np.unique(values / 2)
        if len(distinct) == 1:  # equal values can only hint at a scale
            half_range = abs(distinct[0]) or 0.5
            return cls(distinct, np.zeros(1), half_range)
        below = int(np.diff(distinct).argmax()) + 1
        knots = distinct[[0, below - 1, below, -1]]
        steps = np.diff(knots)
        ordinary, other = sorted((distinct[:below], distinct[below:]), key=np.ptp, reverse=True)
        if len(ordinary) >= 3:
            pile = piled is not None and np.isin(other, piled / 2).all()
            widest = WIDEST_GAP_TO_A_PILE if pile else WIDEST_GAP
            steps[1] = min(steps[1], widest * np.ptp(ordinary))
        return cls(knots, np.append(0, steps.cumsum()) / steps.sum(), float(steps.sum()))

    def __call__(self, values: Array) -> Array:
        inner = (values / 2).clip(self.knots[0], self.knots[-1])
        beyond = ((values / 2 - inner) / self.half_range).clip(-1e12, 1e12)
        return _interpolated(inner, self.knots, self.units) + beyond

    def inverse(self, units: Array) -> Array:
        inner = units.clip(0, self.units[-1])
        halves = _interpolated(inner, self.units, self.knots) + (units - inner) * self.half_range
        return (2 * halves).clip(-LARGEST, LARGEST)

    def width(self, widths: Array) -> Array:
        return (widths / 2 / self.half_range).clip(-1e4, 1e4)

    @property
    def narrowing(self) -> float:
        """The share of its true width that the gap keeps."""
        if len(self.knots) == 1:
            return 1.0
        return float(np.diff(self.units)[1] * self.half_range / np.diff(self.knots)[1])


def _interpolated(x: Array, knots: Array, targets: Array) -> Array:
    """As `np.interp`, whose slopes overflow on extreme scales."""
    if len(knots) == 1:
        return targets[0] + 0 * x
    left = (x > knots[1]).astype(int) + (x > knots[2])
    share = (x - knots[left]) / np.maximum(np.diff(knots), 5e-324)[left]
    return targets[left] + share * np.diff(targets)[left]


@dataclass(frozen=True)
class Warp:
    """A link that scaling or shifting the data does not change.

    With u running from 0 to 1 over the data and b the `curvature`, it standardises

        g(u) = log(1 + (e^b - 1) u) / b,

    which is u itself as b → 0, a logarithm that spreads low values for b > 0, and its mirror image
    for b < 0. Past the data it continues in a straight line, so it can be inverted everywhere.
    It is written in torch so that a fit can learn b (Snelson et al., 2004).
    """

    scale: UnitScale
    curvature: Tensor
    centre: Tensor
    spread: Tensor

    @classmethod
    def of(cls, scale: UnitScale, units: Tensor, curvature: Tensor) -> Self:
        """Standardised over these `units`."""
        curvature = curvature + 1e-5 * (abs(curvature.item()) < 5e-6)  # g is 0/0 at b = 0
        spread, centre = torch.std_mean(_curve(units, curvature), correction=0)
        return cls(scale, curvature, centre, spread if spread > 0 else torch.ones_like(spread))

    @classmethod
    def most_normal(cls, scale: UnitScale, values: Array, limits: tuple[float, float]) -> Self:
        """For where no Gaussian process learns the curvature: as Box and Cox (1964) chose it."""
        units = torch.from_numpy(scale(values))
        warps = [cls.of(scale, units, b) for b in torch.linspace(*limits, 11).double()]
        return max(warps, key=lambda w: float(w.gain(units).log().sum() - w.curvature**2 / 8))

    def latent(self, units: Tensor) -> Tensor:
        """Of units within 0..1."""
        return (_curve(units, self.curvature) - self.centre) / self.spread

    def gain(self, units: Tensor) -> Tensor:
        """The derivative of `latent`."""
        rise = self.curvature.expm1()
        return rise / (self.curvature * self.spread) / (1 + rise * units)

    def __call__(self, values: Array) -> Array:
        units = torch.as_tensor(self.scale(values))
        inner = units.clamp(0, 1)
        return (self.latent(inner) + (units - inner) * self.gain(inner)).numpy()

    def inverse(self, latent: Array) -> Array:
        curve = torch.as_tensor(latent) * self.spread + self.centre
        inner = curve.clamp(0, 1)
        units = (self.curvature * inner).expm1() / self.curvature.expm1()
        return self.scale.inverse(
            (units + (curve - inner) / self.spread / self.gain(units)).numpy()
        )

    def width(self, values: Array, widths: Array) -> Array:
        units = torch.as_tensor(self.scale(values)).clamp(0, 1)
        return self.gain(units).numpy() * self.scale.width(widths)


def _curve(units: Tensor, curvature: Tensor) -> Tensor:
    return (curvature.expm1() * units).log1p() / curvature


class Probit:
    """The link of a pass or fail: the outcome is the probability Φ(latent)."""

    def __call__(self, values: Array) -> Array:
        return ndtri(np.clip(values, 1e-9, 1 - 1e-9))

    def inverse(self, latent: Array) -> Array:
        return ndtr(latent)

    def width(self, values: Array, widths: Array) -> Array:
        return widths * np.sqrt(2 * np.pi) * np.exp(self(values) ** 2 / 2)
