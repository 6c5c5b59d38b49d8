"""Issue trials: read a snapshot, compute with no transaction open, commit if it still holds."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from app.domain.errors import BudgetSpent, Refusal, within
from app.domain.trials import Trial
from app.engine.jobs import Proposal, Snapshot, Suggest
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.messages import Advice, Suggestion, SuggestRequest
from app.studies.presenting import convergence
from app.studies.scope import scope_of
from app.studies.service import Service

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Plan:
    head: Head
    stop: Advice | None
    job: Suggest | None
    """None if the worker has trials to resume."""


async def suggest(service: Service, name: str, request: SuggestRequest, key: str | None) -> Reply:
    once = Once("suggest", key, request)
    async with service.turn(name):
        while True:
            if reply := await _attempt(service, name, request, once):
                return reply


async def _attempt(
    service: Service, name: str, request: SuggestRequest, once: Once
) -> Reply | None:
    """None if the study moved on meanwhile."""

    def resumable(store: Store, head: Head) -> list[Trial]:
        return store.trials(head, "pending", request.worker) if request.resume else []

    def read(store: Store) -> Reply | _Plan:
        head, study = service.cache.open(store, name)
        if earlier := once.earlier(store, head):
            return earlier
        scope, snapshot = scope_of(study, request), service.cache.snapshot(store, head)
        for index, shared in enumerate(request.shared):
            with within("shared", index):
                study.parameter(shared)
        stop = convergence(study, snapshot.table)
        if resumable(store, head):
            return _Plan(head, stop, None)
        count = _within_budget(snapshot, request.count)
        return _Plan(head, stop, Suggest(snapshot, scope, count, request.shared))

    plan = await service.database.read(read)
    if isinstance(plan, Reply):
        return plan
    proposal = plan.job and await _propose(service, plan.job)

    def commit(store: Store) -> Reply | None:
        head, _ = service.cache.open(store, name)
        if earlier := once.earlier(store, head):
            return earlier
        if (head.id, head.revision, head.turn) != (
            plan.head.id,
            plan.head.revision,
            plan.head.turn,
        ):
            return None
        warnings = []
        if plan.job and proposal:
            trials, warnings = _trials(head, request, proposal), list(proposal.warnings)
            store.save(head, trials, proposal.state)
            if plan.job.count < request.count:
                warnings.append(
                    f"max_trials leaves room for only {plan.job.count} of {request.count}"
                )
        elif not (trials := resumable(store, head)):
            return None
        return once.keep(
            store, head, Reply.of(Suggestion(trials=trials, warnings=warnings, stop=plan.stop))
        )

    return await service.database.write(commit)


def _within_budget(snapshot: Snapshot, count: int) -> int:
    budget, table = snapshot.study.definition.stop.max_trials, snapshot.table
    if budget is None:
        return count
    left = budget - int((table.issued & ~table.having("abandoned")).sum())
    if left <= 0:
        raise BudgetSpent(f"all {budget} trials of stop.max_trials have been issued")
    return min(count, left)


async def _propose(service: Service, job: Suggest) -> Proposal:
    try:
        return await service.compute.run(job)
    except Refusal:
        raise
    except Exception as error:
        log.exception(
            "the model of study %s failed; suggesting without it", job.snapshot.study.name
        )
        proposal = await service.compute.run(replace(job, fallback=True))
        warning = (
            f"the model failed ({type(error).__name__}), so these are fallback points; see the log"
        )
        return replace(proposal, warnings=[warning, *proposal.warnings])


def _trials(head: Head, request: SuggestRequest, proposal: Proposal) -> list[Trial]:
    now = datetime.now(UTC)
    return [
        Trial(
            id=number,
            status="pending",
            source=point.source,
            parameters=point.parameters | request.context,
            predicted=point.predicted,
            worker=request.worker,
            created_at=now,
        )
        for number, point in enumerate(proposal.points, start=head.last_trial_id + 1)
    ]
