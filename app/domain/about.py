"""What people write about a study. It means nothing to the search."""

from typing import Annotated, Any

from pydantic import Field

from app.domain.values import Value

MAX_TAGS = 100

Title = Annotated[str, Field(max_length=1000)]
Description = Annotated[str, Field(max_length=50_000)]
Tag = Annotated[str, Field(min_length=1, max_length=200)]
Tags = Annotated[list[Tag], Field(max_length=MAX_TAGS)]


class About(Value):
    title: Title | None = None
    """Any text, to show in place of the name."""
    description: Description | None = None
    tags: Tags = []
    """Any texts, to find the study by."""


def texts_of(request: Value) -> dict[str, Any]:
    """The fields of `About` that a request gives. A null stands for the default."""
    given = About.model_fields.keys() & request.model_fields_set
    return About(**request.model_dump(include=given, exclude_none=True)).model_dump(include=given)
