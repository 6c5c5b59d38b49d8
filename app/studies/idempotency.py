"""Answer a repeated request with its first answer."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple, Self

from pydantic import BaseModel

from app.domain.access import Caller
from app.domain.errors import KeyReused, shown
from app.storage.store import Head, Store, StoredReply
from app.studies.encoding import as_json


class Reply(NamedTuple):
    """An answer as JSON, so that a repeat gets the very same one."""

    status: int
    body: str

    @classmethod
    def of(cls, answer: BaseModel, status: int = 200) -> Self:
        return cls(status, as_json(answer))


@dataclass
class Once:
    """The `Idempotency-Key` of one request. Without a key, nothing is kept."""

    route: str
    key: str | None
    request: object

    def earlier(self, store: Store, head: Head) -> Reply | None:
        stored = self.key and store.reply(head, self.route, self.key)
        if not stored:
            return None
        if stored.fingerprint != self._seen_by(store.caller):
            same = stored.fingerprint.startswith(self._fingerprint)
            how = "by a key for other studies" if same else "with another body or query"
            raise KeyReused(f"the Idempotency-Key {shown(self.key)} was used {how}")
        return Reply(stored.status, stored.body)

    def is_used(self, store: Store, head: Head) -> bool:
        return bool(self.key and store.reply(head, self.route, self.key))

    def keep(self, store: Store, head: Head, reply: Reply) -> Reply:
        """Call this in the transaction that does the work, so that both happen or neither."""
        if self.key:
            stored = StoredReply(self._seen_by(store.caller), *reply)
            store.add_reply(head, self.route, self.key, stored)
        return reply

    def prepare(self) -> None:
        """Work out now what `keep` needs, which takes a while for a large request."""
        if self.key:
            _ = self._fingerprint

    def _seen_by(self, caller: Caller) -> str:
        """An answer may name other studies, so it is repeated only to those who see the same."""
        return self._fingerprint + (caller.studies or "")

    @cached_property
    def _fingerprint(self) -> str:
        content = json.dumps(self.request, default=_plain, sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()


def _plain(part: BaseModel | MappingProxyType[str, object]) -> object:
    if isinstance(part, MappingProxyType):
        return part.copy()
    # The encoder calls back for each point that is wrapped, and only then can other threads run.
    listed = {
        name: [MappingProxyType(point) for point in field]
        for name, field in vars(part).items()
        if type(field) is list and field and type(field[0]) is dict
    }
    # Without defaults, so that a field added in a later version leaves old keys valid.
    return part.model_dump(exclude=set(listed), exclude_defaults=True, warnings=False) | listed
