"""What every surrogate gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.domain.values import Array
from app.engine.models.warp import Link

CERTAIN = 1e-6  # the latent standard deviation of what is not in doubt


class Surrogate(ABC):
    link: Link

    @abstractmethod
    def predict(self, features: Array) -> tuple[Array, Array]:
        """The latent mean and standard deviation of the true value."""

    def mean(self, features: Array) -> Array:
        return self.predict(features)[0]

    def draw(self, support: Array, rng: np.random.Generator) -> Surrogate:
        """One function that the data could have come from, in most detail near the support."""
        return self

    def believing(self, features: Array) -> Self:
        """The surrogate after these points have turned out just as predicted."""
        return self

    @property
    def noise_std(self) -> float:
        """Of a typical result, in latent units."""
        return 0.0


@dataclass(frozen=True)
class Draw(Surrogate):
    link: Link
    function: Callable[[Array], Array]

    def predict(self, features: Array) -> tuple[Array, Array]:
        return self.function(features), np.full(len(features), CERTAIN)
