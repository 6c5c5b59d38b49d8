"""What is expected of a Gaussian process's hyperparameters before there are results."""

from dataclasses import dataclass

import numpy as np

from app.domain.algorithm import HyperparameterBounds
from app.domain.values import Array
from app.engine.space.space import Space

AMPLITUDE, NOISE = -4, -3  # their places in the vector
# Log lengthscales vary together by this much, since a response tends to be smooth in all its
# parameters or in none. A few results can show that, long before they tell the parameters apart.
SHARED_SPREAD = 0.8


@dataclass(frozen=True)
class Prior:
    """A distribution, cut off at bounds, over a `Hyperparameters` vector."""

    centre: Array
    spread: Array
    low: Array
    high: Array
    precision: Array
    """Of (vector - centre) / spread."""

    @classmethod
    def of(
        cls,
        space: Space,
        bends: tuple[float, float],
        bounds: HyperparameterBounds,
        all_stated: bool,
    ) -> "Prior":
        # Distances between random points grow with the dimension, so lengthscales do. So does the
        # share of parameters that hardly matter, which sets an ordered one's own spread.
        size, scatter = len(space.axes) ** 0.4, min(0.3 * len(space.axes) ** 0.3, 1)
        described = np.bincount(space.owners)[space.owners] - 1
        lengthscales, own_spreads = np.transpose(
            [
                {
                    "position": (0.21, scatter),
                    "level": (0.75, scatter),
                    "label": (1.05, 0.7),
                    "described label": (1.8, 1),
                    "descriptor": (0.5 * np.sqrt(descriptors), 1),
                }[kind]
                for kind, descriptors in zip(space.kinds, described, strict=True)
            ]
        )
        lengths = np.log(bounds.lengthscale or [0.005, 1e3])
        entries = [(np.log(each * size), 1.0, *lengths) for each in lengthscales]
        entries += [
            # The response varies more over the whole space than among the results so far.
            (1.8, 1.2, *2 * np.log(bounds.amplitude or [0.1, 30])),
            # Stated noise is believed, unless the results plainly contradict it.
            (-18.0, 3.0, -18.0, 2.0)
            if all_stated
            else (-7.0, 4.5, *2 * np.log(bounds.noise or [3e-4, 2])),
            (-7.0, 4.0, *2 * np.log([3e-3, 100])),  # the noise of derivatives
            (0.0, 1.3, *bends),
        ]
        precision = np.eye(len(entries))
        precision[:AMPLITUDE, :AMPLITUDE] = np.linalg.inv(
            np.diag(own_spreads**2) + SHARED_SPREAD**2
        )
        centre, spread, low, high = np.transpose(entries)
        return cls(centre, spread, low, high, precision)

    def penalty(self, standard: Array) -> tuple[float, Array]:
        """Minus the log density of (vector - centre) / spread, and its gradient.

        All are normal but the amplitude, a Student t, so that data can show that it is all noise.
        """
        gradient, amplitude = self.precision @ standard, standard[AMPLITUDE]
        terms = standard * gradient / 2
        terms[AMPLITUDE] = 1.5 * np.log1p(amplitude**2 / 2)
        gradient[AMPLITUDE] = 3 * amplitude / (2 + amplitude**2)
        return float(terms.sum()), gradient

    @property
    def noisy(self) -> Array:
        """A start from which a fit can find noise that short lengthscales would explain away."""
        return np.where(np.arange(-len(self.centre), 0) == NOISE, -1.0, self.centre)

    @property
    def mode(self) -> Array:
        return self.centre.clip(self.low, self.high)
