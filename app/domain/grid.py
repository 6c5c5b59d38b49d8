"""Evenly stepped values that are exactly the decimals a person would write."""

import math
from fractions import Fraction

import numpy as np

from app.domain.values import Array

# How far from a level, in steps, binary arithmetic on the caller's side may leave a value.
ROUNDING = 1e-9


class Grid:
    """low, low + step, ... up to high. Level 3 of 0, 0.1, ... is 0.3, not 0.30000000000000004."""

    def __init__(self, low: float, high: float, step: float) -> None:
        self.low, self.high, self.step = low, high, step
        first, last, stride = (Fraction(str(number)) for number in (low, high, step))
        self.size = math.floor((last - first) / stride + Fraction(ROUNDING)) + 1
        self._scale = math.lcm(first.denominator, stride.denominator)
        self._first, self._stride = int(first * self._scale), int(stride * self._scale)

    def value(self, level: Array) -> Array:
        # One division of exact integers rounds correctly. Past 2**53 they must be Python's.
        if max(self._scale, abs(self._first) + self.size * self._stride) < 2**53:
            values = (self._first + level * self._stride) / self._scale
        else:
            values = np.array([(self._first + int(k) * self._stride) / self._scale for k in level])
        return np.minimum(values, self.high)

    def level(self, value: Array) -> Array:
        """The fractional level of any value."""
        return (value - self.low) / self.step

    def nearest(self, value: Array) -> Array:
        return self.value(
            np.rint(self.level(np.clip(value, self.low, self.high))).clip(0, self.size - 1)
        )
