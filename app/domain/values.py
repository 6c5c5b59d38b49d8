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
    GetPydanticSchema,
    SkipValidation,
)

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

MAX_FIELDS = 50
MAX_METADATA_CHARACTERS = 65_536
# Parsers stop at 200 levels, and histories, answers and exports each add a few.
MAX_METADATA_DEPTH = 100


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


def _few_fields(given: object) -> object:
    if isinstance(given, dict) and len(given) > MAX_FIELDS:
        raise ValueError(f"has {len(given)} fields, most of which are unknown")
    return given


def _printable(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("must not be blank or hold control characters")
    return text


def json_length(metadata: dict[str, Any]) -> int:
    return len(json.dumps(metadata, allow_nan=False, ensure_ascii=False))


def _depth(node: object) -> int:
    parts = node.values() if isinstance(node, dict) else node if isinstance(node, list) else None
    return 0 if parts is None else 1 + max(map(_depth, parts), default=0)


def _storable(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        size = json_length(metadata)
    except ValueError:
        raise ValueError("must not hold NaN or Infinity") from None
    if size > MAX_METADATA_CHARACTERS:
        raise ValueError(f"must be at most {MAX_METADATA_CHARACTERS} characters of JSON")
    if _depth(metadata) > MAX_METADATA_DEPTH:
        raise ValueError(f"must be nested at most {MAX_METADATA_DEPTH} deep")
    return metadata


# Validation describes every fault, at over a kilobyte each, and a body can hold millions. So each
# collection in a request either stops at its first bad item, or is short and holds only objects
# with few fields.
FIRST_FAULT = Field(fail_fast=True)
FEW_FIELDS = BeforeValidator(_few_fields)
Numbers = Annotated[dict[str, float | None], FIRST_FAULT]
# One fault in place of one for each branch of the union.
_NO_MEASUREMENT = {
    "custom_error_type": "measurement",
    "custom_error_message": "Input should be a finite number or, if binary, true or false",
}
Measurement = Annotated[
    float | bool, GetPydanticSchema(lambda union, handler: handler(union) | _NO_MEASUREMENT)
]

WHOLE = BeforeValidator(_whole)
TrialId = Annotated[int, Field(ge=1, le=2**53), WHOLE]
Label = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_printable)]
Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]

# Only the parameter knows which of these it takes, so `Parameter.read` does the checking.
Setting = Annotated[bool | int | float | str, SkipValidation]
# None stands for an inactive parameter.
Point = dict[str, Annotated[bool | int | float | str | None, SkipValidation]]
