"""Keep listening on Windows after a caller resets its connection while it is being accepted.

Windows's event loop takes that for a fault of the listening socket, and closes it for good:
https://github.com/python/cpython/issues/93821. Its other loop has room for only 512 sockets.
"""

import asyncio
import logging
from asyncio.proactor_events import BaseProactorEventLoop
from socket import socket
from typing import Any

log = logging.getLogger(__name__)

PAUSE_SECONDS = 0.01  # so that a fault that lasts, such as a lack of memory, leaves time to answer


def survive_failed_accepts() -> None:
    """Mends the running loop, since plain `uvicorn` makes its own. Call it before listening."""
    loop = asyncio.get_running_loop()
    if not isinstance(loop, BaseProactorEventLoop):
        return
    proactor = vars(loop)["_proactor"]
    accept_once = proactor.accept

    async def accept(listener: socket) -> Any:
        while True:
            try:
                return await accept_once(listener)
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                log.warning("a connection was lost as it was accepted: %s", error)
            await asyncio.sleep(PAUSE_SECONDS)

    proactor.accept = lambda listener: loop.create_task(accept(listener))
