"""Compare and encode lists of candidates a piece at a time, so that other threads go on."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

from app.domain.values import Point
from app.storage.store import Head, Store
from app.studies.encoding import encoded


def _plain(point: Point) -> Point:
    return {k: int(v) if type(v) is float and v.is_integer() else v for k, v in point.items()}


@dataclass
class GivenList:
    points: list[Point] | None

    @cached_property
    def text(self) -> str | None:
        """As it is stored."""
        return None if self.points is None else encoded(self.points).decode()

    @cached_property
    def digest(self) -> str | None:
        """The same whatever the order of the keys, and for 1 as for 1.0."""
        if self.points is None:
            return None
        digest = hashlib.sha256()
        for piece in batched(map(_plain, self.points), 100, strict=False):
            digest.update(json.dumps(piece, sort_keys=True).encode())
        return digest.hexdigest()

    @classmethod
    def stored(cls, store: Store, head: Head) -> GivenList:
        listed = store.candidates(head)
        return cls(listed.points if listed else None)

    def was_ever_of(self, store: Store, head: Head) -> bool:
        """From the cheapest comparison to the dearest."""
        if self.text == store.candidates_json(head):
            return True
        if (replaced := store.replaced_candidates(head)) and self.digest in replaced:
            return True
        return self.digest == self.stored(store, head).digest
