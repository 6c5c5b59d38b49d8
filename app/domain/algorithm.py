"""The options of a study's `algorithm`."""

from typing import Annotated, Literal

from pydantic import Field

from app.domain.values import WHOLE, Value


class Initial(Value):
    """The trials that come before the model."""

    count: Annotated[int, Field(ge=1, le=100_000), WHOLE] = 5
    """Results that exist already count towards it."""


class Bayes(Value):
    """Bayesian optimisation on a Gaussian process."""

    type: Literal["bayes"] = "bayes"
    initial: Initial = Initial()


Algorithm = Bayes
