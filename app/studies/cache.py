"""Parsed definitions and tables of trials, checked against the database at every use."""

import threading
from dataclasses import dataclass, replace

from cachetools import LRUCache

from app.domain.candidates import read_candidates
from app.domain.errors import StudyNotFound, shown
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.jobs import Snapshot
from app.storage.store import Head, Store

BUDGET_BYTES = 256 * 2**20
DEFINITION_BYTES = 2**18  # a generous guess, which also caps the number of entries


@dataclass(frozen=True)
class _Entry:
    study: Study
    candidates: Array | None
    table: Table
    edit: int

    def size(self) -> int:
        listed = 0 if self.candidates is None else self.candidates.nbytes
        numbers = 2 * len(self.table) * (len(self.study.parameters) + len(self.study.measured))
        return min(DEFINITION_BYTES + listed + 8 * numbers, BUDGET_BYTES)


class Cache:
    def __init__(self) -> None:
        self._entries: LRUCache[tuple[int, int], _Entry] = LRUCache(BUDGET_BYTES, _Entry.size)
        self._lock = threading.Lock()

    def open(self, store: Store, name: str) -> tuple[Head, Study]:
        head = store.head(name) if name.isprintable() else None
        if head is None:
            raise StudyNotFound(f"there is no study named {shown(name)}; GET /studies lists them")
        return head, self.study(store, head)

    def study(self, store: Store, head: Head) -> Study:
        return self._entry(store, head).study

    def snapshot(self, store: Store, head: Head) -> Snapshot:
        """Call this before the transaction writes: what it reads is kept even after a rollback."""
        entry = self._entry(store, head)
        if entry.edit > head.edit:  # a later transaction was here first
            entry = replace(entry, table=Table.of(entry.study, store.records(head, since=0)))
        elif entry.edit < head.edit:
            news = Table.of(entry.study, store.records(head, since=entry.edit))
            entry = self._keep(
                head, replace(entry, table=entry.table.updated(news), edit=head.edit)
            )
        return Snapshot(entry.study, entry.candidates, entry.table, store.state(head), head.turn)

    def _entry(self, store: Store, head: Head) -> _Entry:
        with self._lock:
            entry = self._entries.get((head.id, head.revision))
        if entry:
            return entry
        *past, definition = store.definitions(head)
        study = Study(definition, past)
        candidates = read_candidates(study, store.candidates(head))
        return self._keep(head, _Entry(study, candidates, Table.of(study, []), edit=0))

    def _keep(self, head: Head, entry: _Entry) -> _Entry:
        with self._lock:
            self._entries[head.id, head.revision] = entry
        return entry
