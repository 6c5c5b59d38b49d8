"""The transform from an outcome's own units to a scale on which a Gaussian model fits."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.values import Array

LARGEST = float(np.finfo(float).max)


@dataclass(frozen=True)
class Warp:
    """An increasing map, unchanged by scaling or shifting the data.

    With u running from 0 to 1 over the data and b = `bend`, it standardises

        g(u) = log(1 + (e^b - 1) u) / b,

    which is u itself at b = 0, a logarithm that spreads low values for b > 0, and its mirror image
    for b < 0. Past the data it continues in a straight line, so it can be inverted everywhere.
    """

    low: float
    half_range: float
    bend: float = 0.0
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, values: Array, bend: float = 0.0) -> "Warp":
        low, high = float(values.min()), float(values.max())
        # Halves, because the range itself may overflow. Equal values can only hint at a scale.
        half_range = (high / 2 - low / 2) or abs(low) / 2 or 0.5
        warp = cls(low, half_range, bend if abs(bend) > 1e-9 else 0.0)
        bent = warp(values)
        return replace(warp, centre=float(bent.mean()), spread=float(bent.std()) or 1.0)

    def __call__(self, values: Array) -> Array:
        unit = self._unit(values)
        if self.bend:
            inner = unit.clip(0, 1)
            curve = np.log1p(np.expm1(self.bend) * inner) / self.bend
            unit = curve + (unit - inner) * self._gain(inner)
        return (unit - self.centre) / self.spread

    def inverse(self, latent: Array) -> Array:
        unit = latent * self.spread + self.centre
        if self.bend:
            inner = unit.clip(0, 1)
            curve = np.expm1(self.bend * inner) / np.expm1(self.bend)
            unit = curve + (unit - inner) / self._gain(curve)
        return (2 * (self.low / 2 + unit * self.half_range)).clip(-LARGEST, LARGEST)

    def stretch(self, values: Array) -> Array:
        """The derivative at these values, with respect to the unit scale."""
        return self._gain(self._unit(values).clip(0, 1)) / self.spread

    def width(self, values: Array, widths: Array) -> Array:
        """Small differences at these values, such as their noise, in latent units."""
        return self.stretch(values) * (widths / 2 / self.half_range).clip(-1e4, 1e4)

    def _unit(self, values: Array) -> Array:
        return ((values / 2 - self.low / 2) / self.half_range).clip(-1e12, 1e12)

    def _gain(self, unit: Array) -> Array:
        if not self.bend:
            return np.ones_like(unit)
        return np.expm1(self.bend) / self.bend / (1 + np.expm1(self.bend) * unit)
