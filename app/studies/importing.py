"""Add a file's results to a study, all or nothing."""

import asyncio
import hashlib

from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Value
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.presenting import abridged
from app.studies.service import Service
from app.studies.sheets.options import Options
from app.studies.sheets.planning import Plan, Planner
from app.studies.sheets.rows import Contents, MissingValue, read_file

LARGE_BYTES = 2**20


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
    missing_values: list[MissingValue]
    """The first 100 blank or error cells among parameters and outcomes."""
    missing_count: int
    warnings: list[str]


async def import_file(
    service: Service, name: str, body: bytes, options: Options, dry_run: bool, key: str | None
) -> Reply:
    digest = await asyncio.to_thread(lambda: hashlib.sha256(body).hexdigest())
    once = Once("import", None if dry_run else key, [digest, options])
    # In line, so that a file sent twice is not compared again under the write lock. Large files
    # of all studies share one line, for their memory would add up and Python gains no time.
    async with service.lock("/import" if len(body) > LARGE_BYTES else f"{name}/import"):
        while not (reply := await _attempt(service, name, body, options, dry_run, once)):
            pass
    return reply


async def _attempt(
    service: Service, name: str, body: bytes, options: Options, dry_run: bool, once: Once
) -> Reply | None:
    """None if the study was changed meanwhile, for the columns may then mean something else."""

    def read(store: Store) -> Reply | tuple[Head, Study, list[Trial]]:
        head, study = service.cache.open(store, name)
        return once.earlier(store, head) or (head, study, store.trials(head))

    if isinstance(found := await service.database.read(read), Reply):
        return found
    seen, study, trials = found
    contents = await asyncio.to_thread(read_file, study, body, options)

    def planned(head: Head, trials: list[Trial]) -> Plan:
        return Planner(study, head, trials, contents, options.trust_ids).plan()

    draft = await asyncio.to_thread(planned, seen, trials)
    if dry_run:
        return _reply(contents, draft, dry_run)

    def write(store: Store) -> Reply | None:
        head, _ = service.cache.open(store, name)
        if (head.id, head.revision) != (seen.id, seen.revision):
            return None
        if earlier := once.earlier(store, head):
            return earlier
        overtaken = head.edit != seen.edit and _is_overtaken(draft, store, seen)
        plan = planned(head, store.trials(head)) if overtaken else draft
        if plan.new or plan.filled:
            new = [
                trial if trial.id == number else trial.model_copy(update={"id": number})
                for number, trial in enumerate(plan.new.values(), start=head.last_trial_id + 1)
            ]
            store.save(head, [*plan.filled.values(), *new])
        return once.keep(store, head, _reply(contents, plan, dry_run))

    return await service.database.write(write)


def _is_overtaken(plan: Plan, store: Store, seen: Head) -> bool:
    """Whether a write since touched a trial to be filled in, or may have brought the same rows."""
    written = store.records(seen, since=seen.edit)
    filled = {trial.id for trial in plan.filled.values()}
    points = {frozenset(r.parameters.items()) for r in written if r.id > seen.last_trial_id}
    return any(record.id in filled for record in written) or any(
        frozenset(trial.parameters.items()) in points for trial in plan.new.values()
    )


def _reply(contents: Contents, plan: Plan, dry_run: bool) -> Reply:
    return Reply.of(
        Imported(
            imported=len(plan.new),
            completed=len(plan.filled),
            skipped=plan.skipped,
            dry_run=dry_run,
            sheet=contents.layout.sheet.name,
            columns=contents.names,
            ignored_columns=contents.layout.ignored,
            missing_values=contents.missing,
            missing_count=contents.missing_count,
            warnings=abridged(contents.warnings + plan.warnings),
        )
    )
