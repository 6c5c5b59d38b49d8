"""The application inside the test's process, for what a real socket or worker cannot stage."""

import asyncio
import threading
from contextlib import contextmanager

from starlette.testclient import TestClient

from app.api.application import create_app
from app.settings import Settings
from app.studies.workers import run_job

_ENGINE = threading.Lock()  # it is not safe on two threads at once


class Inline:
    """Runs the engine on a thread, and `before` ahead of every job."""

    def __init__(self, before=lambda job: None):
        self.before = before

    async def start(self):
        pass

    async def stop(self):
        pass

    def check(self):
        pass

    async def run(self, job):
        await asyncio.to_thread(self.before, job)
        return await asyncio.to_thread(_run_alone, job)


def _run_alone(job):
    with _ENGINE:
        return run_job(job)


@contextmanager
def inline_service(folder, caller="127.0.0.1", compute=None, **settings):
    settings = Settings(
        **{"database": f"sqlite:///{folder / 'studies.db'}", "api_key": None} | settings
    )
    app = create_app(settings, compute=compute or Inline())
    with TestClient(
        app, "http://localhost:8000", client=(caller, 50000), raise_server_exceptions=False
    ) as http:
        yield http
