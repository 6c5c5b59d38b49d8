"""Commands that work on the database and settings of this machine."""

from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="Address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="Port to listen on.", show_default="8000")
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(help="A SQLAlchemy URL.", show_default="SQLite in your data folder"),
    ] = None,
) -> None:
    """Run the service. Each option is also a variable: ASKTELL_HOST, and so on."""
    import uvicorn
    from pydantic import ValidationError

    from app.api.application import create_app
    from app.settings import Settings
    from app.storage.database import Database, UnusableDatabase

    given = {"host": host, "port": port, "database": database}
    try:
        settings = Settings(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
        opened = Database(settings.database)
    except ValidationError as error:
        problems = (f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise SystemExit(f"asktell: bad setting for {'; '.join(problems)}") from None
    except UnusableDatabase as error:
        raise SystemExit(f"asktell: {error}") from None
    uvicorn.run(
        create_app(settings, opened),
        host=settings.host,
        port=settings.port,
        access_log=False,
        timeout_keep_alive=75,
    )
