"""What a model has learned about an outcome."""

from app.domain.values import Value


class HeldOut(Value):
    """A result, and what the model predicts for it from all the others."""

    trial: int
    measured: float
    mean: float
    std: float
    """Includes measurement noise, since it is compared with a measurement."""


class LeaveOneOut(Value):
    r2: float | None
    """1 is perfect, and 0 no better than the average. Null while all results are equal."""
    rmse: float
    points: list[HeldOut]
    """In a large study, a few hundred of the results."""


class Insight(Value):
    results: int
    doubted: list[int]
    """The trials that the model leaves out, because the other results contradict them."""
    importance: dict[str, float]
    """Each parameter's share of the predicted variation, interactions included. They sum to 1."""
    noise: float
    """The standard deviation of a measurement near the median result."""
    fit: LeaveOneOut
