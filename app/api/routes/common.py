"""What the routes share."""

from typing import Annotated, Any, cast

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from pydantic import Discriminator, Field, Tag

from app.api import examples
from app.api.body import JsonRoute
from app.domain.values import Value
from app.studies.idempotency import Reply
from app.studies.service import Service


async def _service(request: Request) -> Service:
    return cast(Service, request.state.service)


Running = Annotated[Service, Depends(_service)]
Name = Annotated[str, Path(description="The study's name.", examples=[examples.NAME])]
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
    many = Annotated[list[item], Field(min_length=1, max_length=most), Tag("<many>")]  # type: ignore[valid-type]
    shape = Discriminator(lambda body: "<many>" if isinstance(body, list) else "<one>")
    return Annotated[Annotated[item, Tag("<one>")] | many, shape]


def router(tag: str) -> APIRouter:
    return APIRouter(prefix="/studies", tags=[tag], route_class=JsonRoute)


def respond(reply: Reply) -> Response:
    return Response(reply.body, reply.status, media_type="application/json")
