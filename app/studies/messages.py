"""The requests and answers of the use cases."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from app.domain.about import About
from app.domain.definition import Constraints, Definition
from app.domain.plates import Plate, PlateName
from app.domain.trials import Prediction, Trial
from app.domain.values import FIRST_FAULT, WHOLE, Label, Metadata, Point, Value

MAX_BATCH = 384
MAX_OBSERVATIONS = 100_000
MAX_PREDICTIONS = 100_000
MAX_QUEUED = 10_000

Count = Annotated[int, Field(ge=1, le=MAX_BATCH), WHOLE]
Shared = Annotated[
    Annotated[list[str], FIRST_FAULT, Tag("list")]
    | Annotated[dict[str, Count], FIRST_FAULT, Tag("dict")],
    Discriminator(lambda given: "dict" if isinstance(given, dict) else "list"),
]


class RecommendRequest(Value):
    context: Point = {}
    """Every context parameter, and any other that is to stay fixed. It comes back as sent."""
    constraints: Constraints = []
    """More limits, for this call alone."""


class SuggestRequest(RecommendRequest):
    count: Count = 1
    shared: Shared = []
    """Parameters that take one value for the whole batch, or at most so many values each. The
    optimiser chooses them."""
    explore: Annotated[float, Field(ge=0, le=100)] = 1.0
    """For this call alone: 0 only exploits, and more than 1 is bolder."""
    seconds: Annotated[float, Field(gt=0, le=1e6)] | None = None
    """Answer within this time, with the best that was found by then."""
    worker: Label | None = None
    """A label for whoever runs the trials."""
    resume: bool = False
    """Return this worker's pending trials, and make new ones only if it has none. Those that this
    call's context or today's limits rule out are abandoned."""
    plate: PlateName | None = None
    """Rows by columns. Each trial gets a `well`, and without a `count` every well gets a trial."""

    @property
    def most_values(self) -> dict[str, int]:
        """For each shared parameter."""
        return self.shared if isinstance(self.shared, dict) else dict.fromkeys(self.shared, 1)

    @model_validator(mode="after")
    def _fit_plate(self) -> Self:
        if self.plate is None:
            return self
        wells = Plate.named(self.plate).size
        if self.count > wells:
            raise ValueError(f"{self.count} trials do not fit the {wells} wells of {self.plate}")
        if "count" not in self.model_fields_set:
            if wells > MAX_BATCH:
                raise ValueError(
                    f'{self.plate} has {wells} wells; give a "count" up to {MAX_BATCH}'
                )
            vars(self)["count"] = wells  # frozen only once it is validated
        return self

    @model_validator(mode="after")
    def _check_resume(self) -> Self:
        if self.resume and self.worker is None:
            raise ValueError('"resume" needs a "worker", to know whose trials to return')
        return self


class PredictRequest(Value):
    points: Annotated[list[Point], Field(min_length=1, max_length=MAX_PREDICTIONS), FIRST_FAULT]


class QueuedPoint(Value):
    """A point to be suggested next. Queue it several times for replicates."""

    parameters: Point
    """Context parameters may be left out, for the call that takes the point to give."""
    metadata: Metadata = {}


class Advice(Value):
    """A reason to stop. It is only advice: the study goes on if asked."""

    reason: Literal["converged"]
    detail: str


class Counts(Value):
    queued: int
    pending: int
    completed: int
    failed: int
    abandoned: int


class TrustRegionView(Value):
    """As of the last suggest."""

    restarts: int
    length: float


class StudyView(About, Definition):
    """A study's definition and where it stands."""

    candidate_count: int | None
    counts: Counts
    spent_cost: float | None
    """With a `cost`: that of the trials that were issued and not abandoned."""
    convergence: Advice | None
    trust_region: TrustRegionView | None
    created_at: datetime
    warnings: list[str]
    """Sources that are gone. Queued trials that are no longer valid and, in the answer to a change,
    pending ones and impossible results."""


class StudyList(Value):
    studies: list[StudyView]


class CandidateList(Value):
    candidates: list[Point]


class Changed(Value):
    trials: list[Trial]
    warnings: list[str]


class Corrected(Trial):
    """A trial after a correction."""

    warnings: list[str] = Field(default_factory=list, exclude_if=lambda warnings: not warnings)
    """Absent if there are none."""


class Suggestion(Changed):
    stop: Advice | None


class TrialPage(Value):
    trials: list[Trial]
    next: int | None
    """Pass it as `after` for the next page."""


class Best(Value):
    trials: list[Trial]
    """The best feasible trial, or the Pareto set."""
    closest: Trial | None
    """If there is none, the completed trial nearest to feasible."""


class RecommendedPoint(Value):
    parameters: Point
    predicted: Prediction


class Recommendation(Value):
    points: list[RecommendedPoint]
    warnings: list[str]


class Predictions(Value):
    predictions: list[Prediction]
    warnings: list[str]
