"""Copy every study from one database to another, of either kind."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, delete, insert, select

from app.storage.database import Database, explained, locate, without_secrets
from app.storage.engines import UnusableDatabase
from app.storage.migrate import is_current
from app.storage.tables import metadata, retired_names, studies

ROWS_AT_ONCE = 500


def copy(source: str, target: str) -> int:
    """All or nothing, and as the source was at one moment. Returns the number of studies."""
    with _snapshot(source) as reading, closing(Database(target)) as database:
        failure = f"nothing was copied to {database.location}"
        with explained(failure), database.engines.writing.begin() as writing:
            names = select(studies.c.name)
            if taken := set(reading.scalars(names)) & set(writing.scalars(names)):
                raise UnusableDatabase(f"{failure}: it already has {', '.join(sorted(taken))}")
            _copy_retired_names(reading, writing)
            return _copy_studies(reading, writing)


def back_up(source: str, file: Path) -> int:
    """Into a new SQLite file, which appears only once it is whole."""
    if file.exists():
        raise UnusableDatabase(f"{file} exists, and is not overwritten")
    with explained(f"cannot write {file}"), TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, "draft.db")
        count = copy(source, URL.create("sqlite", database=str(draft)).render_as_string())
        draft.rename(file)
    return count


@contextmanager
def _snapshot(url: str) -> Iterator[Connection]:
    backend, parsed = locate(url)
    engine, location = backend.reader(parsed), without_secrets(parsed)
    try:
        with explained(f"cannot read {location}"), engine.begin() as connection:
            if not is_current(connection):
                raise UnusableDatabase(
                    f"{location} does not have this version's schema. If it is from an older "
                    "version, serve it once, which upgrades it"
                )
            yield connection
    finally:
        engine.dispose()


def _copy_studies(reading: Connection, writing: Connection) -> int:
    # The target may have studies of its own, so it numbers the new ones.
    ids = {}
    for row in reading.execute(select(studies).order_by(studies.c.id)).mappings():
        study = dict(row)
        old = study.pop("id")
        ids[old] = writing.scalar(insert(studies).returning(studies.c.id), study)
    for table in metadata.sorted_tables:
        if table not in (studies, retired_names):
            found = reading.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE))
            for rows in found.mappings().partitions():
                writing.execute(
                    insert(table), [{**r, "study_id": ids[r["study_id"]]} for r in rows]
                )
    return len(ids)


def _copy_retired_names(reading: Connection, writing: Connection) -> None:
    known: dict[str, int] = dict(writing.execute(select(retired_names)).all())
    for name, last_trial_id in reading.execute(select(retired_names)):
        if last_trial_id > known.get(name, 0):
            writing.execute(delete(retired_names).where(retired_names.c.name == name))
            writing.execute(insert(retired_names), {"name": name, "last_trial_id": last_trial_id})
