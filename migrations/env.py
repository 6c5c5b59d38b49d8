"""Run migrations on the service's connection or, for the `alembic` command, on its database."""

from alembic import context
from sqlalchemy import Connection, create_engine

from app.settings import Settings
from app.storage.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with create_engine(Settings().database).begin() as own:
        migrate(own)
