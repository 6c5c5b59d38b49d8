"""Named keys. These commands work on the database, so they need no key and no running service."""

from collections.abc import Callable, Coroutine
from contextlib import closing
from typing import Annotated, Any, Literal
lazy import asyncio

import typer

from app.cli.local import DatabaseUrl, configured
from app.cli.terminal import failure, printable, say
lazy from app.domain.access import named_key
lazy from app.domain.errors import Refusal
lazy from app.storage.database import Database, explained
lazy from app.studies import keys

commands = typer.Typer(
    name="keys", help="Give each rig, team or agent a key of its own.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Trials show it as `by`.")]


@commands.command()
def add(
    name: Name,
    role: Annotated[
        Literal["read", "run", "manage"],
        typer.Option(
            help="run may also suggest, observe, queue and import. "
            "manage may also create, change, correct and delete."
        ),
    ],
    studies: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help='Only studies named like this, such as "team-a-*". Repeatable.',
            show_default="all",
        ),
    ] = None,
    database: DatabaseUrl = None,
) -> None:
    """Make a key, and show it this once. From then on, every caller needs a key."""

    async def work(opened: Database) -> None:
        say(await keys.add(opened, named_key(name, role, studies or ())))
        _remark(f"Keep this key now: {opened.location} holds only its hash.")
        _remark("A service on that database answers only callers with a key.")

    _on(database, work)


@commands.command("list")
def list_keys(database: DatabaseUrl = None) -> None:
    """List the keys' names, roles and patterns."""

    async def work(opened: Database) -> None:
        if not (found := await keys.read_all(opened)):
            say(f"{opened.location} has no named keys. `asktell keys add` makes one.")
            return
        rows = [("name", "role", "studies", "added (UTC)", "revoked")]
        for key in found:
            added, revoked = (
                f"{time:%Y-%m-%d %H:%M}" if time else ""
                for time in (key.created_at, key.revoked_at)
            )
            rows.append((key.name, key.role, key.studies or "*", added, revoked))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            say("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())

    _on(database, work)


@commands.command()
def revoke(name: Name, database: DatabaseUrl = None) -> None:
    """Refuse a key from the next request on, on every replica. Its trials keep its name."""

    async def work(opened: Database) -> None:
        await keys.revoke(opened, name)
        say(f"The key {name} is revoked.")
        if all(key.revoked_at for key in await keys.read_all(opened)):
            _remark("No named key is left, and callers still need a key.")
            _remark("Add one, use ASKTELL_API_KEY, or run `asktell keys reset`.")

    _on(database, work)


@commands.command()
def reset(database: DatabaseUrl = None) -> None:
    """Forget the keys once all are revoked, so that this machine needs none again."""

    async def work(opened: Database) -> None:
        await keys.reset(opened)
        say("There are no named keys. Unless ASKTELL_API_KEY is set, this machine needs no key.")

    _on(database, work)


def _on(url: str | None, work: Callable[[Database], Coroutine[Any, Any, None]]) -> None:
    with (
        configured(database=url) as settings,
        closing(Database(settings.database, guest=True)) as database,
        explained("the keys were not changed"),
    ):
        try:
            asyncio.run(work(database))
        except Refusal as refusal:
            raise failure(refusal.detail) from None


def _remark(text: str) -> None:
    """On standard error, so that a script can capture the key alone."""
    typer.echo(printable(text), err=True)
