"""What a model has learned about an outcome."""

from app.domain.trials import Estimate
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
    """Each parameter's share of the predicted variation, interactions included. They sum to 1,
    or are all 0 while the model predicts nothing."""
    noise: float
    """The standard deviation of a measurement, as a root mean square over the results."""
    fit: LeaveOneOut
    levels: dict[str, dict[str, Estimate]]
    """For each category and bool, by how much each value moves the outcome from their average."""
    headroom: Estimate | None
    """For a goal: how much better than the recommendation the optimum may still be."""


class SourceInsight(Value):
    results: int
    trust: float | None
    """The correlation of its predictions with this study's: 1 if they rise and fall together, 0 if
    it is unrelated, and -1 if it is opposite. Null while this study has too few results to tell."""


class Insights(Value):
    outcomes: dict[str, Insight]
    """Each measured outcome that has a result."""
    sources: dict[str, SourceInsight] = {}
    """Each study of `learn_from` that has results."""
    warnings: list[str] = []


class Drawing(Value):
    """A molecule's skeletal formula, as two SVG paths in a box from the origin."""

    width: float
    height: float
    lines: str
    """To be stroked: the bonds."""
    shapes: str
    """To be filled: letters and wedges."""
