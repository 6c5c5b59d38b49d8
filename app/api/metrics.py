"""What Prometheus reads. No label holds anything that a caller chose, so their number is fixed."""

import time
from itertools import product

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from app.domain.errors import Refusal
from app.engine.jobs import Job
from app.studies.workers import Compute

_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "asktell_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self.request_seconds = Histogram(
            "asktell_request_seconds",
            "Time to answer",
            ["route"],
            registry=registry,
            buckets=_SECONDS,
        )
        self.waiting = Gauge(
            "asktell_requests_waiting", "Requests not yet answered", ["line"], registry=registry
        )
        self.body_bytes = Gauge(
            "asktell_body_bytes", "Size of the large request bodies in hand", registry=registry
        )
        self.job_seconds = Histogram(
            "asktell_job_seconds",
            "Time to find a worker and compute",
            ["kind", "result"],  # Prometheus keeps `job` and `instance` for itself
            registry=registry,
            buckets=_SECONDS,
        )
        # From zero, or Prometheus would see no rise at the first failure.
        for job, result in product(Job.__subclasses__(), ("done", "refused", "failed")):
            self.job_seconds.labels(job.__name__, result)


class Measured:
    """A `Compute` that times another."""

    def __init__(self, compute: Compute, metrics: Metrics) -> None:
        self._compute, self._seconds = compute, metrics.job_seconds

    async def start(self) -> None:
        await self._compute.start()

    async def stop(self) -> None:
        await self._compute.stop()

    def check(self) -> None:
        self._compute.check()

    async def run[Answer](self, job: Job[Answer]) -> Answer:
        start, result = time.perf_counter(), "done"
        try:
            return await self._compute.run(job)
        except Exception as error:
            result = "refused" if isinstance(error, Refusal) and error.status < 500 else "failed"
            raise
        finally:
            self._seconds.labels(type(job).__name__, result).observe(time.perf_counter() - start)
