"""Check a large JSON body away from the event loop, and refuse one that has too many parts."""

from functools import cached_property
from typing import Annotated, Any

from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from app.domain.errors import MAX_FAULTS, TooLarge

LARGE_BYTES = 2**15
MAX_PARTS = 8_000_000
MAX_MEMBERS = 20_000


def check_count(body: bytes) -> None:
    """Before parsing, which takes up to 30 times the size of the text."""
    if len(body) > MAX_PARTS and sum(map(body.count, (b",", b"[", b"{"))) > MAX_PARTS:
        raise TooLarge(f"a JSON body has at most {MAX_PARTS:,} commas and opening brackets")


class Screen:
    def __init__(self, field: FieldInfo) -> None:
        self._field = field

    def checked(self, body: Any) -> Any:
        """As models, which the route then takes without validating them again."""
        _check_members(body)  # nothing makes a model stop at its first unknown field
        try:
            return self._adapter.validate_python(body, from_attributes=True)
        except ValidationError as error:
            found = error.errors(include_url=False)[:MAX_FAULTS]
            faults = [fault | {"loc": ("body", *fault["loc"])} for fault in found]
            raise RequestValidationError(faults, body=body) from None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        kind: Any = Annotated[self._field.annotation, self._field]
        return TypeAdapter(kind)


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
