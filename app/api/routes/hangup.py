"""Drop a question whose caller has gone."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from fastapi import Request, Response

from app.api.routes.common import respond
from app.studies.idempotency import Reply

CALLER_LEFT = 499  # as nginx logs it


async def while_wanted(
    request: Request, question: Coroutine[Any, Any, Reply | Response]
) -> Response:
    """For work that changes nothing. A write goes on, for its repeat will want the answer."""
    result = await unless_gone(request, question) or Response(status_code=CALLER_LEFT)
    return respond(result) if isinstance(result, Reply) else result


async def unless_gone[Answer](
    request: Request, question: Coroutine[Any, Any, Answer]
) -> Answer | None:
    tasks = answer, _ = asyncio.create_task(question), asyncio.create_task(_hangup(request))
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return answer.result() if answer.done() else None
    finally:
        for task in tasks:
            task.cancel()


async def _hangup(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
