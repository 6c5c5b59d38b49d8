"""The queries for named keys, within one transaction."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from app.domain.access import Caller, Role
from app.storage.tables import keys


class StoredKey(NamedTuple):
    name: str
    digest: str
    role: Role
    studies: str | None
    created_at: datetime
    revoked_at: datetime | None = None

    @property
    def caller(self) -> Caller:
        return Caller(name=self.name, role=self.role, studies=self.studies)


_KEYS = select(*keys.c[StoredKey._fields])
_VALID = _KEYS.where(
    keys.c.digest.in_(bindparam("digests", expanding=True)), keys.c.revoked_at.is_(None)
)
_ANY = select(keys.c.name).limit(1)


class Keys:
    def __init__(self, connection: Connection) -> None:
        self._execute = connection.execute

    def exist(self) -> bool:
        """Revoked ones count."""
        return self._execute(_ANY).first() is not None

    def all(self) -> list[StoredKey]:
        return sorted(map(StoredKey._make, self._execute(_KEYS)))

    def valid(self, digests: Collection[str]) -> list[StoredKey]:
        rows = self._execute(_VALID, {"digests": list(digests)}) if digests else ()
        return list(map(StoredKey._make, rows))

    def add(self, key: StoredKey) -> None:
        """In place of a revoked key of that name."""
        self._execute(delete(keys).where(keys.c.name == key.name, keys.c.revoked_at.is_not(None)))
        self._execute(insert(keys), key._asdict())

    def revoke(self, name: str, now: datetime) -> None:
        valid = update(keys).where(keys.c.name == name, keys.c.revoked_at.is_(None))
        self._execute(valid.values(revoked_at=now))

    def forget_revoked(self) -> None:
        self._execute(delete(keys).where(keys.c.revoked_at.is_not(None)))
