"""Propose a study from a file."""

import asyncio

from app.studies.idempotency import Reply
from app.studies.importing import LARGE_BYTES
from app.studies.service import Service
from app.studies.sheets.options import Options
from app.studies.sheets.proposing import propose


async def from_file(service: Service, body: bytes, options: Options, with_values: bool) -> Reply:
    # Large files share the line of large imports, for their memory would add up.
    async with service.lock("/import" if len(body) > LARGE_BYTES else "/proposal"):
        return await asyncio.to_thread(lambda: Reply.of(propose(body, options, with_values)))
