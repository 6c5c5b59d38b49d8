"""Parsed definitions and tables of trials, checked against the database at every use.

Counters alone do not show that an entry still holds: a database that is restored, or fails over
to an older replica, counts through the same numbers again with other data.
"""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from app.domain.candidates import Candidates, read_candidates, rows_of
from app.domain.errors import no_study
from app.domain.study import Study
from app.domain.table import Table
from app.engine.jobs import Earlier, Snapshot
from app.storage.store import Head, Store

BUDGET_BYTES = 256 * 2**20
DEFINITION_BYTES = 2**18  # a generous guess, which also caps the number of entries


@dataclass(frozen=True)
class _Entry:
    study: Study
    candidates: Candidates | None
    table: Table
    edits: NDArray[np.int64]
    """The edit that last wrote each trial of the table."""
    batches: NDArray[np.int64]
    """Of each trial, or 0."""
    edit: int | None
    """None while it holds only the definition, which is all that most requests need."""

    @classmethod
    def empty(cls, study: Study, candidates: Candidates | None = None) -> _Entry:
        none = np.zeros(0, np.int64)
        return cls(study, candidates, Table.of(study, []), none, none, edit=None)

    @cached_property
    def packed(self) -> bytes:
        return Earlier.pack(self.study, self.table)

    def size(self) -> int:
        listed = 0 if self.candidates is None else self.candidates.size()
        numbers = 2 * len(self.table) * (len(self.study.parameters) + len(self.study.measured) + 1)
        return min(DEFINITION_BYTES + listed + 8 * numbers, BUDGET_BYTES)

    def caught_up(self, store: Store, head: Head) -> _Entry:
        """With the trials written since or, if the database has another past, with all anew."""
        records = store.records(head, since=self.edit or 0)
        numbers = np.array([(r.id, r.edit, r.batch or 0) for r in records], np.int64)
        ids, *news = numbers.reshape(-1, 3).T
        # Edits rise by random steps. So if the trials that were not written since have the same
        # last edit here and there, they have the same past.
        last = self.edits[~np.isin(self.table.ids, ids)].max(initial=0)
        if self.edit and last != store.last_edit(head, up_to=self.edit):
            return _Entry.empty(self.study, self.candidates).caught_up(store, head)
        table = self.table.updated(Table.of(self.study, records))
        merged = np.zeros((2, len(table)), np.int64)
        merged[:, : len(self.edits)] = self.edits, self.batches
        merged[:, np.searchsorted(table.ids, ids)] = news
        return replace(self, table=table, edits=merged[0], batches=merged[1], edit=head.edit)


class Cache:
    def __init__(self) -> None:
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(BUDGET_BYTES, _Entry.size)
        self._lock = threading.Lock()

    def open(self, store: Store, name: str) -> tuple[Head, Study]:
        head = store.head(name) if name.isprintable() else None
        if head is None:
            raise no_study(name)
        return head, self.study(store, head)

    def study(self, store: Store, head: Head) -> Study:
        return self._entry(store, head).study

    def snapshot(self, store: Store, head: Head) -> Snapshot:
        entry = self._current(store, head)
        rows = rows_of(entry.candidates)
        return Snapshot(entry.study, rows, entry.table, store.state(head), head.turn)

    def candidates(self, store: Store, head: Head) -> Candidates | None:
        return self._current(store, head).candidates

    def batches(self, store: Store, head: Head) -> NDArray[np.int64]:
        """Of each trial in the snapshot's table, or 0."""
        return self._current(store, head).batches

    def offer(self, head: Head, study: Study, candidates: Candidates | None) -> None:
        """What was just worked out for a new definition, so that it need not be read again."""
        self._keep(head, _Entry.empty(study, candidates))

    def packed(self, store: Store, head: Head) -> bytes:
        """The study as a source for another."""
        return self._current(store, head).packed

    def _current(self, store: Store, head: Head) -> _Entry:
        entry = self._entry(store, head)
        if entry.edit is None and entry.candidates is None:
            entry = replace(entry, candidates=read_candidates(entry.study, store.candidates(head)))
        if entry.edit != head.edit:
            entry = self._keep(head, entry.caught_up(store, head))
        return entry

    def _entry(self, store: Store, head: Head) -> _Entry:
        with self._lock:
            entry = self._entries.get(head.definition)
        if entry:
            return entry
        *past, definition = store.definitions(head)
        return self._keep(head, _Entry.empty(Study(definition, past)))

    def _keep(self, head: Head, entry: _Entry) -> _Entry:
        with self._lock:
            self._entries[head.definition] = entry
        return entry
