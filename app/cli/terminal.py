"""Print other people's text, and fail in one line for each cause."""

from collections.abc import Iterator
from contextlib import contextmanager
lazy import logging

import typer

lazy import asktell


def printable(text: object) -> str:
    """Control characters become escapes, so that a name or a cell cannot drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def say(text: object = "") -> None:
    typer.echo(printable(text))


def failure(*causes: object) -> SystemExit:
    return SystemExit("\n".join(f"asktell: {printable(cause)}" for cause in causes))


@contextmanager
def one_line_errors() -> Iterator[None]:
    # The commands print warnings themselves.
    logging.getLogger("asktell").setLevel(logging.CRITICAL)
    try:
        yield
    except asktell.Error as error:
        advice = {
            "urn:asktell:no-answer": ". Run `asktell serve`, or give --url",
            "urn:asktell:unauthorised": ". Set ASKTELL_API_KEY to the service's key",
        }
        cause = "the API key is missing or wrong" if error.status == 401 else error.detail
        others = [fault.detail for fault in error.errors if fault.detail not in error.detail]
        raise failure(cause + advice.get(error.type, ""), *others) from None
    except BrokenPipeError:
        raise  # as in `asktell export | head`; Typer ends quietly
    except OSError as error:
        raise failure(f"{error.filename}: {error.strerror}" if error.filename else error) from None
