"""Run the engine on a Dask cluster. Its workers preload this module."""

import asyncio
import logging
import math
import os
import pickle
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import cache
from importlib.metadata import version
from typing import Any, cast

from distributed import Client, KilledWorker

from app.domain.errors import Refusal, Unavailable
from app.engine.jobs import Job
from app.studies.workers import TookTooLong, WorkerLost, run_job, warm_up

log = logging.getLogger(__name__)

VERSION = version("asktell")
WATCH_SECONDS = 1
SILENCE_SECONDS = 10
PATIENCE_SECONDS = 60
"""How long a job waits in a cluster with no worker: enough for one to restart."""


class DaskWorkers:
    """The service starts and records results without the cluster, and joins it when it can."""

    def __init__(self, address: str, seconds: float) -> None:
        self._address, self._seconds = address, seconds
        self._client: Any = None
        self._staffed_at = -math.inf

    async def start(self) -> None:
        self._watching = asyncio.create_task(self._watch_forever())

    async def stop(self) -> None:
        self._watching.cancel()
        await asyncio.wait([self._watching])

    def check(self) -> None:
        if self._client is None or self._client.status != "running":
            raise Unavailable("the Dask scheduler does not answer")
        if time.monotonic() - self._staffed_at > PATIENCE_SECONDS:
            raise Unavailable("the Dask cluster has no worker")

    async def run[Answer](self, job: Job[Answer]) -> Answer:
        self.check()
        client = self._client
        # As bytes, or Dask would search all of the job for futures and collections.
        future = client.submit(_compute, pickle.dumps(job), self._seconds, VERSION, pure=False)
        fetching = asyncio.ensure_future(future.result())
        try:
            while not (await asyncio.wait([fetching], timeout=WATCH_SECONDS))[0]:
                self.check()
                if self._client is not client:
                    raise Unavailable("the Dask scheduler was restarted")
            answer = fetching.result()
        except KilledWorker:
            raise WorkerLost("the computation killed every worker that tried it") from None
        except (CancelledError, OSError) as error:
            raise Unavailable(f"the Dask cluster lost the computation: {error}") from error
        finally:
            fetching.cancel()
            future.release()
        if isinstance(answer, Refusal):
            raise answer
        return cast(Answer, answer)

    async def _watch_forever(self) -> None:
        while True:
            try:
                await self._watch()
            except Exception as error:
                log.error("no answer from the Dask scheduler at %s: %r", self._address, error)
            await asyncio.sleep(WATCH_SECONDS)

    async def _watch(self) -> None:
        connect: Any = Client
        async with connect(
            self._address, asynchronous=True, set_as_default=False, timeout=SILENCE_SECONDS
        ) as client:
            log.info("computing on the Dask cluster at %s", self._address)
            self._client, self._staffed_at = client, -math.inf
            try:
                while True:
                    if await asyncio.wait_for(client.nthreads(), SILENCE_SECONDS):
                        self._staffed_at = time.monotonic()
                    await asyncio.sleep(WATCH_SECONDS)
            finally:
                self._client = None


# The rest runs in the cluster's worker processes.

_ONE_AT_A_TIME = threading.Lock()  # the engine is not safe on two threads at once


@cache
def _engine() -> ThreadPoolExecutor:
    thread = ThreadPoolExecutor(1, "engine")
    thread.submit(warm_up).result()
    return thread


def dask_setup(worker: object) -> None:
    """Dask calls this before a worker that preloads the module takes any job."""
    _engine()


def _compute(job: bytes, seconds: float, service_version: str) -> Any:
    if service_version != VERSION:
        return Unavailable(f"a Dask worker has asktell {VERSION}, but needs {service_version}")
    with _ONE_AT_A_TIME:
        running = _engine().submit(run_job, pickle.loads(job))
        if not wait([running], seconds).done:
            # Nothing stops a thread, so the process ends after answering. Dask replaces it.
            threading.Timer(2, os._exit, [1]).start()
            raise TookTooLong(f"the computation took over {seconds:g} s")
    # A refusal is an answer, which Dask should not log as a failure.
    return error if isinstance(error := running.exception(), Refusal) else running.result()
