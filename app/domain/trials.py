"""A trial, and what a caller may say about one."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from app.domain.values import (
    FIRST_FAULT,
    Label,
    Measurement,
    Metadata,
    Numbers,
    Point,
    TrialId,
    Value,
)

Status = Literal["queued", "pending", "completed", "failed", "abandoned"]
Source = Literal["initial", "model", "probe", "polish", "sobol", "queued", "fallback", "user"]
Side = Literal["below", "above"]
STATUSES: tuple[str, ...] = get_args(Status)
SOURCES: tuple[str, ...] = get_args(Source)


class Estimate(Value):
    """What the model expects of the true value, in the outcome's units and without noise."""

    mean: float
    std: float
    interval: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    """Holds the true value with 95 % probability. Null in trials from before it was computed."""


class Reason(Value):
    """Why the model chose a point."""

    kind: Literal["explore", "exploit"]
    """Whether it is chosen for its uncertainty, or is expected to be about as good as the best."""
    chance_of_improvement: float
    """That it works, meets the constraints, and beats the best so far or extends the front."""
    chance_of_failure: float
    """That the trial fails, judged by those that did."""


Prediction = dict[str, Estimate]
Gradients = dict[str, dict[str, float]]


class Revision(Value):
    """What a trial held before it was changed."""

    changed_at: datetime
    status: Status
    parameters: Point
    outcomes: dict[str, float]
    censored: dict[str, Side] = Field(default_factory=dict)
    noise: dict[str, float]
    gradients: Gradients
    metadata: dict[str, Any]
    by: str | None = None
    """The key that had written these values."""


# Factories, because pydantic deep-copies a default of {} for each row of an import.
class Trial(Value):
    """One experiment."""

    id: int
    status: Status
    source: Source
    """Where the point came from. `fallback` is a valid point chosen because the model failed."""
    parameters: Point
    suggested: Point | None = None
    """The point as it was issued, if other values were run."""
    outcomes: dict[str, float] = Field(default_factory=dict)
    """A binary one is 1 or 0."""
    censored: dict[str, Side] = Field(default_factory=dict)
    """The outcomes whose true value lies below or above their number."""
    noise: dict[str, float] = Field(default_factory=dict)
    """Standard deviations given with the outcomes."""
    gradients: Gradients = Field(default_factory=dict)
    predicted: Prediction | None = None
    """What the model expected when it suggested this point."""
    reason: Reason | None = None
    """Why the model chose it."""
    worker: str | None = None
    batch: int | None = None
    """The same for the trials of one suggest, counted from 1. Null if it was not issued."""
    well: str | None = None
    """Its place, such as `B7`, if the suggest named a `plate`."""
    by: str | None = None
    """The name of the key that last queued, asked for, reported or corrected it."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    history: list[Revision] = Field(default_factory=list)
    created_at: datetime
    issued_at: datetime | None = None
    expires_at: datetime | None = None
    completed_at: datetime | None = None
    """When its first outcome, or word of its failure, arrived."""


class Expected(Value):
    """Values that a trial held when it was read. A null says that it had none."""

    status: Status | None = None
    parameters: Point = Field(default_factory=dict)
    outcomes: Numbers = Field(default_factory=dict)
    censored: Annotated[dict[str, Side | None], FIRST_FAULT] = Field(default_factory=dict)
    noise: Numbers = Field(default_factory=dict)
    metadata: Metadata = Field(default_factory=dict)


class Report(Value):
    parameters: Point = Field(default_factory=dict)
    """The values really run, where they differ from the trial's."""
    outcomes: Annotated[dict[str, Measurement | None], FIRST_FAULT] = Field(default_factory=dict)
    """Numbers. A binary outcome takes true, false, 1 or 0."""
    censored: Annotated[dict[str, Side | None], FIRST_FAULT] = Field(default_factory=dict)
    """For an outcome whose number is only a bound, the side on which the true value lies."""
    noise: Annotated[dict[str, Annotated[float, Field(ge=0)] | None], FIRST_FAULT] = Field(
        default_factory=dict
    )
    """The standard deviation of each outcome's measurement, where it is known."""
    gradients: Annotated[dict[str, Numbers], FIRST_FAULT] = Field(default_factory=dict)
    """For each outcome, its derivative by any of the numeric parameters, in your units."""
    status: Literal["completed", "failed", "abandoned"] | None = None
    """`failed`: the recipe does not work. `abandoned`: not run or spoiled, and teaches nothing."""
    metadata: Metadata = Field(default_factory=dict)
    """Anything to keep with the trial."""
    expected: Expected | None = None
    """If the trial no longer holds these, the answer is 409 `result-conflict`."""


class Observation(Report):
    """A result. Outcomes that are missing or null may arrive later."""

    trial: TrialId | None = None
    """Leave out, and give all `parameters`, to record an experiment of your own or a replicate."""
    worker: Label | None = None
    """Who ran it, if the trial has no worker yet."""

    @model_validator(mode="after")
    def _check_content(self) -> Self:
        if self.trial is None and not self.parameters:
            raise ValueError('give "trial", or the "parameters" of an experiment of your own')
        if self.trial is None and self.expected:
            raise ValueError('"expected" needs a "trial" to be compared with')
        if not (
            self.parameters
            or self.outcomes
            or self.censored
            or self.noise
            or self.gradients
            or self.status
            or self.metadata
        ):
            raise ValueError('give "outcomes", or a "status" of failed or abandoned')
        return self


class Correction(Report):
    """New values for a trial. A null removes an outcome, its side or noise, or a derivative."""
