"""What every surrogate takes and gives."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from app.domain.values import Array, Indices
from app.engine.surrogates.warp import Warp

LANDMARKS = 256


@dataclass(frozen=True)
class Data:
    """The results of one outcome."""

    features: Array  # (n, width)
    values: Array
    noise: Array
    """Standard deviations in the outcome's units, or NaN where they are to be learned."""
    repeats: Array
    """How many results each value is the mean of."""
    landmarks: Array
    """Quantiles of all the results, so that every subset of them is warped alike."""

    @classmethod
    def of(cls, features: Array, values: Array, noise: Array) -> Self:
        """Leaves out the rows that have no value."""
        known = ~np.isnan(values)
        ordered = np.sort(values[known])
        places = np.linspace(0, len(ordered) - 1, min(len(ordered), LANDMARKS)).round().astype(int)
        return cls(
            features[known], values[known], noise[known], np.ones(len(ordered)), ordered[places]
        )

    def __len__(self) -> int:
        return len(self.values)

    def subset(self, chosen: Indices) -> "Data":
        fields = (self.features, self.values, self.noise, self.repeats)
        features, values, noise, repeats = (field[chosen] for field in fields)
        return Data(features, values, noise, repeats, self.landmarks)


class Posterior(Protocol):
    @property
    def warp(self) -> Warp: ...

    def predict(self, features: Array) -> tuple[Array, Array]:
        """The latent mean and standard deviation of the true value."""

    def believing(self, features: Array) -> Self:
        """The posterior after these points have turned out just as predicted."""
