"""For callers that find their own way: pages, and language-model agents."""

import asyncio
from functools import cache
from importlib import import_module

from fastapi import APIRouter, Request, Response

from app.api.body import read_body
from app.api.roles import needs
from app.api.routes.common import Running
from app.domain.access import Caller
lazy from app.api.mcp.server import Exchange

MAX_MESSAGE_BYTES = 4 * 2**20  # the SDK parses a message on the event loop

routes = APIRouter(tags=["Service"])


@routes.get("/whoami")
async def whoami(service: Running) -> Caller:
    """The name, role and studies of the key that this request brings."""
    return service.caller


@routes.post("/mcp", include_in_schema=False)
@needs("read")  # and each tool its own role
async def mcp(request: Request) -> Response:
    message = await read_body(request, MAX_MESSAGE_BYTES)
    if not _load_sdk.cache_info().currsize:
        await asyncio.to_thread(_load_sdk)
    return Exchange(message, MAX_MESSAGE_BYTES)


@cache
def _load_sdk() -> None:
    """It takes a second, which neither the start nor other requests should wait for."""
    import_module("app.api.mcp.server")
