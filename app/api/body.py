"""Read request bodies: within a size limit, and as JSON whatever the Content-Type says."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from app.api.screening import LARGE_BYTES, Screen, parse_large
from app.domain.errors import TooLarge, Unavailable, invalid, not_among

MAX_BODY_BYTES = 64 * 2**20
SILENCE_SECONDS = 60


async def read_body(request: Request, most_bytes: int = MAX_BODY_BYTES) -> bytes:
    refusal = TooLarge(f"a request body has at most {most_bytes // 2**20} MiB")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise refusal
    body = bytearray()
    try:
        async with asyncio.timeout(SILENCE_SECONDS) as silence:
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise refusal
                silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
    except TimeoutError:  # or a sender that vanished would keep its share of the memory
        raise Unavailable(f"no more of the body arrived for {SILENCE_SECONDS} s") from None
    except ClientDisconnect:
        raise invalid("the body was cut off") from None
    return bytes(body)


def _parsed(body: bytes) -> Any:
    # NaN passes here so that validation can name its field. Lone surrogates do not.
    parse = parse_large if len(body) > LARGE_BYTES else partial(from_json, allow_inf_nan=True)
    try:
        return parse(body.decode("utf-8-sig"))
    except ValueError as error:
        raise invalid(f"the body is not valid JSON in UTF-8: {error}") from None


class _ParsedRequest(Request):
    def __init__(self, request: Request, body: bytes, content: Any) -> None:
        # `curl -d` and many instrument toolkits label JSON as a form or as text.
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._given, self._content = body, content

    async def body(self) -> bytes:
        return self._given

    async def json(self) -> Any:
        return self._content


async def _with_json(request: Request, screen: Screen) -> Request:
    body = await read_body(request)
    if not body or body.isspace():
        return _ParsedRequest(request, b"", None)
    if len(body) <= LARGE_BYTES:
        return _ParsedRequest(request, body, _parsed(body))
    # One at a time for each study, or it could take every thread.
    async with request.state.service.lock(f"{request.path_params.get('name')}/body"):
        content = await asyncio.to_thread(lambda: screen.checked(_parsed(body)))
    return _ParsedRequest(request, body, content)


class JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        known = {field.alias for field in self.dependant.query_params}
        screen = self.body_field and Screen(self.body_field.field_info)

        async def parse_first(request: Request) -> Response:
            for name in request.query_params.keys() - known:
                raise invalid(
                    not_among(name, "a query parameter of this route", sorted(known)), "query", name
                )
            return await handle(await _with_json(request, screen) if screen else request)

        return parse_first
