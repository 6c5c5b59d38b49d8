"""What the parts of a Gaussian process are built from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gpytorch import Module

from app.domain.algorithm import Gp, HyperparameterBounds, Refit
from app.domain.values import Array
from app.engine.space.encoding import Encoding

NEVER = Refit(skip=1_000_000)


@dataclass(frozen=True)
class Borrowed:
    """The features that hold what sources predict of this outcome."""

    means: list[int]
    weights: Array
    """Expected of each mean before there are results. They sum to 1."""
    stds: list[int]
    """Of the stand-ins, which are the last of the sources."""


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
    borrowed: Borrowed | None = None
    centred: tuple[int, ...] = ()
    """The features along which better results are expected in the middle than at the ends."""

    @property
    def refit(self) -> Refit:
        return NEVER if self.options.refit == "never" else self.options.refit

    @property
    def bounds(self) -> HyperparameterBounds:
        return self.refit.bounds


def add_terms(
    total: Module, table: Mapping[str, Callable[[Setting], Module | None]], setting: Setting
) -> list[Module]:
    """Those that apply, each registered under its name in the table."""
    terms = {name: term for name, make in table.items() if (term := make(setting)) is not None}
    for name, term in terms.items():
        total.add_module(name, term)
    return list(terms.values())
