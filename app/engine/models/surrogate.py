"""What every surrogate gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.domain.values import Array
from app.engine.models.warp import Warp

CERTAIN = 1e-6  # the latent standard deviation of what is not in doubt


class Belief(Protocol):
    @property
    def warp(self) -> Warp: ...

    def predict(self, features: Array) -> tuple[Array, Array]:
        """The latent mean and standard deviation of the true value."""


class Posterior(Belief, Protocol):
    def believing(self, features: Array) -> "Posterior":
        """The posterior after these points have turned out just as predicted."""

    def draw(self, rng: np.random.Generator) -> "Draw": ...


@dataclass(frozen=True)
class Draw:
    """One function that the data could have come from."""

    warp: Warp
    function: Callable[[Array], Array]

    def predict(self, features: Array) -> tuple[Array, Array]:
        return self.function(features), np.full(len(features), CERTAIN)

    def believing(self, features: Array) -> "Draw":
        return self

    def draw(self, rng: np.random.Generator) -> "Draw":
        return self
