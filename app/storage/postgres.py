"""PostgreSQL, which any number of services may share."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, event, func, select

from app.storage.engines import READERS, Engines, UnusableDatabase, engine
from app.storage.store import Head, Store

WRITERS = 8
# The first halves of advisory lock keys: "askm" and "askn" in ASCII.
_MIGRATIONS, _NAMES = 0x61736B6D, 0x61736B6E
# A server that has gone silent is noticed in seconds. The URL's own options come first.
_CONNECTION = {
    "application_name": "asktell",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
# Stronger settings, which wait for a standby, stay as they are.
_DURABLE = """SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
# So that a frozen service cannot keep a study from the others for ever.
_IMPATIENT = "SET lock_timeout = '60s'", "SET idle_in_transaction_session_timeout = '5min'"


@contextmanager
def opened(url: URL, guest: bool = False) -> Iterator[Engines]:
    engines = Engines(
        reading=reader(url),
        # Each statement sees the latest commit, so what is read after locking a study is current.
        writing=_engine(url, "READ COMMITTED", _DURABLE, *_IMPATIENT, pool_size=WRITERS),
        migrating=_engine(url, "READ COMMITTED", _DURABLE, poolclass=NullPool),
        writers=WRITERS,
        store=_SharedStore,
    )
    event.listen(engines.migrating, "begin", _prepare_to_migrate)
    with ExitStack() as stack:
        stack.callback(engines.writing.dispose)
        stack.callback(engines.reading.dispose)
        yield engines


def reader(url: URL) -> Engine:
    read_only = "SET default_transaction_read_only = on"
    return _engine(url, "REPEATABLE READ", read_only, pool_size=READERS + 1)


def _engine(url: URL, isolation: str, *statements: str, **options: Any) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query})
    database = engine(url, isolation_level=isolation, pool_pre_ping=True, **options)

    @event.listens_for(database, "connect")
    def prepare(connection: Any, _: object) -> None:
        for statement in statements:
            connection.execute(statement)
        connection.commit()

    return database


def _prepare_to_migrate(connection: Connection) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise UnusableDatabase(f"the database's encoding is {encoding}; create it with UTF8")
    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATIONS, 0)))


class _SharedStore(Store):
    def head(self, name: str) -> Head | None:
        """A study that does not exist has no row to lock, so a writer locks its name."""
        if (head := super().head(name)) or not self._writing:
            return head
        self._execute(select(func.pg_advisory_xact_lock(_NAMES, zlib.crc32(name.encode()) >> 1)))
        return super().head(name)
