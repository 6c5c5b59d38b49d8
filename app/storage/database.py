"""Open a database, and run transactions on it away from the event loop."""

import asyncio
import copy
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Self
from urllib.parse import unquote

from filelock import Timeout
from sqlalchemy import URL, Engine, make_url
from sqlalchemy.exc import (
    ArgumentError,
    DBAPIError,
    InterfaceError,
    InternalError,
    OperationalError,
)

from app.domain.access import KEYLESS, Caller
from app.domain.errors import Unavailable, Unconfirmed
from app.storage import postgres, sqlite
from app.storage.engines import READERS, Backend, UnusableDatabase
from app.storage.migrate import upgrade
from app.storage.store import Draft, Store

CHECK_SECONDS = 3
_BACKENDS: dict[str, Backend] = {"sqlite": sqlite, "postgresql": postgres, "postgres": postgres}


class Database:
    """Created and brought up to date on opening.

    A `guest` may open it beside a running service, and so leaves an older schema alone.
    """

    def __init__(self, url: str, guest: bool = False) -> None:
        self.caller = KEYLESS
        backend, parsed = locate(url)
        self.location = without_secrets(parsed)
        with ExitStack() as stack:
            with explained(f"cannot open {self.location}"):
                self.engines = stack.enter_context(backend.opened(parsed, guest))
                with self.engines.turn:
                    upgrade(self.engines.migrating, only_if_new=guest)
            self._readers = stack.enter_context(ThreadPoolExecutor(READERS, "read"))
            self._writers = stack.enter_context(ThreadPoolExecutor(self.engines.writers, "write"))
            self._checker = stack.enter_context(ThreadPoolExecutor(1, "check"))
            self.close = stack.pop_all().close

    def seen_by(self, caller: Caller) -> Self:
        """The same database, whose transactions find only that caller's studies."""
        view = copy.copy(self)
        view.caller = caller
        return view

    async def read[Result](self, work: Callable[[Store], Result]) -> Result:
        """All that `work` reads is of one moment."""
        return await self._run(self._readers, self.engines.reading, work)

    async def write[Result](self, work: Callable[[Store], Result]) -> Result:
        """All or nothing, and on disk before this returns."""
        return await self._run(self._writers, self.engines.writing, work)

    async def change[Result](self, work: Callable[[Store], Result]) -> Result:
        """Like `write`, but the writer is held only for the statements, and not for the work.

        `work` runs on a snapshot, where it does not see its own writes. If a study that it opened
        has changed by the time that they are due, it runs again, with the study locked.
        """
        draft = Draft()

        def drafting(store: Store) -> Result:
            store.draft = draft
            return work(store)

        result = await self.read(drafting)
        return await self.write(lambda store: result if store.apply(draft) else work(store))

    async def check[Result](self, work: Callable[[Store], Result]) -> Result:
        """A brief `read` on a thread of its own, so that it never waits behind long ones."""
        return await self._run(self._checker, self.engines.reading, work)

    async def answers(self) -> bool:
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                await self.check(lambda store: store.head(""))
        except Unavailable, TimeoutError:
            return False
        return True

    async def _run[Result](
        self, threads: ThreadPoolExecutor, engine: Engine, work: Callable[[Store], Result]
    ) -> Result:
        writing, committing = engine is self.engines.writing, False

        def transact() -> Result:
            nonlocal committing
            with self.engines.turn if writing else nullcontext(), engine.begin() as connection:
                result = work(self.engines.store(connection, writing, self.caller))
                committing = writing
            return result

        try:
            return await asyncio.get_running_loop().run_in_executor(threads, transact)
        except (OperationalError, InterfaceError, InternalError) as error:
            kind = Unconfirmed if committing and error.connection_invalidated else Unavailable
            raise kind(f"the database failed: {_cause(error)}") from error
        except Timeout as error:
            raise Unavailable("another process keeps the database locked") from error


def locate(url: str) -> tuple[Backend, URL]:
    try:
        parsed = make_url(url)
    except ArgumentError, ValueError:
        raise UnusableDatabase("the database must be a URL, such as sqlite:///studies.db") from None
    if (kind := parsed.get_backend_name()) not in _BACKENDS:
        raise UnusableDatabase(f"{kind} is not supported; use sqlite or postgresql")
    return _BACKENDS[kind], parsed


def without_secrets(url: URL) -> str:
    """To be read by people, so a Windows path keeps its colon and backslashes."""
    return unquote(url.difference_update_query(["password", "sslpassword"]).render_as_string())


@contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, OSError) as error:
        raise UnusableDatabase(f"{failure}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    cause = getattr(error, "orig", error)
    # SQLite says only "disk I/O error" when a quota, or a file system's own limit, stops a write.
    cramped = getattr(cause, "sqlite_errorname", "") in (
        "SQLITE_IOERR_WRITE",
        "SQLITE_IOERR_SHMSIZE",
    )
    return str(cause).partition("\n")[0] + "; the disk may be full" * cramped
