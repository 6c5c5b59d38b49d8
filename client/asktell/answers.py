"""The service's answers as typed values, with the names that they have in JSON."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints

from asktell.tables import Table, trial_rows

if TYPE_CHECKING:
    from pandas import DataFrame

Point = dict[str, Any]
"""A value for each parameter: a float, int, str or bool, as the study defines it, and None
where its `active_if` does not hold."""
Status = Literal["queued", "pending", "completed", "failed", "abandoned"]
Side = Literal["below", "above"]


@dataclass(frozen=True, kw_only=True)
class Answer:
    raw: dict[str, Any] = field(repr=False, compare=False)
    """The JSON as it came, with any fields that this version of the client does not know."""


@dataclass(frozen=True)
class Estimate(Answer):
    """What the model expects of the true value, in the outcome's units and without noise."""

    mean: float
    std: float
    interval: list[float] | None = None
    """`[low, high]`, which holds the true value with 95 % probability."""


@dataclass(frozen=True)
class Reason(Answer):
    """Why the model chose a point."""

    kind: Literal["explore", "exploit"]
    chance_of_improvement: float
    chance_of_failure: float


@dataclass(frozen=True)
class Trial(Answer):
    """One experiment."""

    id: int
    status: Status
    parameters: Point
    outcomes: dict[str, float]
    source: str = field(repr=False)
    suggested: Point | None = field(repr=False)
    """The point as it was issued, if other values were run."""
    noise: dict[str, float] = field(repr=False)
    gradients: dict[str, dict[str, float]] = field(repr=False)
    predicted: dict[str, Estimate] | None = field(repr=False)
    worker: str | None = field(repr=False)
    metadata: dict[str, Any] = field(repr=False)
    history: list[dict[str, Any]] = field(repr=False)
    """What the trial held before each correction."""
    created_at: datetime = field(repr=False)
    issued_at: datetime | None = field(repr=False)
    expires_at: datetime | None = field(repr=False)
    completed_at: datetime | None = field(repr=False)
    censored: dict[str, Side] = field(default_factory=dict)
    """The outcomes whose true value lies below or above their number."""
    reason: Reason | None = field(default=None, repr=False)
    batch: int | None = field(default=None, repr=False)
    """The number shared by the trials that were issued together."""
    well: str | None = field(default=None, repr=False)
    by: str | None = field(default=None, repr=False)
    """The name of the key that wrote it."""


class TrialPoint(Point):
    """The dict of parameters that an experiment is given. Its `trial` has the well and labels."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial.parameters)
        self.trial = trial


@dataclass(frozen=True)
class Trials(Answer):
    """Loop over it, index it or unpack it like a list."""

    trials: list[Trial]

    def __iter__(self) -> Iterator[Trial]:
        return iter(self.trials)

    def __len__(self) -> int:
        return len(self.trials)

    def __getitem__(self, index: int) -> Trial:
        return self.trials[index]

    def to_frame(self) -> DataFrame:
        """A row for each trial. With results filled in, `Study.import_frame` takes it back."""
        return Table(self, trial_rows).to_frame()

    def _repr_html_(self) -> str:
        return Table(self, trial_rows)._repr_html_()


@dataclass(frozen=True)
class Changed(Trials):
    warnings: list[str]


@dataclass(frozen=True)
class Advice(Answer):
    """A reason to stop. The study goes on if asked."""

    reason: str
    detail: str


@dataclass(frozen=True)
class Suggestion(Changed):
    stop: Advice | None


@dataclass(frozen=True)
class Best(Trials):
    """The best feasible trial, or the Pareto set."""

    closest: Trial | None
    """If there is none, the completed trial nearest to feasible."""


@dataclass(frozen=True)
class TrialPage(Trials):
    next: int | None


@dataclass(frozen=True)
class Recommendation(Answer):
    parameters: Point
    predicted: dict[str, Estimate]


@dataclass(frozen=True)
class HeldOut(Answer):
    """A result, and what the model predicts for it from all the others."""

    trial: int
    measured: float
    mean: float
    std: float


@dataclass(frozen=True)
class Fit(Answer):
    r2: float | None
    rmse: float
    points: list[HeldOut] = field(repr=False)


@dataclass(frozen=True)
class Insight(Answer):
    results: int
    doubted: list[int]
    importance: dict[str, float]
    noise: float
    fit: Fit
    levels: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    """For each category and bool, by how much each value moves the outcome from their average."""
    headroom: Estimate | None = None
    """For a goal: how much better than the recommendation the optimum may still be."""


@dataclass(frozen=True)
class SourceInsight(Answer):
    results: int
    trust: float | None
    """From 1 for a study that agrees with this one, through 0, to -1 for an opposite one."""


@dataclass(frozen=True)
class Caller(Answer):
    """What a key allows."""

    name: str | None
    role: Literal["read", "run", "manage"]
    studies: str | None
    """Patterns for the names of the studies that it sees, divided by commas. None for all."""


@dataclass(frozen=True)
class StudyInfo(Answer):
    """A study's definition, and where it stands."""

    name: str
    parameters: list[dict[str, Any]]
    outcomes: list[dict[str, Any]]
    constraints: list[str]
    algorithm: dict[str, Any]
    stop: dict[str, Any]
    expire_after: float | None
    seed: int
    candidate_count: int | None
    counts: dict[Status, int]
    convergence: Advice | None
    trust_region: dict[str, Any] | None
    created_at: datetime
    warnings: list[str]
    learn_from: list[str] = field(default_factory=list)
    cost: str | None = None
    spent_cost: float | None = None
    safe: dict[str, Any] | None = None
    candidate_labels: list[str] = field(default_factory=list)
    title: str | None = None
    description: str | None = None
    tags: list[str] = field(default_factory=list)
    effects: dict[str, Any] | None = None
    """Only from `Study.preview`."""


@dataclass(frozen=True)
class Slice(Answer):
    """Predictions along one or two parameters, with the others held."""

    along: list[str]
    values: list[list[Any]]
    predictions: list[dict[str, Estimate]]
    """For each combination of the values. The last parameter varies fastest."""
    allowed: list[bool]


@dataclass(frozen=True)
class Drawing(Answer):
    """A skeletal formula as SVG paths: `lines` to stroke and `shapes` to fill."""

    width: float
    height: float
    lines: str
    shapes: str


@dataclass(frozen=True)
class Progress(Answer):
    """Columns for a plot. `ids`, `statuses`, `feasible` and each goal have one entry a trial."""

    ids: list[int]
    statuses: list[Status]
    feasible: list[bool]
    goals: dict[str, list[float | None]]
    best: list[int]
    improvements: list[int]
    """With one goal, the ids of the feasible trials that beat all before them."""
    spent: int
    """How much of `stop.max_trials` is used."""
    batches: list[int | None] = field(default_factory=list)
    censored: dict[str, list[Side | None]] = field(default_factory=dict)
    """For each goal that is only a bound in any trial."""
    obstacles: list[dict[str, Any]] = field(default_factory=list)
    """Why trials are not feasible, or are not to be run: a `kind`, its `subject` and `ids`."""


@dataclass(frozen=True)
class Outline(Answer):
    sheets: list[str]
    headers: list[str]


@dataclass(frozen=True)
class Proposal(Answer):
    """A study guessed from a file."""

    definition: dict[str, Any]
    columns: list[dict[str, Any]]
    rows: int
    sheet: str | None
    sheets: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class MissingValue(Answer):
    row: int
    column: str
    cell: str


@dataclass(frozen=True)
class RowRead(Answer):
    """A row's values as they were read."""

    row: int
    action: Literal["imported", "completed", "skipped"]
    status: Status
    parameters: Point
    outcomes: dict[str, float]
    censored: dict[str, Side] = field(default_factory=dict)


@dataclass(frozen=True)
class ImportReport(Answer):
    imported: int
    completed: int
    skipped: int
    dry_run: bool
    sheet: str | None
    columns: dict[str, str]
    ignored_columns: list[str]
    metadata_columns: list[str]
    """The ignored columns that are kept in each trial's metadata."""
    preview: list[RowRead] = field(repr=False)
    """The first 50 rows and the last 50."""
    missing_values: list[MissingValue]
    """The first hundred of `missing_count`."""
    missing_count: int
    warnings: list[str]


def read[T](kind: type[T], data: Any) -> T:
    return _reader(kind)(data)  # type: ignore[arg-type]


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """Worked out once for each type, since a listing may hold 100,000 trials."""
    origin, inner = get_origin(kind), [_reader(part) for part in get_args(kind)]
    if origin is UnionType:
        return lambda data: None if data is None else inner[0](data)
    if origin is list:
        return lambda data: [inner[0](item) for item in data]
    if origin is dict:
        return lambda data: {name: inner[1](item) for name, item in data.items()}
    if Answer in getattr(kind, "__mro__", ()):
        fields = {n: _reader(hint) for n, hint in get_type_hints(kind).items() if n != "raw"}
        # A field with a default is one that the answers of an older service lack.
        return lambda data: kind(
            raw=data, **{n: get(data[n]) for n, get in fields.items() if n in data}
        )
    return datetime.fromisoformat if kind is datetime else lambda data: data
