"""For monitors."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from app.api.routes.common import Running
from app.domain.errors import NotPermitted, Unavailable
from app.domain.values import Value

routes = APIRouter(tags=["Service"])


class Health(Value):
    status: Literal["ok"]


class Exposition(Response):
    media_type = CONTENT_TYPE_PLAIN_0_0_4


@routes.get("/health")
async def health(service: Running) -> Health:
    """200 while the service can suggest, and 503 otherwise."""
    if not await service.database.answers():
        raise Unavailable("the database does not answer")
    service.compute.check()
    return Health(status="ok")


@routes.get("/metrics", response_class=Exposition)
async def metrics(service: Running, request: Request) -> Response:
    """Requests and computations, for Prometheus."""
    if service.caller.studies:
        raise NotPermitted("the metrics count every study's work, so they need a key for them all")
    return Exposition(generate_latest(request.state.metrics.registry))
