"""Run migrations on the service's connection or, for the `alembic` command, on its database."""

from alembic import context
from sqlalchemy import Connection

from app.settings import Settings
from app.storage.database import locate
from app.storage.tables import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    backend, url = locate(Settings().database)
    with backend.opened(url) as engines, engines.migrating.begin() as own:
        migrate(own)
