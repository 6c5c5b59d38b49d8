"""Bring a database to this version's schema."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, inspect

from app.storage.engines import UnusableDatabase
from app.storage.tables import metadata


def configuration() -> Config:
    config = Config()
    # Found beside the package, not by import, which a user's own `migrations` could shadow.
    location = str(files("app")) + "/../migrations"
    config.set_main_option("script_location", location.replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    latest = ScriptDirectory.from_config(configuration()).get_current_head()
    return MigrationContext.configure(connection).get_current_heads() == (latest,)


def upgrade(engine: Engine, only_if_new: bool = False) -> None:
    """In one transaction, so that a failed upgrade changes nothing."""
    config = configuration()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with engine.begin() as connection:
        stored = MigrationContext.configure(connection).get_current_heads()
        if unknown := set(stored) - known:
            raise UnusableDatabase(
                f"the database has schema revision {min(unknown)}, which this version does not "
                "know: it was written by a newer asktell, or by another program. It is untouched"
            )
        if not stored and (
            foreign := metadata.tables.keys() & inspect(connection).get_table_names()
        ):
            raise UnusableDatabase(f"the database has another program's table {min(foreign)!r}")
        if only_if_new and stored and not is_current(connection):
            raise UnusableDatabase(
                "the database is from an older version; serve it once, which upgrades it"
            )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
