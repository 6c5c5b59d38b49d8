"""The `asktell` command. Heavy imports wait inside commands, so that `--help` is quick."""

import typer

from app.cli import demo, local, remote

cli = typer.Typer(
    help="An optimisation service for laboratories: ask for an experiment, tell it the result.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
cli.add_typer(local.commands)
cli.add_typer(demo.commands)
cli.add_typer(remote.commands)
