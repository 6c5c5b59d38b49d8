"""Check a large JSON body away from the event loop, and refuse one that has too many parts."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any

from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from app.domain.errors import MAX_FAULTS, TooLarge

LARGE_BYTES = 2**15
MAX_PARTS = 8_000_000
MAX_MEMBERS = 20_000
MAX_DEPTH = 200  # that of pydantic's parser, which reads the small bodies
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_large(text: str) -> Any:
    """Pydantic's parser would stop every thread until it is done. This pauses at each object."""
    # Before parsing, which takes up to 30 times the size of the text.
    if len(text) > MAX_PARTS and sum(map(text.count, ",[{")) > MAX_PARTS:
        raise TooLarge(f"a JSON body has at most {MAX_PARTS:,} commas and opening brackets")
    try:
        body = json.loads(text, object_hook=lambda node: node)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    _check_depth([body], MAX_DEPTH)
    if _SURROGATE.search(text):
        try:
            json.dumps(body, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise ValueError("a string has a lone surrogate") from None
    return body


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


def _check_depth(parts: Iterable[Any], room: int) -> None:
    for part in parts:
        if type(part) in (dict, list):
            if not room:
                raise ValueError(_TOO_DEEP)
            _check_depth(part.values() if type(part) is dict else part, room - 1)
