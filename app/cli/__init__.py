"""The `asktell` command. Heavy imports are lazy, so that `--help` is quick."""

import io
import sys
from pathlib import Path

import typer

from app.cli import demo, keys, local, remote

commands = typer.Typer(
    help="An optimisation service for laboratories: ask for an experiment, tell it the result.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
commands.add_typer(local.commands)
commands.add_typer(keys.commands)
commands.add_typer(demo.commands)
commands.add_typer(remote.commands)


def cli() -> None:
    # The wheel's own copy of the client comes before an asktell-client of another version.
    sys.path.insert(0, str(Path(__file__).parents[1] / "bundled"))
    # Windows gives a pipe or a file its legacy code page, which lacks most letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Or, on Windows, Typer would expand %, $, * and [ ] in headers, file names and passwords.
    commands(windows_expand_args=False)
