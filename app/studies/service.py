"""What every use case works with."""

import asyncio
import copy
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Self
from weakref import WeakValueDictionary

from app.domain.access import Caller
from app.domain.study import Study
from app.domain.values import Value
from app.engine.jobs import Job, Snapshot
from app.storage.database import Database
from app.storage.store import Head, Store
from app.studies.cache import Cache
from app.studies.expiry import expire_forever
from app.studies.idempotency import Once, Reply
from app.studies.lanes import Lanes
from app.studies.learning import for_model
from app.studies.line import Line
from app.studies.workers import Compute

BRIEF_TRIALS = 16
"""So many trials are written in a few milliseconds."""

type Work[Result] = Callable[[Store, Head, Study], Result]


class Service:
    def __init__(self, database: Database, compute: Compute, workers: int) -> None:
        self.database, self.compute, self.cache = database, compute, Cache()
        share = max(workers - 1, 1)  # so that no study can keep every worker busy
        self._jobs = Lanes(share)
        self.questions = Lanes(share)
        """Questions pass through here first, so that a suggest overtakes those that wait."""
        self._locks = Lanes(1)
        self._lines: WeakValueDictionary[str, Line] = WeakValueDictionary()

    def acting_for(self, caller: Caller) -> Self:
        """The same service, in which no use case finds a study that the caller may not see."""
        view = copy.copy(self)
        view.database = self.database.seen_by(caller)
        return view

    @property
    def caller(self) -> Caller:
        return self.database.caller

    def line(self, name: str) -> Line:
        """Suggests on one study wait in line. That saves work; the commit keeps them right."""
        return self._lines.setdefault(name, Line())

    def lock(self, task: str) -> asyncio.Semaphore:
        return self._locks[task]

    async def run[Answer](self, name: str, job: Job[Answer]) -> Answer:
        """Compute within that study's share of the workers."""

        async def within_share() -> Answer:
            async with self._jobs[name]:
                return await self.compute.run(job)

        # A cancelled job counts against the share until its worker is free, but nobody waits.
        task = asyncio.create_task(within_share())
        try:
            return await asyncio.shield(task)
        finally:
            task.cancel()

    async def study(self, name: str) -> Study:
        return await self.database.read(lambda store: self.cache.open(store, name)[1])

    async def snapshot(self, name: str) -> Snapshot:
        def read(store: Store) -> Snapshot:
            return for_model(self.cache, store, self.cache.open(store, name)[0])

        return await self.database.read(read)

    async def change[Result](self, name: str, work: Work[Result], brief: bool = False) -> Result:
        """Change a study in one transaction. `work` may run twice: see `Database.change`.

        Work that is `brief` is done holding the writer, which saves a transaction.
        """
        transact = self.database.write if brief else self.database.change
        async with self.lock(f"{name}/change"):
            return await transact(lambda store: work(store, *self.cache.open(store, name)))

    async def write_once(
        self, name: str, once: Once, work: Work[Value], status: int = 200, brief: bool = False
    ) -> Reply:
        """Change a study, unless this request has been answered before."""

        def write(store: Store, head: Head, study: Study) -> Reply:
            return once.earlier(store, head) or once.keep(
                store, head, Reply.of(work(store, head, study), status)
            )

        return await self.change(name, write, brief)


@asynccontextmanager
async def running(database: Database, compute: Compute, workers: int) -> AsyncIterator[Service]:
    expiry = asyncio.create_task(expire_forever(database))
    try:
        await compute.start()
        yield Service(database, compute, workers)
    finally:
        expiry.cancel()
        await compute.stop()
        database.close()
