"""The distribution of one score at each of many points, on a scale where less is better."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtr

from app.domain.values import Array

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


def log_h(z: Array) -> Array:
    """log E[max(z - Z, 0)] for a standard normal Z, that is log(pdf(z) + z cdf(z)).

    At -|z| it is pdf(z) (1 - |z| sqrt(π/2) erfcx(|z|/√2)), whose bracket tends to 1/z² - 3/z⁴
    (Ament et al., 2023). The other side follows from h(z) = z + h(-z).
    """
    size = np.abs(z)
    bracket = 1 - size * np.sqrt(np.pi / 2) * erfcx(size / np.sqrt(2))
    if (far := size > 1e3).any():
        bracket[far] = (1 - 3 / size[far] ** 2) / size[far] ** 2
    result: Array = np.log(bracket) - size**2 / 2 - LOG_ROOT_TWO_PI
    if (above := z > 0).any():
        result[above] = np.log(z[above] + np.exp(result[above]))
    return result


def log_between(low: Array, high: Array) -> Array:
    """log P(low < Z < high) for a standard normal Z."""
    flip = low + high > 0  # the lower tail is the precise one
    upper, lower = log_ndtr(np.where(flip, -low, high)), log_ndtr(np.where(flip, -high, low))
    return upper + np.log(-np.expm1(np.minimum(lower - upper, -1e-15)))


@dataclass(frozen=True)
class Normal:
    """Levels have shape (levels,) or (points, 1), and results for them (points, levels)."""

    mean: Array
    std: Array
    least: float = -np.inf
    """The best that is possible. Scores beyond it count as this one."""

    @property
    def expected(self) -> Array:
        if self.least == -np.inf:
            return self.mean
        return self.least + self.std * np.exp(log_h((self.mean - self.least) / self.std))

    def scaled(self, factor: float) -> Self:
        """With so many times the standard deviation."""
        return replace(self, std=factor * self.std)

    def samples(self, normals: Array) -> Array:
        """Shape (points, normals)."""
        return np.maximum(self.mean[:, None] + self.std[:, None] * normals, self.least)

    def log_improvement(self, levels: Array) -> Array:
        """log E[max(level - score, 0)]. With a least score, that is EI(level) - EI(least)."""
        mean, std = self.mean[:, None], self.std[:, None]
        logs = log_h((self._open(levels) - mean) / std)
        if self.least > -np.inf:
            logs += np.log(-np.expm1(np.minimum(log_h((self.least - mean) / std) - logs, -1e-15)))
        return np.log(std) + logs

    def log_below(self, levels: Array) -> Array:
        """log P(score < level)."""
        return log_ndtr((self._open(levels) - self.mean[:, None]) / self.std[:, None])

    def _open(self, levels: Array) -> Array:
        """Once the best possible is reached, what is left to seek is to reach it again."""
        return np.maximum(levels, self.least + 1e-3)


@dataclass(frozen=True)
class FoldedNormal(Normal):
    """The absolute value of a normal quantity: how far an outcome lies from its target."""

    @property
    def expected(self) -> Array:
        z = self.mean / self.std
        density = np.exp(-(z**2) / 2 - LOG_ROOT_TWO_PI)
        return 2 * self.std * density + self.mean * (2 * ndtr(z) - 1)

    def samples(self, normals: Array) -> Array:
        return np.abs(super().samples(normals))

    def log_improvement(self, levels: Array) -> Array:
        # The improvement is a triangle over the target, which is a second difference of h.
        std = self.std[:, None]
        centre, reach = -np.abs(self.mean[:, None]) / std, np.maximum(levels, 1e-12) / std
        top = log_h(centre + reach)
        rest = np.exp(log_h(centre - reach) - top) - 2 * np.exp(log_h(centre) - top)
        narrow = 2 * np.log(reach) - centre**2 / 2 - LOG_ROOT_TWO_PI
        wide = top + np.log1p(np.maximum(rest, 1e-15 - 1))
        return np.log(std) + np.where(reach * (1 - centre) < 1e-3, narrow, wide)

    def log_below(self, levels: Array) -> Array:
        mean, std, reach = self.mean[:, None], self.std[:, None], np.maximum(levels, 1e-6)
        return log_between((-reach - mean) / std, (reach - mean) / std)
