"""Every query, within one transaction."""

import json
import secrets
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Protocol, cast

from sqlalchemy import (
    ColumnElement,
    Connection,
    Insert,
    Select,
    Text,
    Update,
    bindparam,
    delete,
    false,
    func,
    insert,
    select,
    text,
    update,
)

from app.domain.about import About
from app.domain.access import Caller
from app.domain.candidates import Listed
from app.domain.definition import Definition
from app.domain.table import Record
from app.domain.trials import Trial
from app.storage.keys import Keys
from app.storage.statements import Statement, prepared
from app.storage.tables import candidates, definitions, replies, retired_names, studies, trials


class Head(NamedTuple):
    """A study's counters, which say whether anything read earlier still holds."""

    id: int
    name: str
    revision: int
    turn: int
    edit: int
    last_trial_id: int
    created_at: datetime
    token: str | None

    @property
    def definition(self) -> Hashable:
        """Names the definition in force, and no other, even after the database was restored."""
        return self.id, self.created_at, self.revision, self.token


class StoredRecord(Record, Protocol):
    @property
    def edit(self) -> int: ...
    @property
    def batch(self) -> int | None: ...


@dataclass
class Draft:
    """Writes that were worked out from a snapshot, and what they rest on."""

    heads: dict[str, Head | None] = field(default_factory=dict)
    new_keys: list[tuple[Head, str, str]] = field(default_factory=list)
    """A reply can be kept with no change to the head."""
    statements: list[Statement] = field(default_factory=list)


class StoredReply(NamedTuple):
    fingerprint: str
    status: int
    body: str


# The statements of every round are built once: building one costs more than running it.
_HEADS = select(*(studies.c[name] for name in Head._fields))
_HEAD = _HEADS.where(studies.c.name == bindparam("study"))
_HEADS_NAMED = _HEADS.where(studies.c.name.in_(bindparam("names", expanding=True)))
_LOCKED_HEAD = _HEAD.with_for_update(key_share=True)
_STATE = select(studies.c.state).where(studies.c.id == bindparam("study"))
_ABOUT = select(*studies.c[*About.model_fields]).where(studies.c.id == bindparam("study"))
_UPDATE_STUDY = update(studies).where(studies.c.id == bindparam("study"))
_OF_STUDY = trials.c.study_id == bindparam("study")
_TRIALS = select(*(trials.c[name] for name in Trial.model_fields)).where(_OF_STUDY)
_TRIALS_BY_ID = _TRIALS.where(trials.c.id.in_(bindparam("ids", expanding=True)))
_RECORDS_SINCE = select(
    *trials.c["id", "edit", "status", "source", "parameters", "suggested"],
    *trials.c["outcomes", "censored", "noise", "gradients", "batch"],
).where(_OF_STUDY, trials.c.edit > bindparam("since"))
_LAST_EDIT = select(func.max(trials.c.edit)).where(_OF_STUDY, trials.c.edit <= bindparam("up_to"))
_LAST_BATCH = select(func.max(trials.c.batch)).where(_OF_STUDY)
_INSERT_TRIAL = insert(trials)
_UPDATE_TRIAL = update(trials).where(_OF_STUDY, trials.c.id == bindparam("trial"))
_REPLY = select(*replies.c["fingerprint", "status", "body"]).where(
    *(replies.c[name] == bindparam(name) for name in ("study_id", "route", "key"))
)
_INSERT_REPLY = insert(replies)
_INSERT_DEFINITION = insert(definitions)
# The list comes as text, because encoding a long one would hold up the writer.
_INSERT_CANDIDATES = insert(candidates).values(points=text(":listed"))
_UPDATE_CANDIDATES = (
    update(candidates)
    .where(candidates.c.study_id == bindparam("study"))
    .values(points=text(":listed"))
)
_EDIT_STEP = 2**28  # at most, which leaves room for 3e10 writes
_IDS_AT_ONCE = 10_000  # databases limit the parameters of one statement
_ROWS_AT_ONCE = 1000  # so that a large write needs little memory


def _parts[Item](items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _token() -> str:
    return secrets.token_hex(8)


class Store:
    """A study is reached through its head, and only those that the `caller` sees are found."""

    def __init__(self, connection: Connection, writing: bool, caller: Caller) -> None:
        self._connection, self._execute, self._writing = connection, connection.execute, writing
        self.caller, self.keys = caller, Keys(connection)
        self.draft: Draft | None = None
        """If set, the methods that change a study add to it, and write nothing."""

    def head(self, name: str) -> Head | None:
        """In a transaction that writes, this also locks the study."""
        row = self._execute(_LOCKED_HEAD if self._writing else _HEAD, {"study": name}).first()
        head = Head(*row) if row and self.caller.sees(name) else None
        if self.draft:
            self.draft.heads[name] = head
        return head

    def apply(self, draft: Draft) -> bool:
        """False, with nothing written, if a study has changed since the draft was made."""
        if any(self.head(name) != head for name, head in draft.heads.items()):
            return False
        if any(self.reply(*key) for key in draft.new_keys):
            return False
        for statement in draft.statements:
            self._connection.exec_driver_sql(*statement)
        return True

    def _write(self, statement: Insert | Update, *rows: Mapping[str, Any]) -> None:
        ready = prepared(self._connection.dialect, statement, rows)
        if self.draft:
            self.draft.statements.append(ready)
        else:
            self._connection.exec_driver_sql(*ready)

    def heads(self, hidden: bool = False) -> list[Head]:
        """With `hidden`, those too that no answer may name."""
        heads = sorted(map(Head._make, self._execute(_HEADS)), key=lambda head: head.name)
        return [head for head in heads if hidden or self.caller.sees(head.name)]

    def heads_named(self, names: Collection[str], hidden: bool = False) -> dict[str, Head]:
        """Those that exist. None is locked."""
        names = [name for name in names if hidden or self.caller.sees(name)]
        rows = self._execute(_HEADS_NAMED, {"names": names}) if names else ()
        return {head.name: head for head in map(Head._make, rows)}

    def add_study(self, definition: Definition, listed: str | None, now: datetime) -> Head:
        """`listed` is the JSON of its candidates."""
        retired = select(retired_names.c.last_trial_id).where(
            retired_names.c.name == definition.name
        )
        counters = {
            "revision": 1,
            "turn": 0,
            "edit": 0,
            "last_trial_id": self._execute(retired).scalar() or 0,
        }
        values = {"name": definition.name, "created_at": now, "token": _token(), **counters}
        created = self._execute(
            insert(studies).returning(*_HEADS.selected_columns), values | {"state": {}}
        )
        head = Head(*created.one())
        self._add_definition(head, definition, revision=1)
        if listed is not None:
            self._write(_INSERT_CANDIDATES, {"study_id": head.id, "listed": listed})
        return head

    def revise(self, head: Head, definition: Definition) -> Head:
        head = head._replace(revision=head.revision + 1, token=_token())
        self._add_definition(head, definition, head.revision)
        self._write(
            _UPDATE_STUDY, {"study": head.id, "revision": head.revision, "token": head.token}
        )
        return head

    def _add_definition(self, head: Head, definition: Definition, revision: int) -> None:
        # As it was given, so that what was left to the defaults follows those of later versions.
        body = definition.model_dump(exclude_unset=True)
        self._write(_INSERT_DEFINITION, {"study_id": head.id, "revision": revision, "body": body})

    def about(self, head: Head) -> About:
        row = self._execute(_ABOUT, {"study": head.id}).mappings().one()
        return About(**{name: text for name, text in row.items() if text is not None})

    def describe(self, head: Head, texts: Mapping[str, Any]) -> None:
        """Set fields of `About`. The head stays, so nothing cached or under way is disturbed."""
        if texts:
            self._write(_UPDATE_STUDY, {"study": head.id, **texts})

    def with_expired_trials(self, now: datetime) -> list[str]:
        late = select(trials.c.study_id).where(trials.c.expires_at <= now)
        return list(self._execute(select(studies.c.name).where(studies.c.id.in_(late))).scalars())

    def delete_study(self, head: Head) -> None:
        self._execute(delete(studies).where(studies.c.id == head.id))
        self._execute(delete(retired_names).where(retired_names.c.name == head.name))
        self._execute(
            insert(retired_names), {"name": head.name, "last_trial_id": head.last_trial_id}
        )

    def definitions(self, head: Head) -> list[Definition]:
        """Oldest first, so the last is in force."""
        query = select(definitions.c.body).where(definitions.c.study_id == head.id)
        bodies = self._execute(query.order_by(definitions.c.revision)).scalars()
        return [Definition.model_validate(body) for body in bodies]

    def candidates(self, head: Head) -> Listed | None:
        if (listed := self.candidates_json(head)) is None:
            return None
        # The parser lets other threads run only while it calls back.
        points = json.loads(listed, object_hook=lambda point: point)
        return Listed(points, self.candidates_revision(head))

    def candidates_revision(self, head: Head) -> int:
        return self._of_candidates(head, candidates.c.revision)

    def candidates_json(self, head: Head) -> str | None:
        listed = self._of_candidates(head, candidates.c.points.cast(Text))
        return None if listed == "null" else listed

    def replaced_candidates(self, head: Head) -> list[str | None]:
        """The digest of each earlier list, and None for a time without one."""
        return self._of_candidates(head, candidates.c.replaced) or []

    def replace_candidates(self, head: Head, listed: str | None, former: str | None) -> None:
        """With the head's revision, and the digest of the `former` list."""
        replaced = self._of_candidates(head, candidates.c.replaced)
        row = {
            "listed": listed or "null",
            "revision": head.revision,
            "replaced": list(dict.fromkeys([*(replaced or ()), former])),
        }
        if replaced is None:
            self._write(_INSERT_CANDIDATES, {"study_id": head.id, **row})
        else:
            self._write(_UPDATE_CANDIDATES, {"study": head.id, **row})

    def _of_candidates(self, head: Head, column: ColumnElement[Any]) -> Any:
        return self._execute(select(column).where(candidates.c.study_id == head.id)).scalar()

    def state(self, head: Head) -> dict[str, Any]:
        return cast(dict[str, Any], self._execute(_STATE, {"study": head.id}).scalar_one())

    def save(
        self, head: Head, changed: Sequence[Trial], state: dict[str, Any] | None = None
    ) -> None:
        """Write trials, new ones and known ones alike. With the engine's `state`, a turn ends."""
        edit = head.edit + 1 + secrets.randbelow(_EDIT_STEP)  # so that it names this one write
        new = [trial for trial in changed if trial.id > head.last_trial_id]
        # The fields as they are, for the JSON columns can write the models inside them.
        for part in _parts(new, _ROWS_AT_ONCE):
            self._write(
                _INSERT_TRIAL, *({**vars(t), "edit": edit, "study_id": head.id} for t in part)
            )
        for part in _parts([t for t in changed if t.id <= head.last_trial_id], _ROWS_AT_ONCE):
            rows = [{**vars(t), "edit": edit, "study": head.id} for t in part]
            self._write(_UPDATE_TRIAL, *({"trial": row.pop("id"), **row} for row in rows))
        counters = {"study": head.id, "edit": edit, "last_trial_id": head.last_trial_id + len(new)}
        turn = {} if state is None else {"turn": head.turn + 1, "state": state}
        self._write(_UPDATE_STUDY, counters | turn)

    def trials_by_id(self, head: Head, ids: Collection[int]) -> dict[int, Trial]:
        parts = _parts(list(ids), _IDS_AT_ONCE)
        return {t.id: t for part in parts for t in self._trials(_TRIALS_BY_ID, head, ids=part)}

    def trials(
        self,
        head: Head,
        status: str | None = None,
        worker: str | None = None,
        after: int = 0,
        limit: int | None = None,
        batch: int | None = None,
    ) -> list[Trial]:
        query = _TRIALS.where(trials.c.id > after).order_by(trials.c.id).limit(limit)
        for column, wanted in {"status": status, "worker": worker, "batch": batch}.items():
            if wanted is not None:
                query = query.where(trials.c[column] == wanted)
        return self._trials(query, head)

    def latest(
        self, head: Head, worker: str | None, run: bool, but: Collection[int] = ()
    ) -> Trial | None:
        """The last trial that this worker, or none, was given or reported.

        With `run`, those that were abandoned without a result are passed over.
        """
        told, issued = trials.c.completed_at.is_not(None), trials.c.issued_at.is_not(None)
        when = func.coalesce(trials.c.issued_at, trials.c.completed_at, trials.c.created_at)
        query = _TRIALS.where(
            trials.c.worker == worker,
            told | (trials.c.status == "pending") | (false() if run else issued),
            trials.c.id.not_in(but),
        )
        return next(
            iter(self._trials(query.order_by(when.desc(), trials.c.id.desc()).limit(1), head)), None
        )

    def last_batch(self, head: Head) -> int:
        return self._execute(_LAST_BATCH, {"study": head.id}).scalar() or 0

    def _trials(self, query: Select[Any], head: Head, **parameters: object) -> list[Trial]:
        rows = self._execute(query, {"study": head.id, **parameters})
        # Not strict, because times inside JSON columns come back as text.
        return [Trial.model_validate(row._asdict(), strict=False) for row in rows]

    def records(self, head: Head, since: int) -> Sequence[StoredRecord]:
        """The trials written after that edit, by rising id."""
        rows = self._execute(_RECORDS_SINCE, {"study": head.id, "since": since})
        return cast(list[StoredRecord], sorted(rows, key=lambda row: row[0]))

    def last_edit(self, head: Head, up_to: int) -> int:
        """The last edit, up to that one, that a trial still bears; 0 if none does."""
        return self._execute(_LAST_EDIT, {"study": head.id, "up_to": up_to}).scalar() or 0

    def count_results_and_pending(self, head: Head) -> dict[str, int]:
        """By status. A trial that was set aside is abandoned, but still holds a result."""
        status = trials.c.status
        counted = status.not_in(["queued", "abandoned"]) | trials.c.completed_at.is_not(None)
        query = select(status, func.count()).where(_OF_STUDY, counted).group_by(status)
        return dict(self._execute(query, {"study": head.id}).all())

    def reply(self, head: Head, route: str, key: str) -> StoredReply | None:
        row = self._execute(_REPLY, {"study_id": head.id, "route": route, "key": key}).first()
        return StoredReply(*row) if row else None

    def add_reply(self, head: Head, route: str, key: str, reply: StoredReply) -> None:
        if self.draft:
            self.draft.new_keys.append((head, route, key))
        self._write(
            _INSERT_REPLY, {"study_id": head.id, "route": route, "key": key, **reply._asdict()}
        )
