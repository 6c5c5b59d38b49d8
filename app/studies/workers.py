"""Run the engine in processes of its own, so that nothing it does can stall or kill the service."""

import asyncio
import logging
import multiprocessing
import os
import pkgutil
import signal
import threading
from collections.abc import Container
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, cast

from app import logs
from app.domain.errors import Unavailable
from app.engine.jobs import Job
from app.studies.threads import ONE_THREAD

log = logging.getLogger(__name__)

# Or glibc gives every temporary matrix back to the system, and faults its pages in again.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
# A job that nobody waits for may run on for about as long as a new worker takes to start.
GRACE_SECONDS = 3


class ComputeFailed(Exception):
    """Not a refusal, because a suggest can still fall back. Anything else answers 503."""


class WorkerLost(ComputeFailed):
    pass


class TookTooLong(ComputeFailed):
    pass


class Compute(Protocol):
    async def start(self) -> None: ...
    async def stop(self) -> None: ...

    async def run[Answer](self, job: Job[Answer]) -> Answer:
        """Raises the job's own error, `ComputeFailed` or `Unavailable`. Cancelling drops it."""

    def check(self) -> None:
        """Raises `Unavailable` while no job can be run."""


def run_job(job: Job[Any]) -> Any:
    # By name, so that the web process can refer to the engine without importing torch.
    return pkgutil.resolve_name("app.engine.run:run")(job)


def warm_up() -> None:
    pkgutil.resolve_name("app.engine.run:warm_up")()


def _begin() -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the service, which stops us
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warm_up()
    logs.never_block()
    return os.getpid()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _kill(pids: Container[int]) -> None:
    # Among our living children only: the id of one that died may be a stranger's by now.
    for child in multiprocessing.active_children():
        if child.pid in pids:
            child.kill()


@dataclass(frozen=True)
class _Worker:
    # One pool for each process, because a pool fails all its jobs when any of its processes dies.
    pool: ProcessPoolExecutor
    pid: int


class LocalWorkers:
    def __init__(self, count: int, seconds: float) -> None:
        self._count, self._seconds = count, seconds
        # Last in, first out: the worker that has just run has the warmest caches.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._starting: set[asyncio.Task[None]] = set()
        self._pools: set[ProcessPoolExecutor] = set()
        self._pids: set[int] = set()
        self._failing = self._stopping = False

    async def start(self) -> None:
        os.environ.update(ONE_THREAD | KEEP_MEMORY)
        await asyncio.gather(*(self._add() for _ in range(self._count)))

    async def stop(self) -> None:
        self._stopping = True
        for task in self._starting:
            task.cancel()
        _kill(self._pids)  # nobody waits for their answers any more
        await asyncio.gather(*(asyncio.to_thread(pool.shutdown) for pool in self._pools))

    def check(self) -> None:
        if self._failing and not self._pids:
            raise Unavailable("no compute worker can be started; see the log")

    async def run[Answer](self, job: Job[Answer]) -> Answer:
        # Every worker may have died while idle, which is no fault of this job.
        for _ in range(self._count):
            with suppress(WorkerLost):
                return await self._run_once(job)
        return await self._run_once(job)

    async def _run_once[Answer](self, job: Job[Answer]) -> Answer:
        self.check()
        worker = await self._idle.get()
        try:
            running = asyncio.wrap_future(worker.pool.submit(run_job, job))
            try:
                await asyncio.wait([running], timeout=self._seconds)
            except asyncio.CancelledError:
                await self._reclaim(worker, running)
                raise
            if running.done() and isinstance(error := running.exception(), BrokenExecutor):
                raise error
        except BrokenExecutor:
            log.error("compute worker %d died; starting another", worker.pid)
            self._retire(worker)
            raise WorkerLost("the computation killed every worker that tried it") from None
        if running.cancel():
            self._retire(worker)
            raise TookTooLong(f"the computation took over {self._seconds:g} s")
        self._idle.put_nowait(worker)
        return cast(Answer, running.result())

    async def _reclaim(self, worker: _Worker, running: asyncio.Future[Any]) -> None:
        """Returns once this worker, or one in its place, can take another job."""
        await asyncio.wait([running], timeout=GRACE_SECONDS)
        if running.cancel() or isinstance(running.exception(), BrokenExecutor):
            if not self._stopping:
                await asyncio.wait([self._retire(worker)])
        else:
            self._idle.put_nowait(worker)

    def _retire(self, worker: _Worker) -> asyncio.Task[None]:
        _kill([worker.pid])
        self._pids.discard(worker.pid)
        self._discard(worker.pool)
        self._starting.add(task := asyncio.create_task(self._replace()))
        task.add_done_callback(self._starting.discard)
        return task

    async def _add(self) -> None:
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._pools.add(pool)
        try:
            pid = await asyncio.wrap_future(pool.submit(_begin))
        except Exception:
            self._failing = True
            self._discard(pool)
            raise
        self._failing = False
        self._pids.add(pid)
        self._idle.put_nowait(_Worker(pool, pid))

    async def _replace(self) -> None:
        while True:
            try:
                return await self._add()
            except Exception:
                log.exception("a compute worker failed to start; trying again")
                await asyncio.sleep(1)

    def _discard(self, pool: ProcessPoolExecutor) -> None:
        self._pools.discard(pool)
        pool.shutdown(wait=False)
