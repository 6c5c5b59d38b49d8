"""What goes into the engine and what comes out."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from app.domain.insights import Insights
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.trials import Prediction, Reason, Source
from app.domain.values import Array, Point

# Plain JSON, stored with the study. The engine starts afresh on a version that it does not know.
State = dict[str, Any]
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Snapshot:
    study: Study
    candidates: Array | None
    table: Table
    state: State
    turn: int
    """How many suggests have landed. With the seed, it fixes every random number."""


@dataclass(frozen=True)
class Scope:
    """Where one call may look."""

    fixed: dict[str, float]
    constraints: list[Constraint]
    """The study's and the call's."""


@dataclass(frozen=True)
class Proposed:
    parameters: Point
    source: Source
    predicted: Prediction | None = None
    reason: Reason | None = None


@dataclass(frozen=True)
class Proposal:
    points: list[Proposed]
    state: State
    warnings: list[str] = field(default_factory=list)
    shortage: str | None = None
    """Why there are fewer points than were asked for."""


@dataclass(frozen=True)
class Forecast:
    predictions: list[Prediction]
    warnings: list[str]


class Job(Generic[Answer]):
    pass


@dataclass(frozen=True)
class Suggest(Job[Proposal]):
    snapshot: Snapshot
    scope: Scope
    count: int
    shared: list[str] = field(default_factory=list)
    fallback: bool = False
    """Do without the model, which has just failed."""


@dataclass(frozen=True)
class Recommend(Job[Proposal]):
    snapshot: Snapshot
    scope: Scope


@dataclass(frozen=True)
class Predict(Job[Forecast]):
    snapshot: Snapshot
    rows: Array


@dataclass(frozen=True)
class Explain(Job[Insights]):
    snapshot: Snapshot


@dataclass(frozen=True)
class CheckConstraints(Job[None]):
    """Raises `Infeasible` unless some point meets the study's known constraints."""

    study: Study
    candidates: Array | None
