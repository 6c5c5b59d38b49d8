"""A study as its owner writes it."""

from datetime import datetime, timedelta
from math import inf
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from app.domain.about import About, Description, Tags, Title
from app.domain.algorithm import Algorithm, Bayes
from app.domain.errors import invalid, shown
from app.domain.parameters import Bound, CategoricalParameter, Parameter
from app.domain.values import FEW_FIELDS, FIRST_FAULT, WHOLE, Label, Point, Value

MAX_PARAMETERS = 200
MAX_LABELS = 50_000
MAX_SOURCES = 100
MAX_OUTCOMES = 100
MAX_CONSTRAINTS = 200
MAX_CANDIDATES = 250_000
MAX_CANDIDATE_LABELS = 10  # at their longest, they still fit a trial's metadata

StudyName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_~-][A-Za-z0-9._~-]*$", max_length=128)]
Sources = Annotated[list[StudyName], Field(max_length=MAX_SOURCES)]
LabelNames = Annotated[list[Label], Field(max_length=MAX_CANDIDATE_LABELS)]
# Other threads can run only while validation calls back.
_Candidate = Annotated[Point, AfterValidator(lambda point: point)]
Points = Annotated[list[_Candidate], Field(min_length=1, max_length=MAX_CANDIDATES), FIRST_FAULT]
Constraints = Annotated[list[str], Field(max_length=MAX_CONSTRAINTS)]


class Outcome(Value):
    """Something measured, or computed from what is measured."""

    name: Label
    goal: Literal["minimize", "maximize", "target"] | None = None
    """Absent for an outcome that is only recorded or constrained."""
    target: Bound | None = None
    """The value to hit, when the goal is `target`."""
    type: Literal["number", "binary"] = "number"
    """`binary` is a pass or a fail, and is predicted as a probability."""
    low: Bound | None = None
    """The least value that is physically possible."""
    high: Bound | None = None
    """The greatest value that is physically possible."""
    formula: str | None = None
    """An expression over parameters and measured outcomes. Such an outcome is never posted."""
    tolerance: Annotated[Bound, Field(ge=0)] = 0.0
    """By how much, in its own units, this outcome may miss a constraint."""
    unit: Label | None = None
    renamed_from: Label | None = None
    """In a change to a study: the name under which trials hold its values."""

    @model_validator(mode="after")
    def _check_target(self) -> Self:
        if (self.goal == "target") != (self.target is not None):
            raise ValueError('"goal": "target" and a "target" value go together')
        return self

    @model_validator(mode="after")
    def _check_binary(self) -> Self:
        obstacles = {
            'has no "low" or "high"': self.limited,
            'is measured, and has no "formula"': self.formula is not None,
            'has no "target"; minimize or maximize it': self.target is not None,
            'has no "tolerance"': self.tolerance > 0,
        }
        for why in filter(obstacles.get, obstacles) if self.binary else ():
            raise ValueError(f"a binary outcome is a pass or a fail, so it {why}")
        return self

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        low, high = self.limits
        if low >= high:
            raise ValueError(f'"low" ({low:g}) must be below "high" ({high:g})')
        if self.target is not None and not low <= self.target <= high:
            raise ValueError(f'the "target" {self.target:g} must lie within {low:g} to {high:g}')
        return self

    def read(self, given: float | bool) -> float:
        """A result as it is stored, within the limits or not. Refuses one of the wrong kind."""
        if self.binary and given not in (0, 1):
            raise invalid(f"{shown(self.name)} takes true, false, 1 or 0, not {shown(given)}")
        if isinstance(given, bool) and not self.binary:
            advice = 'for a pass or a fail, give the outcome "type": "binary"'
            raise invalid(f"{shown(self.name)} takes a number, not {shown(given)}; {advice}")
        return float(given)

    @property
    def binary(self) -> bool:
        return self.type == "binary"

    @property
    def limited(self) -> bool:
        return self.low is not None or self.high is not None

    @property
    def limits(self) -> tuple[float, float]:
        return -inf if self.low is None else self.low, inf if self.high is None else self.high


class Stop(Value):
    """When to stop issuing trials, and when to advise stopping."""

    max_trials: Annotated[int, Field(ge=1, le=10**9), WHOLE] | None = None
    """Counts the trials that the service issued and that were not abandoned."""
    max_cost: Annotated[Bound, Field(gt=0)] | None = None
    """The most that those trials may cost together, in the units of `cost`."""
    ftol: Annotated[float, Field(ge=0, le=1)] = 1e-4
    """A gain below this share of the results' spread is no progress."""
    patience: Annotated[int, Field(ge=1, le=10**9), WHOLE] | None = None
    """Advise stopping after this many suggested results without progress. By default 20, plus 3
    for each parameter."""
    polish: Annotated[int, Field(ge=0, le=10**9), WHOLE] = 0
    """Spend this many of the last of `max_trials` close to the best result."""


class Safe(Value):
    """Limits that the search must not cross. This is statistics, and no interlock."""

    constraints: Annotated[Constraints, Field(min_length=1)]
    """Inequalities on measured outcomes."""
    confidence: Annotated[float, Field(ge=0.5, le=0.999999)] = 0.99
    """The least chance that a point which the service chooses meets them all."""


def _check_outcomes(outcomes: list[Outcome]) -> list[Outcome]:
    if not any(outcome.goal for outcome in outcomes):
        raise ValueError("at least one outcome needs a goal: minimize, maximize or target")
    if all(outcome.formula is not None for outcome in outcomes):
        raise ValueError("at least one outcome must be measured, and so have no formula")
    return outcomes


def _check_labels(parameters: list[Parameter]) -> list[Parameter]:
    labels = sum(len(p.values) for p in parameters if isinstance(p, CategoricalParameter))
    if labels > MAX_LABELS:
        raise ValueError(f"the categories have {labels} values in all, and may have {MAX_LABELS}")
    return parameters


Parameters = Annotated[
    list[Annotated[Parameter, FEW_FIELDS]],
    Field(min_length=1, max_length=MAX_PARAMETERS),
    AfterValidator(_check_labels),
]
Outcomes = Annotated[
    list[Annotated[Outcome, FEW_FIELDS]],
    Field(min_length=1, max_length=MAX_OUTCOMES),
    AfterValidator(_check_outcomes),
]
Seconds = Annotated[float, Field(gt=0, le=1e9)]


class Definition(Value):
    """All of a study but its candidates, which can be too many to carry around."""

    name: StudyName
    """Letters, digits and `. _ ~ -`, with no dot in front."""
    parameters: Parameters
    outcomes: Outcomes
    constraints: Constraints = []
    """Expressions over parameters hold for every suggestion; those over outcomes are modelled."""
    safe: Safe | None = None
    candidate_labels: LabelNames = []
    """Keys of the candidates that are not parameters. Each trial gets them as metadata."""
    learn_from: Sources = []
    """Studies on this service whose results, present and future, inform this one."""
    cost: str | None = None
    """A positive expression over parameters. The search seeks the most gain for the cost."""
    algorithm: Algorithm = Bayes()
    stop: Stop = Stop()
    expire_after: Seconds | None = None
    """Abandon a trial that is still pending after so many seconds. A late result still counts."""
    seed: Annotated[int, Field(ge=0, lt=2**64), WHOLE] | None = None
    """Drawn when absent. The same seed and the same requests give the same suggestions."""

    def expiry(self, issued_at: datetime) -> datetime | None:
        return issued_at + timedelta(seconds=self.expire_after) if self.expire_after else None

    def essence(self) -> dict[str, Any]:
        """What makes two definitions the same: not how one came to be, nor its candidates."""
        passing = {"__all__": {"renamed_from", "previous_value"}}
        return self.model_dump(
            include=set(Definition.model_fields),
            exclude={"parameters": passing, "outcomes": passing},
        )


def _defining(request: Value) -> dict[str, Any]:
    """The fields that it gives of a definition."""
    given = request.model_fields_set & Definition.model_fields.keys()
    return {name: getattr(request, name) for name in given}


class NewStudy(About, Definition):
    """The definition of a study."""

    candidates: Points | None = None
    """Suggest from these points alone. They leave out context parameters and the fidelity."""

    def definition(self, seed: int | None) -> Definition:
        return Definition.model_validate(_defining(self) | {"seed": seed})


class Amendment(Value):
    """Each field that is given replaces the study's, whole."""

    parameters: Parameters | None = None
    outcomes: Outcomes | None = None
    constraints: Constraints | None = None
    safe: Safe | None = None
    """Null removes it."""
    candidates: Points | None = None
    """Under today's names. Null removes the list, and its labels."""
    candidate_labels: LabelNames | None = None
    """They can change only together with the candidates."""
    learn_from: Sources | None = None
    cost: str | None = None
    """Null removes it."""
    algorithm: Algorithm | None = None
    stop: Stop | None = None
    expire_after: Seconds | None = None
    """Null turns expiry off. A change gives every pending trial the full time from now."""
    title: Title | None = None
    """Null removes it, as it does the description and the tags."""
    description: Description | None = None
    tags: Tags | None = None

    def applied_to(self, definition: Definition) -> Definition:
        given, labels = _defining(self), self.candidate_labels
        if "candidates" not in self.model_fields_set:
            if labels not in (None, definition.candidate_labels):
                raise invalid('new labels need the "candidates" too', "candidate_labels")
        elif self.candidates is None:
            given["candidate_labels"] = labels or []
        nullable = ("safe", "cost", "expire_after")
        return definition.model_copy(
            update={n: v for n, v in given.items() if v is not None or n in nullable}
        )
