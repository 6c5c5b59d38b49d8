"""What the routes share."""

from typing import Annotated, Any, cast

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response
from pydantic import Discriminator, Field, Tag
from pydantic.json_schema import SkipJsonSchema

from app.api import examples
from app.api.body import JsonRoute
from app.domain.values import FEW_FIELDS, FIRST_FAULT, Value
from app.studies.idempotency import Reply
from app.studies.service import Service

FEW = 1000
"""The faults of so many items are all listed."""


async def _service(request: Request) -> Service:
    return cast(Service, request.state.service)


Running = Annotated[Service, Depends(_service)]
Name = Annotated[str, Path(description="The study's name.", examples=[examples.NAME])]
Batch = Annotated[int | None, Query(ge=1, le=2**53, description="The number of one batch.")]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any unique text. A repeat of the request gets the first answer again.",
    ),
]


def one_or_many(item: type[Value], most: int) -> Any:
    """Told apart by shape, so that an error speaks only of the form that was sent."""

    def shape(body: object) -> str:
        if not isinstance(body, list):
            return "<one>"
        return "<few>" if len(body) <= FEW else "<many>"

    length = Field(min_length=1, max_length=most)
    few = Annotated[list[Annotated[item, FEW_FIELDS]], length, Tag("<few>")]  # type: ignore[valid-type]
    many = Annotated[list[item], length, FIRST_FAULT, SkipJsonSchema(), Tag("<many>")]  # type: ignore[valid-type]
    return Annotated[Annotated[item, Tag("<one>")] | few | many, Discriminator(shape)]


def router(tag: str) -> APIRouter:
    return APIRouter(prefix="/studies", tags=[tag], route_class=JsonRoute)


def respond(reply: Reply) -> Response:
    return Response(reply.body, reply.status, media_type="application/json")
