"""Copy every study from one database to another, of either kind."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import URL, Connection, delete, insert, inspect, select

from app.settings import sqlite_url
from app.storage import sqlite
from app.storage.database import Database, explained, locate, without_secrets
from app.storage.engines import UnusableDatabase
from app.storage.migrate import is_current, upgrade
from app.storage.tables import keys, metadata, retired_names, studies

ROWS_AT_ONCE = 500


class Copied(NamedTuple):
    studies: int
    keys_left_out: bool


def copy(source: str, target: str) -> Copied:
    """All or nothing, and as the source was at one moment."""
    with _snapshot(source) as reading, closing(Database(target)) as database:
        failure = f"nothing was copied to {database.location}"
        with explained(failure), database.engines.turn, database.engines.writing.begin() as writing:
            names = select(studies.c.name)
            if taken := set(reading.scalars(names)) & set(writing.scalars(names)):
                raise UnusableDatabase(f"{failure}: it already has {', '.join(sorted(taken))}")
            _copy_retired_names(reading, writing)
            left_out = _copy_keys(reading, writing)
            return Copied(_copy_studies(reading, writing), left_out)


def back_up(source: str, file: Path) -> int:
    """Into a new SQLite file, which appears only once it is whole."""
    if file.exists():
        raise UnusableDatabase(f"{file} exists, and is not overwritten")
    # Drafted on a local disk, because SQLite's locks and log do not work on a network share.
    with explained(f"cannot write {file}"), TemporaryDirectory() as folder:
        draft = Path(folder, "draft.db")
        count = copy(source, sqlite_url(draft)).studies
        with closing(sqlite3.connect(draft)) as connection:
            # In WAL mode, even a program that only reads it must be able to write beside it.
            connection.execute("PRAGMA journal_mode=DELETE")
        _publish(draft, file)
    return count


def _publish(draft: Path, file: Path) -> None:
    partial = file.with_name(f"{file.name}.{secrets.token_hex(4)}.partial")
    try:
        with draft.open("rb") as reading, partial.open("xb") as writing:
            shutil.copyfileobj(reading, writing)
            writing.flush()
            os.fsync(writing.fileno())
        partial.rename(file)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _snapshot(url: str) -> Iterator[Connection]:
    backend, parsed = locate(url)
    location = without_secrets(parsed)
    with explained(f"cannot read {location}"), ExitStack() as stack:
        if parsed.get_backend_name() == "sqlite":
            # A file at rest may be old, read-only or on a share. A copy of it is none of these.
            local = Path(stack.enter_context(TemporaryDirectory()), "source.db")
            if _copy_at_rest(sqlite.file_of(parsed), local):
                parsed = parsed.set(database=str(local))
                _upgrade_copy(parsed)
        engine = backend.reader(parsed)
        stack.callback(engine.dispose)
        connection = stack.enter_context(engine.begin())
        if not is_current(connection):
            raise UnusableDatabase(
                f"{location} does not have this version's schema. If it is from an older "
                "version, serve it once, which upgrades it"
            )
        yield connection


def _copy_at_rest(file: Path, to: Path) -> bool:
    """False if a service is writing the file, or was killed: part of it is then in a log."""

    def changed_at() -> int | None:
        for log in (Path(f"{file}-wal"), Path(f"{file}-journal")):
            with suppress(FileNotFoundError):
                if log.stat().st_size:
                    return None
        return file.stat().st_mtime_ns

    if (before := changed_at()) is None:
        return False
    shutil.copyfile(file, to)
    return changed_at() == before


def _upgrade_copy(url: URL) -> None:
    with sqlite.opened(url) as engines:
        # Or any other program's file would become a valid source of no studies.
        if inspect(engines.migrating).has_table(studies.name):
            upgrade(engines.migrating)


def _copy_studies(reading: Connection, writing: Connection) -> int:
    # The target may have studies of its own, so it numbers the new ones.
    ids = {}
    for row in reading.execute(select(studies).order_by(studies.c.id)).mappings():
        study = dict(row)
        old = study.pop("id")
        ids[old] = writing.scalar(insert(studies).returning(studies.c.id), study)
    for table in metadata.sorted_tables:
        if table not in (studies, retired_names, keys):
            found = reading.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE))
            for rows in found.mappings().partitions():
                writing.execute(
                    insert(table), [{**r, "study_id": ids[r["study_id"]]} for r in rows]
                )
    return len(ids)


def _copy_keys(reading: Connection, writing: Connection) -> bool:
    """Only into an empty database, or they would open studies that they were never meant for.

    Returns whether any were left out.
    """
    rows = [dict(row) for row in reading.execute(select(keys)).mappings()]
    in_use = any(writing.scalar(select(table.c.name).limit(1)) for table in (studies, keys))
    if rows and not in_use:
        writing.execute(insert(keys), rows)
    return bool(rows) and in_use


def _copy_retired_names(reading: Connection, writing: Connection) -> None:
    known: dict[str, int] = dict(writing.execute(select(retired_names)).all())
    for name, last_trial_id in reading.execute(select(retired_names)):
        if last_trial_id > known.get(name, 0):
            writing.execute(delete(retired_names).where(retired_names.c.name == name))
            writing.execute(insert(retired_names), {"name": name, "last_trial_id": last_trial_id})
