"""Refuse at once the work that would only wait, or fill the memory. Let reads in by turns."""

import re
from contextlib import AsyncExitStack
from functools import partial

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.access import route_path
from app.api.body import MAX_BODY_BYTES
from app.api.metrics import Metrics
from app.api.problems import refusal_response
from app.domain.errors import Unavailable
from app.studies.lanes import Lanes

SMALL_BODY_BYTES = 64 * 2**10
"""This much of every body is always taken, so that uploads never keep a result out."""
_COMPUTING = re.compile(
    r"/studies/[^/]+/(suggest|recommend|predict|insights|slices|structures|report\.html)"
)
_STUDY = re.compile(r"/studies(?:/|$)([^/]*)")
_MONITORING = ("/health", "/metrics")


class Admission:
    def __init__(self, app: ASGIApp, max_waiting: int, metrics: Metrics) -> None:
        self.app, self.max_waiting = app, max_waiting
        # Two lines, so that results still land when the workers are swamped.
        self.waiting = {"compute": 0, "storage": 0}
        self.held_bytes = 0
        self.reads = Lanes(1)  # two at once would end no sooner, and slow other studies more
        metrics.body_bytes.set_function(lambda: self.held_bytes)
        for line in self.waiting:
            metrics.waiting.labels(line).set_function(partial(self.waiting.__getitem__, line))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (path := route_path(scope)) in _MONITORING:
            return await self.app(scope, receive, send)
        place = scope["state"]["place"] = Place(self)
        try:
            place.move("compute" if _COMPUTING.fullmatch(path) else "storage")
        except Unavailable as full:
            return await refusal_response(full)(scope, receive, send)
        received = held = 0

        # Counted as it arrives, so that a slow sender holds only what it has sent.
        async def counted() -> Message:
            nonlocal received, held
            message = await receive()
            received += len(message.get("body", b""))
            if (more := received - SMALL_BODY_BYTES - held) > 0:
                if self.held_bytes + more > MAX_BODY_BYTES and self.held_bytes > held:
                    raise Unavailable("other large requests are using the memory for bodies")
                held += more
                self.held_bytes += more
            return message

        try:
            reads = place.line == "storage" and scope["method"] == "GET"
            if reads and (study := _STUDY.match(path)):
                await self._read(study[1], scope, counted, send)
            else:
                await self.app(scope, counted, send)
        finally:
            place.leave()
            self.held_bytes -= held

    async def _read(self, study: str, scope: Scope, receive: Receive, send: Send) -> None:
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self.reads[study])

            async def sending(message: Message) -> None:
                await turn.aclose()  # or a caller that is slow to take its answer would keep it
                await send(message)

            await self.app(scope, receive, sending)


class Place:
    """A request's place in a line. One to `/mcp` moves, once its body has said what it asks."""

    def __init__(self, admission: Admission) -> None:
        self._waiting, self._most = admission.waiting, admission.max_waiting
        self.reads = admission.reads
        self.line: str | None = None

    def move(self, line: str) -> None:
        if self._waiting[line] >= self._most:
            raise Unavailable(f"{self._most} requests are waiting for {line} already")
        self.leave()
        self._waiting[line] += 1
        self.line = line

    def leave(self) -> None:
        if self.line:
            self._waiting[self.line] -= 1
        self.line = None
