"""Put the service together."""

import gc
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from app import dashboard, logs
from app.api import listening, openapi, problems
from app.api.access import PUBLIC_FOLDER, Access, is_loopback
from app.api.admission import Admission
from app.api.metrics import Measured, Metrics
from app.api.routes import ROUTERS
from app.api.tracing import Tracing
from app.settings import Settings
from app.storage.database import Database
from app.studies.keys import Lookup
from app.studies.service import running
from app.studies.workers import Compute, LocalWorkers
lazy from app.studies.cluster import DaskWorkers  # Dask is slow to import

log = logging.getLogger(__name__)

DESCRIPTION = """Create a study, ask `/suggest` for the next experiment under today's context,
run it, and post the result to `/observe`. Errors are `application/problem+json`."""


def create_app(
    settings: Settings, database: Database | None = None, compute: Compute | None = None
) -> FastAPI:
    logs.configure(settings)
    key, metrics = settings.full_key(), Metrics()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        listening.survive_failed_accepts()
        opened = database or Database(settings.database)
        log.info("studies are stored in %s", opened.location)
        if key and not settings.api_key:
            log.info("the API key is kept in %s; `asktell key` shows it", settings.api_key_file)
        keys = Lookup(opened)
        if (await keys.find("")).keys_exist:
            log.info("callers need a key; `asktell keys list` shows the named ones")
        elif not key and not is_loopback(settings.host):
            log.warning("ASKTELL_API_KEY is not set, so only callers on this machine are answered")
        measured = Measured(compute or _workers(settings), metrics)
        async with running(opened, measured, settings.workers) as service:
            _tune_interpreter()
            yield {"service": service, "metrics": metrics, "keys": keys}
        log.info("stopped")
        logs.flush()

    app = FastAPIOffline(
        title="asktell",
        version=version("asktell"),
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,
        static_url=f"{PUBLIC_FOLDER}docs",
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for router in ROUTERS:
        app.include_router(router)
    dashboard.install(app)
    # A request meets these last to first.
    app.add_middleware(Admission, max_waiting=settings.max_waiting, metrics=metrics)
    app.add_middleware(Access, key=key, read_only_key=settings.read_only_key)
    app.add_middleware(Tracing, metrics=metrics)
    problems.install(app)
    openapi.install(app)
    return app


def _tune_interpreter() -> None:
    gc.freeze()  # what start-up made is never garbage, so spare requests the search
    # A search for cycles stops every thread. So young objects are searched a few milliseconds'
    # worth at a time, and all objects only after a million more, which a large request makes.
    gc.set_threshold(5000, 3, 50)
    # A request gives up the GIL at each query and each write to a socket. Beside a thread that
    # computes, it waits so long to get it back: by default 5 ms, a hundred times over.
    sys.setswitchinterval(5e-5)


def _workers(settings: Settings) -> Compute:
    if not settings.dask_scheduler:
        return LocalWorkers(settings.workers, settings.compute_seconds)
    return DaskWorkers(settings.dask_scheduler, settings.compute_seconds)
