"""Open a database, and run transactions on it away from the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from sqlalchemy import Engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from app.domain.errors import Unavailable
from app.storage import sqlite
from app.storage.engines import READERS, UnusableDatabase
from app.storage.migrate import upgrade
from app.storage.store import Store

__all__ = ["Database", "UnusableDatabase"]

Result = TypeVar("Result")


class Database:
    """Created and brought up to date on opening."""

    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            raise UnusableDatabase(
                "the database must be a URL, such as sqlite:///studies.db"
            ) from None
        if parsed.get_backend_name() != "sqlite":
            raise UnusableDatabase(f"{parsed.get_backend_name()} is not supported; use sqlite")
        self.location = parsed.render_as_string(hide_password=True)
        with ExitStack() as stack:
            try:
                self._engines = stack.enter_context(sqlite.opened(parsed))
                upgrade(self._engines.migrating)
            except (DBAPIError, OSError) as error:
                cause = getattr(error, "orig", error)
                raise UnusableDatabase(f"cannot open {self.location}: {cause}") from None
            self._readers = stack.enter_context(ThreadPoolExecutor(READERS, "read"))
            self._writers = stack.enter_context(ThreadPoolExecutor(self._engines.writers, "write"))
            self.close = stack.pop_all().close

    async def read(self, work: Callable[[Store], Result]) -> Result:
        """All that `work` reads is of one moment."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._readers, _transact, self._engines.reading, False, work
        )

    async def write(self, work: Callable[[Store], Result]) -> Result:
        """All or nothing, and on disk before this returns."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._writers, _transact, self._engines.writing, True, work
        )


def _transact(engine: Engine, writing: bool, work: Callable[[Store], Result]) -> Result:
    try:
        with engine.begin() as connection:
            return work(Store(connection, writing))
    except OperationalError as error:
        raise Unavailable(f"the database failed: {error.orig}") from error
