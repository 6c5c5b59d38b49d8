"""What each kind of database has to provide."""

import json
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic_core import to_json
from sqlalchemy import URL, Engine, create_engine

from app.storage.store import Store

READERS = 8  # one study keeps a few busy at most


class UnusableDatabase(Exception):
    """The service cannot start on this database, and has left it as it was."""


@dataclass(frozen=True)
class Engines:
    reading: Engine
    writing: Engine
    migrating: Engine
    writers: int
    """How many transactions can write at once."""
    store: type[Store] = Store
    turn: AbstractContextManager[object] = nullcontext()  # noqa: RUF009
    """Held around each transaction that writes."""


class Backend(Protocol):
    def opened(self, url: URL, guest: bool = False) -> AbstractContextManager[Engines]:
        """A `guest` may write beside a running service."""

    def reader(self, url: URL) -> Engine:
        """Reads snapshots and changes nothing, so it is safe beside a running service."""


def engine(url: URL, **options: Any) -> Engine:
    return create_engine(
        url,
        json_serializer=lambda value: to_json(value).decode(),
        json_deserializer=json.loads,  # pydantic's stops at a depth that stored histories exceed
        hide_parameters=True,
        **options,
    )
