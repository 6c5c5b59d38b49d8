"""Commands that work on the database and settings of this machine."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
lazy import uvicorn
lazy from pydantic import ValidationError

lazy from app.api.application import create_app
lazy from app.settings import Settings
lazy from app.storage import transfer
lazy from app.storage.database import Database
lazy from app.storage.engines import UnusableDatabase

commands = typer.Typer()

OPEN_FILES = 10_000

DatabaseUrl = Annotated[
    str | None, typer.Option(help="A SQLAlchemy URL.", show_default="SQLite in your data folder")
]


@commands.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="Address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="Port to listen on.", show_default="8000")
    ] = None,
    database: DatabaseUrl = None,
) -> None:
    """Run the service. Each option is also a variable: ASKTELL_HOST, and so on."""
    with configured(host=host, port=port, database=database) as settings:
        app = create_app(settings, Database(settings.database))
    _allow_many_connections()
    uvicorn.run(
        app,
        host=settings.host,
        port=settings.port,
        log_config=None,
        log_level=settings.log_level,
        access_log=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=settings.shutdown_seconds,
    )


@commands.command()
def key() -> None:
    """Show the API key that a service with these settings asks for."""
    with configured() as settings:
        if not (found := settings.full_key()):
            raise SystemExit("asktell: no key is set; set ASKTELL_API_KEY or ASKTELL_API_KEY_FILE")
        print(found.get_secret_value())


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The new file.")], database: DatabaseUrl = None
) -> None:
    """Save every study in one SQLite file. Safe while the service runs."""
    with configured(database=database) as settings:
        print(f"Studies saved in {file}: {transfer.back_up(settings.database, file)}")


@commands.command()
def copy(
    source: Annotated[str, typer.Argument(help="A database URL. It is only read.")],
    target: Annotated[
        str | None, typer.Argument(help="Another.", show_default="the service's database")
    ] = None,
) -> None:
    """Copy every study to another database: to move to PostgreSQL, or to restore a backup."""
    with configured(database=target) as settings:
        copied = transfer.copy(source, settings.database)
    print(f"Studies copied: {copied.studies}")
    if copied.keys_left_out:
        print("The named keys were not, because the target had studies or keys of its own.")


def _allow_many_connections() -> None:
    """Each is an open file, and a shell starts with a limit of only 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            allowed = OPEN_FILES if hard < 0 else min(OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


@contextmanager
def configured(**options: Any) -> Iterator[Settings]:
    """Options come before variables. What the user can mend is said without a traceback."""
    try:
        yield Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problems = (
            ": ".join([*map(str, found["loc"]), found["msg"].removeprefix("Value error, ")])
            for found in error.errors()
        )
        raise SystemExit(f"asktell: bad setting: {'; '.join(problems)}") from None
    except (UnusableDatabase, OSError) as error:
        raise SystemExit(f"asktell: {error}") from None
