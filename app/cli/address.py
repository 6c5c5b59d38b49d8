"""Where the service is."""

from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.terminal import failure

if TYPE_CHECKING:
    import asktell

Url = Annotated[
    str | None,
    typer.Option(
        envvar="ASKTELL_URL",
        help="The service. Its key, if it has one, is read from ASKTELL_API_KEY.",
        show_default="where `asktell serve` listens",
    ),
]
RETRY_SECONDS = 2  # someone is waiting at the prompt


def connect(url: str | None, retry_for: float = RETRY_SECONDS) -> "asktell.Client":
    import asktell

    return asktell.Client(url or _local_url(), retry_for=retry_for)


def _local_url() -> str:
    from pydantic import ValidationError

    from app.settings import Settings

    try:
        settings = Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise failure(f"ASKTELL_{str(first['loc'][0]).upper()}: {first['msg']}") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
