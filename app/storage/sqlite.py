"""SQLite, set up so that no commit is lost."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, NullPool, event

from app.storage.engines import READERS, Engines, UnusableDatabase, engine

TURN_SECONDS = 60


@contextmanager
def opened(url: URL, guest: bool = False) -> Iterator[Engines]:
    """One service owns the file and writes through one connection. Guests take turns with it.

    Before SQLite 3.51.3, a checkpoint that races a write on another connection can lose commits.
    A checkpoint follows a commit, outside SQLite's own write lock but within the turn.
    """
    path = file_of(url)
    path.parent.mkdir(parents=True, exist_ok=True)
    url = url.set(database=str(path))
    with ExitStack() as stack:
        try:
            if not guest:
                stack.enter_context(FileLock(f"{path}.lock", timeout=0, thread_local=False))
        except Timeout:
            raise UnusableDatabase(f"another asktell service is using {path}") from None
        # A deferred transaction that reads and then writes fails at once if a commit came between.
        write, durable = "BEGIN IMMEDIATE", "synchronous=FULL"
        engines = Engines(
            reading=_configured(engine(url, pool_size=READERS + 1), "BEGIN", "query_only=ON"),
            writing=_configured(
                engine(url, pool_size=1),
                write,
                "journal_mode=WAL",
                durable,
                "fullfsync=ON",
                "foreign_keys=ON",
            ),
            # Alembic rebuilds a table to alter it; with foreign keys on, that deletes its children.
            migrating=_configured(
                engine(url, poolclass=NullPool), write, durable, "foreign_keys=OFF"
            ),
            writers=1,
            turn=FileLock(
                f"{path}.write.lock", TURN_SECONDS, poll_interval=0.001, preserve_lock_file=True
            ),
        )
        stack.callback(engines.writing.dispose)  # last, so that it folds the log into the file
        stack.callback(engines.reading.dispose)
        yield engines


def reader(url: URL) -> Engine:
    # Not `as_uri`, which makes a host of the server in a network path, and SQLite refuses hosts.
    uri = "file:" + quote(bytes(file_of(url)), safe="")
    # Opened read-only, a connection never checkpoints, and never creates a missing file.
    url = url.set(database=uri).update_query_dict({"mode": "ro", "uri": "true"})
    return _configured(engine(url), "BEGIN")


def file_of(url: URL) -> Path:
    if url.host or url.database in (None, "", ":memory:") or "uri" in url.query:
        raise UnusableDatabase("SQLite needs the path of a file, as in sqlite:///studies.db")
    return Path(str(url.database)).expanduser().resolve()


def _configured(database: Engine, begin: str, *pragmas: str) -> Engine:
    @event.listens_for(database, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # the driver's own BEGIN comes too late, or not at all
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")

    event.listen(database, "begin", lambda connection: connection.exec_driver_sql(begin))
    return database
