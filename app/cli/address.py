"""Where the service is."""

from typing import Annotated

import typer

from app.cli.local import configured
lazy import asktell

Url = Annotated[
    str | None,
    typer.Option(
        envvar="ASKTELL_URL",
        help="The service. Its key, if it has one, is read from ASKTELL_API_KEY.",
        show_default="where `asktell serve` listens",
    ),
]
RETRY_SECONDS = 2  # someone is waiting at the prompt


def connect(url: str | None, retry_for: float = RETRY_SECONDS) -> asktell.Client:
    if url:
        return asktell.Client(url, retry_for=retry_for)
    with configured() as settings:
        key = settings.full_key()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    url = f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
    return asktell.Client(url, key.get_secret_value() if key else "", retry_for=retry_for)
