"""Named keys: make them, revoke them, and look up the one that a request brings."""

import asyncio
import hashlib
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from app.domain.access import Caller
from app.domain.errors import invalid, not_among, shown
from app.storage.database import Database
from app.storage.keys import StoredKey
from app.storage.store import Store

PREFIX = "asktell_"  # so that people and secret scanners know one when they see it


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


async def add(database: Database, caller: Caller) -> str:
    """Returns the secret, which is not stored."""
    name, secret = str(caller.name), PREFIX + secrets.token_hex(32)

    def write(store: Store) -> None:
        if any(key.name == name and not key.revoked_at for key in store.keys.all()):
            raise invalid(f"a key named {shown(name)} exists; revoke it first, or use another name")
        now = datetime.now(UTC)
        store.keys.add(StoredKey(name, _digest(secret), caller.role, caller.studies, now))

    await database.write(write)
    return secret


async def read_all(database: Database) -> list[StoredKey]:
    return await database.read(lambda store: store.keys.all())


async def revoke(database: Database, name: str) -> None:
    """Its row stays, or revoking the last key would open the service to callers with none."""

    def write(store: Store) -> None:
        if name not in (names := [key.name for key in store.keys.all()]):
            raise invalid(not_among(name, f"a key in {database.location}", names))
        store.keys.revoke(name, datetime.now(UTC))

    await database.write(write)


async def reset(database: Database) -> None:
    """As if there had never been a named key."""

    def write(store: Store) -> None:
        if valid := [key.name for key in store.keys.all() if not key.revoked_at]:
            raise invalid(f"revoke the keys that are still valid first: {shown(valid, 300)}")
        store.keys.forget_revoked()

    await database.write(write)


class Found(NamedTuple):
    caller: Caller | None
    keys_exist: bool


class Lookup:
    """Asks the database at every request, so that a revocation holds at once on every replica.

    Requests that arrive during one query share the next. So however many there are, and however
    slow the database is, none waits for more than two.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._turn = database, asyncio.Lock()
        self._digests: set[str] = set()
        self._next: asyncio.Task[tuple[dict[str, Caller], bool]] | None = None
        self.keys_existed = True
        """At the last query that was answered."""

    async def find(self, secret: str) -> Found:
        digest = _digest(secret) if secret.startswith(PREFIX) else ""
        if digest:
            self._digests.add(digest)
        self._next = self._next or asyncio.create_task(self._query())
        callers, exist = await asyncio.shield(self._next)
        return Found(callers.get(digest), exist)

    async def _query(self) -> tuple[dict[str, Caller], bool]:
        def read(store: Store) -> tuple[dict[str, Caller], bool]:
            callers = {key.digest: key.caller for key in store.keys.valid(digests)}
            return callers, bool(callers) or store.keys.exist()

        async with self._turn:
            digests, self._digests, self._next = self._digests, set(), None
            callers, self.keys_existed = await self._database.check(read)
            return callers, self.keys_existed
