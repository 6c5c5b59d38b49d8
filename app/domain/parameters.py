"""The kinds of parameter.

Arrays hold each setting as one float, its *code*: a number is itself, a bool is 0 or 1, and a
text is its index in `values`. Constraints are judged on codes, so on the numbers returned.
"""

from abc import abstractmethod
from functools import cached_property
from math import inf, isfinite
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, SkipValidation, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticKnownError

from app.domain.errors import Unlisted, invalid, not_among, shown
from app.domain.grid import ROUNDING, Grid
from app.domain.values import FIRST_FAULT, WHOLE, Array, Label, Mask, Setting, Value, is_number

MAX_VALUES = 20_000
MAX_DESCRIPTORS = 2048
MAX_MAGNITUDE = 1e100
# A range or a step must leave float64 a few digits to tell its ends apart.
FINEST_SHARE = 1e-12

Bound = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
IntBound = Annotated[int, Field(ge=-(10**15), le=10**15), WHOLE]
Choice = Annotated[int | float | str, SkipValidation]
Descriptors = Annotated[dict[str, Annotated[dict[str, Bound], FIRST_FAULT]], FIRST_FAULT]
Structure = Annotated[str, Field(min_length=1, max_length=2000)]


class Fidelity(Value):
    """Marks the parameter that chooses between cheaper stand-ins and the real experiment."""

    target: Setting
    """Its value for the real one."""


class Prior(Value):
    """Where the optimum is expected: near `mean`, or at the values with the greatest `weights`."""

    mean: Bound | None = None
    std: Annotated[Bound, Field(gt=0)] | None = None
    weights: Annotated[dict[str, Annotated[Bound, Field(ge=0)]], FIRST_FAULT] | None = None
    """For a list of values or a bool. Those that are left out have 1."""

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if not (self.mean is None) == (self.std is None) == (self.weights is not None):
            raise ValueError('give "mean" and "std", or else "weights"')
        return self


class BaseParameter(Value):
    name: Label
    context: bool = False
    """Measured but not set: every suggest gives its value, which may lie outside its bounds."""
    unit: Label | None = None
    prior: Prior | None = None
    fidelity: Fidelity | None = None
    active_if: str | None = None
    """A condition on other parameters. Where it does not hold, this one is null."""
    max_move: Annotated[Bound, Field(gt=0)] | None = None
    """The furthest that it may move from the worker's previous point, in its own units."""
    input_noise: Annotated[Bound, Field(gt=0)] | None = None
    """The standard deviation with which it is met in production, in its own units."""
    renamed_from: Label | None = None
    """In a change to a study: the name under which trials hold its values."""
    previous_value: Setting | None = None
    """In a change to a study: the value that a new parameter had in the trials so far."""

    @abstractmethod
    def read(self, given: Setting | None) -> Setting:
        """The setting as it is stored, in bounds or not. Refuses a value of the wrong kind."""

    @abstractmethod
    def setting(self, code: float) -> Setting:
        """The inverse of `code`."""

    def code(self, setting: Setting | None) -> float:
        return self.filler if setting is None else float(setting)

    @property
    def filler(self) -> float:
        """The valid code that stands in a row for no value."""
        return 0.0

    def allows(self, codes: Array) -> Mask:
        """Which codes the service could suggest."""
        return np.ones(len(codes), dtype=bool)

    def allowed(self) -> str:
        """What `allows` accepts, for messages."""
        return "any value"

    @property
    def named_codes(self) -> dict[str, float]:
        """The code of each listed value, by its name as a key of a JSON object."""
        return {}

    @property
    def limits(self) -> tuple[float, float] | None:
        """The least and greatest value of a quantity; None for what is only a label."""
        return None

    @property
    def span(self) -> float:
        """Between its limits, or 0 if it lacks one."""
        low, high = self.limits or (0, 0)
        return high - low if isfinite(high - low) else 0


class RangeParameter(BaseParameter):
    low: float | None
    high: float | None
    step: float | None
    log: bool = False
    """Search and model on a logarithmic scale."""

    @field_validator("low", "high")
    @classmethod
    def _check_given(cls, bound: float | None, info: ValidationInfo) -> float | None:
        if bound is None and not info.data.get("context"):
            raise PydanticKnownError("missing")
        return bound

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        low, high = self.limits
        if self.is_open and "step" in self.model_fields_set and self.step not in (None, 1):
            raise ValueError('a "step" needs "low" and "high"')
        if low >= high:
            raise ValueError(f"low ({self.low}) must be less than high ({self.high})")
        if self.log and -inf < low <= 0:
            raise ValueError(f"log needs low ({self.low}) to be greater than 0")
        if self.step and self.step * (1 - ROUNDING) > high - low:
            raise ValueError(f"step ({self.step}) is wider than {self.low} to {self.high}")
        return self

    @cached_property
    def grid(self) -> Grid | None:
        return Grid(*self.limits, self.step) if self.step and not self.is_open else None

    @property
    def limits(self) -> tuple[float, float]:
        return -inf if self.low is None else self.low, inf if self.high is None else self.high

    @property
    def is_open(self) -> bool:
        return self.low is None or self.high is None

    @cached_property
    def filler(self) -> float:
        low, high = (0, 0) if self.is_open else self.limits
        middle = np.array([np.sqrt(low) * np.sqrt(high) if self.log else (low + high) / 2])
        return (self.grid.nearest(middle) if self.grid else middle.clip(*self.limits)).item()

    def allows(self, codes: Array) -> Mask:
        if self.grid is None:
            return (self.limits[0] <= codes) & (codes <= self.limits[1])
        return np.abs(self.grid.nearest(codes) - codes) <= ROUNDING * self.grid.step

    def allowed(self) -> str:
        if self.is_open:
            return f"{self.low} or more" if self.high is None else f"{self.high} or less"
        return f"{self.low} to {self.high}" + (f" in steps of {self.step}" if self.step else "")


class FloatParameter(RangeParameter):
    """A real number between two bounds, on a grid if `step` is given."""

    type: Literal["float"]
    low: Bound | None = Field(default=None, validate_default=True)
    """Only context may leave out `low` and `high`."""
    high: Bound | None = Field(default=None, validate_default=True)
    step: Annotated[float, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _check_resolution(self) -> Self:
        finest = max(FINEST_SHARE * max(map(abs, self.limits)), 1 / MAX_MAGNITUDE)
        if not self.is_open and (self.step or self.span) < finest:
            raise ValueError(f"the range and the step must each be at least {finest:g}")
        return self

    def read(self, given: Setting | None) -> Setting:
        if not is_number(given):
            raise invalid(f"{shown(self.name)} takes a finite number, not {shown(given)}")
        return given

    def setting(self, code: float) -> Setting:
        return code


class IntParameter(RangeParameter):
    """A whole number between two bounds, both included."""

    type: Literal["int"]
    low: IntBound | None = Field(default=None, validate_default=True)
    """Only context may leave out `low` and `high`."""
    high: IntBound | None = Field(default=None, validate_default=True)
    step: Annotated[int, Field(ge=1, le=10**15), WHOLE] = 1

    def read(self, given: Setting | None) -> Setting:
        if not is_number(given) or given != int(given):
            raise invalid(f"{shown(self.name)} takes a whole number, not {shown(given)}")
        return int(given)

    def setting(self, code: float) -> Setting:
        return int(code)


class ListParameter(BaseParameter):
    values: Annotated[list[Choice], Field(min_length=1, max_length=MAX_VALUES)]
    """All strings or all numbers. They come back as they were given."""

    @field_validator("values")
    @classmethod
    def _check_values(cls, values: list[Choice]) -> list[Choice]:
        texts = all(isinstance(value, str) and len(value) <= 1000 for value in values)
        if not texts and not all(is_number(v) and abs(v) <= MAX_MAGNITUDE for v in values):
            raise ValueError(
                "must be all strings of up to 1000 characters, or all numbers within ±1e100"
            )
        if len({value if texts else float(value) for value in values}) < len(values):
            raise ValueError("must all differ")
        return values

    @property
    def holds_text(self) -> bool:
        return isinstance(self.values[0], str)

    @cached_property
    def codes(self) -> dict[Setting, float]:
        return {v: float(i if self.holds_text else v) for i, v in enumerate(self.values)}

    @property
    def named_codes(self) -> dict[str, float]:
        return {str(value): code for value, code in self.codes.items()}

    @cached_property
    def _settings(self) -> dict[float, Setting]:
        return {code: value for value, code in self.codes.items()}

    def lists(self, given: Setting | None) -> bool:
        return (isinstance(given, str) or is_number(given)) and given in self.codes

    def read(self, given: Setting | None) -> Setting:
        if given is not None and self.lists(given):
            return self._settings[self.codes[given]]
        raise Unlisted(not_among(given, f"a value of {shown(self.name)}", self.values))

    def code(self, setting: Setting | None) -> float:
        return self.codes[setting] if isinstance(setting, str) else super().code(setting)

    @cached_property
    def filler(self) -> float:
        return sorted(self.codes.values())[len(self.codes) // 2]

    def setting(self, code: float) -> Setting:
        return self._settings.get(code, code)

    def allows(self, codes: Array) -> Mask:
        return np.isin(codes, list(self._settings))

    def allowed(self) -> str:
        return f"one of {shown(self.values, 300)}"


class OrdinalParameter(ListParameter):
    """A choice among ordered values: numbers by size, strings as listed."""

    type: Literal["ordinal"]

    def read(self, given: Setting | None) -> Setting:
        # A run at 0.15 M between the levels 0.1 and 0.2 is still a result.
        if not self.holds_text and is_number(given) and given not in self.codes:
            return given
        return super().read(given)

    @property
    def limits(self) -> tuple[float, float] | None:
        return None if self.holds_text else (min(self._settings), max(self._settings))


class CategoricalParameter(ListParameter):
    """A choice among values that have no order."""

    type: Literal["categorical"]
    descriptors: Descriptors | None = None
    """The same named numbers for every value, so that untried values are predicted from others."""
    smiles: Annotated[dict[str, Structure], FIRST_FAULT] | None = None
    """The structure of every value, so that untried molecules are predicted from similar ones."""

    @model_validator(mode="after")
    def _check_smiles(self) -> Self:
        if self.smiles is None:
            return self
        if missing := [key for key in self.named_codes if key not in self.smiles]:
            raise ValueError(f"smiles lacks {shown(missing)}")
        return self

    @model_validator(mode="after")
    def _check_descriptors(self) -> Self:
        if self.descriptors is None:
            return self
        keys = [str(value) for value in self.values]
        if missing := [key for key in keys if key not in self.descriptors]:
            raise ValueError(f"descriptors lack {shown(missing)}")
        names = {name for key in keys for name in self.descriptors[key]}
        if not 1 <= len(names) <= MAX_DESCRIPTORS:
            raise ValueError(f"descriptors must give 1 to {MAX_DESCRIPTORS} numbers for each value")
        for key in keys:
            if missing := sorted(names - self.descriptors[key].keys()):
                raise ValueError(f"descriptors lack {shown(missing)} for {shown(key)}")
        return self


class BoolParameter(BaseParameter):
    """On or off."""

    type: Literal["bool"]

    def read(self, given: Setting | None) -> Setting:
        if not isinstance(given, bool):
            raise invalid(f"{shown(self.name)} takes true or false, not {shown(given)}")
        return given

    def setting(self, code: float) -> Setting:
        return bool(code)

    @property
    def named_codes(self) -> dict[str, float]:
        return {"false": 0, "true": 1}


Parameter = Annotated[
    FloatParameter | IntParameter | OrdinalParameter | CategoricalParameter | BoolParameter,
    Field(discriminator="type"),
]
