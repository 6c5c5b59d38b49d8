"""What every use case works with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from app.engine.jobs import Snapshot
from app.storage.database import Database
from app.storage.store import Store
from app.studies.cache import Cache
from app.studies.expiry import expire_forever
from app.studies.line import Line
from app.studies.workers import Compute


@dataclass(frozen=True)
class Service:
    database: Database
    compute: Compute
    cache: Cache = field(default_factory=Cache)
    _lines: WeakValueDictionary[str, Line] = field(default_factory=WeakValueDictionary)
    _turns: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    def line(self, name: str) -> Line:
        """Suggests on one study wait in line. That saves work; the commit keeps them right."""
        return self._lines.setdefault(name, Line())

    def turn(self, task: str) -> asyncio.Lock:
        return self._turns.setdefault(task, asyncio.Lock())

    async def snapshot(self, name: str) -> Snapshot:
        def read(store: Store) -> Snapshot:
            return self.cache.snapshot(store, self.cache.open(store, name)[0])

        return await self.database.read(read)


@asynccontextmanager
async def running(database: Database, compute: Compute) -> AsyncIterator[Service]:
    expiry = asyncio.create_task(expire_forever(database))
    try:
        await compute.start()
        yield Service(database, compute)
    finally:
        expiry.cancel()
        await compute.stop()
        database.close()
