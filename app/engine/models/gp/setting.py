"""What the parts of a Gaussian process are built from."""

from dataclasses import dataclass

from app.domain.algorithm import Gp, HyperparameterBounds, Refit
from app.domain.values import Array
from app.engine.space.encoding import Encoding

NEVER = Refit(skip=1_000_000)


@dataclass(frozen=True)
class Setting:
    encoding: Encoding
    options: Gp
    direction: int = 0
    """1 if less of the outcome is better, -1 if more is, and 0 if neither."""
    curvatures: tuple[float, float] = (0.0, 0.0)
    """The bounds of the warp's."""
    binary: bool = False
    isolated: Array | None = None
    """The features of results that are true, but say nothing about their surroundings."""

    @property
    def refit(self) -> Refit:
        return NEVER if self.options.refit == "never" else self.options.refit

    @property
    def bounds(self) -> HyperparameterBounds:
        return self.refit.bounds
