"""The base class and the scalar types of everything that crosses the API."""

import json
import re
import sys
from typing import Annotated, Any, TypeGuard

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SkipValidation,
)

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

MAX_METADATA_CHARACTERS = 65_536


class Value(BaseModel):
    """Frozen and strict: `true` is not a number, and an unknown field is an error."""

    model_config = ConfigDict(
        frozen=True,
        strict=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )


def is_number(value: object) -> TypeGuard[int | float]:
    return (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) <= sys.float_info.max
    )


def _whole(value: object) -> object:
    # LabVIEW and MATLAB hold every number as a double, and may write 3 as 3.0.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _printable(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("must not be blank or hold control characters")
    return text


def _storable(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        size = len(json.dumps(metadata, allow_nan=False, ensure_ascii=False))
    except ValueError:
        raise ValueError("must not hold NaN or Infinity") from None
    if size > MAX_METADATA_CHARACTERS:
        raise ValueError(f"must be at most {MAX_METADATA_CHARACTERS} characters of JSON")
    return metadata


WHOLE = BeforeValidator(_whole)
TrialId = Annotated[int, Field(ge=1, le=2**53), WHOLE]
Label = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_printable)]
Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]

# Only the parameter knows which of these it takes, so `Parameter.read` does the checking.
Setting = Annotated[bool | int | float | str, SkipValidation]
Point = dict[str, Setting]
