"""Add a file's results to a study, all or nothing."""

import asyncio
import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from app.domain.access import Caller
from app.domain.candidates import Candidates, rows_of
from app.domain.errors import Unavailable
from app.domain.study import Study
from app.domain.table import Record
from app.domain.trials import Side, Status, Trial
from app.domain.values import Point, Value
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.presenting import abridged
from app.studies.service import Service
from app.studies.sheets import unmeasured
from app.studies.sheets.options import Options
from app.studies.sheets.planning import Plan, Planner
from app.studies.sheets.rows import Contents, MissingValue, Row, read_file

LARGE_BYTES = 2**20
ATTEMPTS = 8
PREVIEWED = 50  # rows at each end


class RowRead(Value):
    """A row's values as they were read."""

    row: int
    action: Literal["imported", "completed", "skipped"]
    status: Status
    parameters: Point
    outcomes: dict[str, float]
    censored: dict[str, Side]


class Imported(Value):
    """What the file did or, in a dry run, would do."""

    imported: int
    """New trials."""
    completed: int
    """Trials that rows filled in."""
    skipped: int
    """Rows that the study already has."""
    dry_run: bool
    sheet: str | None
    columns: dict[str, str]
    """The study's name for each header that was read."""
    ignored_columns: list[str]
    """Those that are none of the study's."""
    metadata_columns: list[str]
    """Those among them that are kept in each trial's metadata."""
    preview: list[RowRead]
    """The first 50 rows and the last 50."""
    missing_values: list[MissingValue]
    """The first 100 blank or error cells among parameters and outcomes."""
    missing_count: int
    warnings: list[str]


class _Seen(NamedTuple):
    head: Head
    study: Study
    candidates: Candidates | None
    trials: list[Trial]


@dataclass(frozen=True)
class _Draft:
    """All that can be worked out before the database is asked to write."""

    head: Head
    new: list[Trial]
    filled: dict[int, Trial]
    """By id."""
    experiments: set[Hashable]
    """Of the new trials."""
    reply: Reply


async def import_file(
    service: Service, name: str, body: bytes, options: Options, dry_run: bool, key: str | None
) -> Reply:
    digest = await asyncio.to_thread(lambda: hashlib.sha256(body).hexdigest())
    once = Once("import", None if dry_run else key, [digest, options])

    @lru_cache(maxsize=1)  # under a new definition, the columns may mean something else
    def contents(study: Study) -> Contents:
        return read_file(study, body, options)

    def read(store: Store) -> Reply | _Seen:
        head, study = service.cache.open(store, name)
        return once.earlier(store, head) or _Seen(
            head, study, service.cache.candidates(store, head), store.trials(head)
        )

    def drafted(seen: _Seen) -> _Draft:
        draft = _draft(seen, contents(seen.study), options, dry_run)
        _sign(draft, service.caller)
        return draft

    def write(draft: _Draft, store: Store, head: Head, _: Study) -> Reply | None:
        if not _still_holds(draft, store, head) or once.is_used(store, head):
            return None
        # In place, because copies would take as long again. Nothing else holds them.
        for number, trial in enumerate(draft.new, start=head.last_trial_id + 1):
            vars(trial)["id"] = number
        _renumber_batches(draft.new, store.last_batch(head))
        if draft.new or draft.filled:
            store.save(head, [*draft.filled.values(), *draft.new])
        return once.keep(store, head, draft.reply)

    # In line, so that a file sent twice is not planned twice. Large files of all studies share one
    # line, for their memory would add up and Python gains no time.
    async with service.lock("/import" if len(body) > LARGE_BYTES else f"{name}/import"):
        for _ in range(ATTEMPTS):
            if isinstance(seen := await service.database.read(read), Reply):
                return seen
            draft = await asyncio.to_thread(drafted, seen)
            if dry_run:
                return draft.reply
            if reply := await service.change(name, partial(write, draft)):
                return reply
    raise Unavailable("the trials that the file is about keep changing; nothing was imported")


def _draft(seen: _Seen, contents: Contents, options: Options, dry_run: bool) -> _Draft:
    plan = Planner(seen.study, seen.head, seen.trials, seen.candidates, contents, options).plan()
    new, filled = list(plan.new.values()), {trial.id: trial for trial in plan.filled.values()}
    # The pending trials of an export really were under way.
    if options.unmeasured is None and not contents.layout.is_export:
        blank = [trial for trial in new if trial.status == "pending"]
        rest = [filled.get(t.id, t) for t in seen.trials] + [
            t for t in new if t.status != "pending"
        ]
        unmeasured.check(seen.study, rows_of(seen.candidates), blank, rest)
    unrun, layout = set(plan.unrun), contents.layout
    rows = [row for row in contents.rows if row.number not in unrun]
    rows[PREVIEWED:-PREVIEWED] = []
    report = Imported(
        imported=len(new),
        completed=len(filled),
        skipped=plan.skipped,
        dry_run=dry_run,
        sheet=layout.sheet.name,
        columns=contents.names,
        ignored_columns=layout.ignored,
        metadata_columns=[
            header for header in layout.spare.values() if header not in contents.names
        ],
        preview=[_as_read(row, plan) for row in rows],
        missing_values=contents.missing,
        missing_count=contents.missing_count,
        warnings=abridged(contents.warnings + plan.warnings),
    )
    return _Draft(seen.head, new, filled, set(map(_experiment, new)), Reply.of(report))


def _sign(draft: _Draft, caller: Caller) -> None:
    """A file can claim any name, so only the service's owner is believed about who wrote it."""
    believed = caller.is_owner
    for trial in draft.new:
        vars(trial)["by"] = (believed and trial.by) or caller.name
        if trial.history and not believed:
            history = [past.model_copy(update={"by": caller.name}) for past in trial.history]
            vars(trial)["history"] = history
    for number, trial in draft.filled.items():
        draft.filled[number] = trial.model_copy(update={"by": caller.name})


def _renumber_batches(new: list[Trial], last: int) -> None:
    """Another study's batches keep their order, and follow this one's. Safe to repeat."""
    given = sorted({trial.batch for trial in new if trial.batch})
    numbers = {old: number for number, old in enumerate(given, start=last + 1)}
    for trial in new:
        vars(trial)["batch"] = trial.batch and numbers[trial.batch]


def _as_read(row: Row, plan: Plan) -> RowRead:
    trial = plan.new.get(row.number) or plan.filled.get(row.number)
    return RowRead(
        row=row.number,
        action="imported" if row.number in plan.new else "completed" if trial else "skipped",
        status=trial.status
        if trial
        else row.status or ("completed" if row.outcomes else "pending"),
        parameters=row.parameters,
        outcomes=row.outcomes,
        censored=row.censored,
    )


def _experiment(trial: Record) -> Hashable:
    """A hash is enough, for a collision costs only another attempt."""
    return hash((frozenset(trial.parameters.items()), frozenset(trial.outcomes.items())))


def _still_holds(draft: _Draft, store: Store, head: Head) -> bool:
    """Unless a write since touched a trial to be filled in, or may have brought the same rows."""
    seen = draft.head
    return head.definition == seen.definition and not any(
        record.id in draft.filled or _experiment(record) in draft.experiments
        for record in store.records(seen, since=seen.edit)
    )
