"""What goes into the engine and what comes out."""

import pickle
from dataclasses import dataclass, field
from typing import Any

from app.domain.insights import Drawing, Insights
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.trials import Prediction, Reason, Source
from app.domain.values import Array, Point

# Plain JSON, stored with the study. The engine starts afresh on a version that it does not know.
State = dict[str, Any]


@dataclass(frozen=True)
class Earlier:
    """A study to learn from. It travels packed, since a worker mostly has its model already."""

    name: str
    version: str
    """Changes with its trials, and with its definition or the learner's."""
    packed: bytes

    @staticmethod
    def pack(study: Study, table: Table) -> bytes:
        return pickle.dumps((study, table))

    def contents(self) -> tuple[Study, Table]:
        return pickle.loads(self.packed)


@dataclass(frozen=True)
class Snapshot:
    study: Study
    candidates: Array | None
    table: Table
    state: State
    turn: int
    """How many suggests have landed. With the seed, it fixes every random number."""
    sources: list[Earlier] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """About sources that are gone."""


@dataclass(frozen=True)
class Scope:
    """Where one call may look."""

    fixed: dict[str, float]
    constraints: list[Constraint]
    """The study's and the call's."""
    picks_fidelity: bool = False
    """The fidelity is fixed at its target for the search, but a point may get a cheaper one."""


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


class Job[Answer]:
    pass


@dataclass(frozen=True)
class Suggest(Job[Proposal]):
    snapshot: Snapshot
    scope: Scope
    count: int
    shared: dict[str, int] = field(default_factory=dict)
    """The most values that each of these parameters may take."""
    line: int = 1
    """Each such value is to fill whole rows or columns of so many wells."""
    ahead: list[Array] = field(default_factory=list)
    """The queued rows with which the batch begins. `count` is without them."""
    position: list[Point] = field(default_factory=list)
    """Under `max_move`: the points at which the worker's rig may be."""
    explore: float = 1.0
    deadline: float | None = None
    """In seconds since the epoch."""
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
class Vet(Job[list[int]]):
    """Which of these issued trials are no longer safe enough to run."""

    snapshot: Snapshot
    ids: list[int]


@dataclass(frozen=True)
class Explain(Job[Insights]):
    snapshot: Snapshot


@dataclass(frozen=True)
class Draw(Job[list[Drawing]]):
    structures: list[str]
    """As SMILES."""


@dataclass(frozen=True)
class Check(Job[None]):
    """Refuses a study with no feasible point, an unreadable structure, or a cost of nothing."""

    study: Study
    candidates: Array | None
