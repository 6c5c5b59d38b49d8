"""What every use case works with."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from app.domain.study import Study
from app.domain.values import Value
from app.engine.jobs import Snapshot
from app.storage.database import Database
from app.storage.store import Head, Store
from app.studies.cache import Cache
from app.studies.expiry import expire_forever
from app.studies.idempotency import Once, Reply
from app.studies.line import Line
from app.studies.workers import Compute


@dataclass(frozen=True)
class Service:
    database: Database
    compute: Compute
    cache: Cache = field(default_factory=Cache)
    _lines: WeakValueDictionary[str, Line] = field(default_factory=WeakValueDictionary)
    _locks: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    def line(self, name: str) -> Line:
        """Suggests on one study wait in line. That saves work; the commit keeps them right."""
        return self._lines.setdefault(name, Line())

    def lock(self, task: str) -> asyncio.Lock:
        return self._locks.setdefault(task, asyncio.Lock())

    async def snapshot(self, name: str) -> Snapshot:
        def read(store: Store) -> Snapshot:
            return self.cache.snapshot(store, self.cache.open(store, name)[0])

        return await self.database.read(read)

    async def write_once(
        self, name: str, once: Once, work: Callable[[Store, Head, Study], Value], status: int = 200
    ) -> Reply:
        """Change a study in one transaction, unless this request has been answered before."""

        def write(store: Store) -> Reply:
            head, study = self.cache.open(store, name)
            return once.earlier(store, head) or once.keep(
                store, head, Reply.of(work(store, head, study), status)
            )

        return await self.database.write(write)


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
