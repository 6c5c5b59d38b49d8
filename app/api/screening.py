"""Keep a large JSON body that is wrong from taking gigabytes to refuse.

Validation describes every fault, at over a kilobyte each, and a body can hold millions of them.
So a large body is first validated in a way that stops at the first bad item of each collection.
"""

from functools import cached_property
from typing import Annotated, Any

from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import SchemaValidator

from app.domain.errors import TooLarge

LARGE_BYTES = 2**18
MAX_PARTS = 8_000_000
MAX_MEMBERS = 20_000


def check_count(body: bytes) -> None:
    """Before parsing, which takes up to 30 times the size of the text."""
    if len(body) > MAX_PARTS and sum(map(body.count, (b",", b"[", b"{"))) > MAX_PARTS:
        raise TooLarge(f"a JSON body has at most {MAX_PARTS:,} commas and opening brackets")


class Screen:
    def __init__(self, field: FieldInfo) -> None:
        self._field = field

    def check(self, body: Any) -> None:
        _check_members(body)  # nothing makes a model stop at its first unknown field
        try:
            self._validator.validate_python(body, from_attributes=True)
        except ValidationError as error:
            faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults, body=body) from None

    @cached_property
    def _validator(self) -> SchemaValidator:
        kind: Any = Annotated[self._field.annotation, self._field]
        return SchemaValidator(_failing_fast(TypeAdapter(kind).core_schema), _use_prebuilt=False)


def _failing_fast(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_failing_fast(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {name: _failing_fast(part) for name, part in schema.items()}
    return copy | {"fail_fast": True} if schema.get("type") in ("list", "dict") else copy


def _check_members(node: Any) -> None:
    if isinstance(node, dict):
        if len(node) > MAX_MEMBERS:
            raise TooLarge(f"a JSON object has at most {MAX_MEMBERS:,} members, not {len(node):,}")
        node = node.values()
    elif not isinstance(node, list):
        return
    for part in node:
        if type(part) in (dict, list):
            _check_members(part)
