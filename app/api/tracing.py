"""Give every request an id, a line in the log, a place in the metrics, and an answer."""

import asyncio
import logging
import re
import secrets
import time
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.metrics import Metrics
from app.api.problems import interrupted, problem
from app.logs import request_id

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[A-Za-z0-9_.:-]{1,64}")


class Tracing:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        identity = given if _USABLE_ID.fullmatch(given) else secrets.token_hex(8)
        start, status, outer = time.perf_counter(), 0, request_id.set(identity)

        async def labelled(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", identity.encode())]
            await send(message)

        try:
            await self.app(scope, receive, labelled)
        except asyncio.CancelledError:  # the time for a graceful shutdown is up
            if status:
                raise
            await interrupted(scope["method"], "the service is stopping")(scope, receive, labelled)
        except Exception:
            if status:
                raise
            log.exception("the request failed")
            detail = f"the cause is in its log, under the request id {identity}"
            answer = problem(500, "internal-error", "The service failed", detail)
            await answer(scope, receive, labelled)
        finally:
            self._record(scope, status, time.perf_counter() - start)
            request_id.reset(outer)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "name", None) or "other"
        self.metrics.requests.labels(route, status).inc()
        self.metrics.request_seconds.labels(route).observe(seconds)
        # Dashboards and monitors poll, which would bury everything else.
        routine = scope["method"] in ("GET", "HEAD") and status < 400
        fields = {
            "method": scope["method"],
            "path": quote(scope["path"][:300]),
            "status": status,
            "ms": round(1000 * seconds, 1),
        }
        if by := scope.get("state", {}).get("by"):
            fields["by"] = by
        log.log(logging.DEBUG if routine else logging.INFO, "request", extra={"fields": fields})
