"""What is expected of a Gaussian process's hyperparameters before there are results."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.domain.algorithm import HyperparameterBounds
from app.domain.values import Array
from app.engine.space import Space

AMPLITUDE, NOISE = -4, -3  # their places in the vector


@dataclass(frozen=True)
class Prior:
    """Independent distributions, cut off at bounds, over a `Hyperparameters` vector."""

    centre: Array
    spread: Array
    low: Array
    high: Array

    @classmethod
    def of(
        cls,
        space: Space,
        bends: tuple[float, float],
        bounds: HyperparameterBounds,
        all_stated: bool,
    ) -> "Prior":
        # Distances between random points grow as the root of the dimension, so lengthscales do.
        size = np.sqrt(len(space.axes))
        described = np.bincount(space.owners)[space.owners] - 1
        lengthscales = [
            {
                "position": 0.22 * size,
                "level": 0.4 * size,
                "label": 1.1 * size,
                "described label": 1.8 * size,
                "descriptor": 0.5 * size * np.sqrt(descriptors),
            }[kind]
            for kind, descriptors in zip(space.kinds, described, strict=True)
        ]
        lengths = np.log(bounds.lengthscale or [0.005, 1e3])
        entries = [(np.log(each), 1.0, *lengths) for each in lengthscales]
        entries += [
            (0.6, 1.0, *2 * np.log(bounds.amplitude or [0.1, 30])),
            # Stated noise is believed, unless the results plainly contradict it.
            (-18.0, 3.0, -18.0, 2.0)
            if all_stated
            else (-6.0, 4.5, *2 * np.log(bounds.noise or [3e-4, 2])),
            (-7.0, 4.0, *2 * np.log([3e-3, 100])),  # the noise of derivatives
            (0.0, 2.5, *bends),
        ]
        return cls(*np.array(entries).T)

    def penalty(self, standard: Array) -> tuple[float, Array]:
        """Minus the log density of (vector - centre) / spread, and its gradient.

        All are normal but the amplitude, a Student t, so that data can show that it is all noise.
        """
        terms, gradient, amplitude = standard**2 / 2, standard.copy(), standard[AMPLITUDE]
        terms[AMPLITUDE] = 1.5 * np.log1p(amplitude**2 / 2)
        gradient[AMPLITUDE] = 3 * amplitude / (2 + amplitude**2)
        return float(terms.sum()), gradient

    @cached_property
    def noisy(self) -> Array:
        """A start from which a fit can find noise that short lengthscales would explain away."""
        return np.where(np.arange(-len(self.centre), 0) == NOISE, -1.0, self.centre)

    @property
    def mode(self) -> Array:
        return self.centre.clip(self.low, self.high)
