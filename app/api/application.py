"""Put the service together."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from app import dashboard
from app.api import openapi, problems
from app.api.access import PUBLIC_FOLDER, Access, is_loopback
from app.api.routes import ROUTERS
from app.api.routes.common import Running
from app.domain.errors import Unavailable
from app.domain.values import Value
from app.settings import Settings
from app.storage.database import Database
from app.studies.service import Service, running
from app.studies.workers import Compute, LocalWorkers

log = logging.getLogger(__name__)

DESCRIPTION = """Create a study, ask `/suggest` for the next experiment under today's context,
run it, and post the result to `/observe`. Errors are `application/problem+json`."""


class Health(Value):
    status: Literal["ok"]


def create_app(
    settings: Settings, database: Database | None = None, compute: Compute | None = None
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Service]]:
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("app").setLevel(logging.INFO)
        opened = database or Database(settings.database)
        log.info("studies are stored in %s", opened.location)
        if not settings.api_key and not is_loopback(settings.host):
            log.warning("ASKTELL_API_KEY is not set, so only callers on this machine are answered")
        workers = compute or LocalWorkers(settings.workers, settings.compute_seconds)
        async with running(opened, workers) as service:
            yield {"service": service}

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

    @app.get("/health", tags=["Service"])
    async def health(service: Running) -> Health:
        """200 while the service can suggest, and 503 otherwise."""
        if not await service.database.answers():
            raise Unavailable("the database does not answer")
        return Health(status="ok")

    dashboard.install(app)
    app.add_middleware(Access, key=settings.api_key)
    problems.install(app)
    openapi.install(app)
    return app
