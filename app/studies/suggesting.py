"""Issue trials: read a snapshot, compute with no transaction open, commit if it still holds."""

import logging
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from app.domain import queue
from app.domain.errors import BudgetSpent, Infeasible, Refusal, SpaceExhausted, within
from app.domain.study import Study
from app.domain.table import Table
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
    known: list[Trial]
    """Trials to resume or to take from the queue, as they are stored."""
    job: Suggest | None = None
    warnings: list[str] = field(default_factory=list)


async def suggest(service: Service, name: str, request: SuggestRequest, key: str | None) -> Reply:
    once = Once("suggest", key, request)

    def read(store: Store) -> Reply | _Plan:
        head, _ = service.cache.open(store, name)
        return once.earlier(store, head) or _plan(
            store, head, service.cache.snapshot(store, head), request
        )

    async def attempt() -> Reply | None:
        plan = await service.database.read(read)
        if isinstance(plan, Reply):
            return plan
        proposal = await _propose(service, plan)

        def commit(store: Store) -> Reply | None:
            head, study = service.cache.open(store, name)
            if earlier := once.earlier(store, head):
                return earlier
            if not _still_holds(store, head, plan):
                return None
            answer = _issue(store, head, study, request, plan, proposal)
            return once.keep(store, head, Reply.of(answer))

        return await service.database.write(commit)

    async with service.turn(name):
        while True:
            if reply := await attempt():
                return reply


def _plan(store: Store, head: Head, snapshot: Snapshot, request: SuggestRequest) -> _Plan:
    study, table = snapshot.study, snapshot.table
    scope, shared = scope_of(study, request), request.shared
    for index, name in enumerate(shared):
        with within("shared", index):
            study.parameter(name)
    stop = convergence(study, table)
    if request.resume and (pending := store.trials(head, "pending", request.worker)):
        return _Plan(head, stop, pending)

    count = _within_budget(study, table, request.count)
    warnings = [f"max_trials leaves room for only {count} of {request.count}"] * (
        count < request.count
    )
    stored = {t.id: t for t in store.trials(head, "queued")} if table.having("queued").any() else {}
    due = (
        queue.due(study, list(stored.values()), request.context, scope.constraints, shared)[:count]
        if stored
        else []
    )
    if due:
        taken = [trial.model_copy(update={"status": "pending"}) for trial in due]
        snapshot = replace(snapshot, table=table.updated(Table.of(study, taken)))
        chosen = {name: study.parameters[name].code(due[0].parameters[name]) for name in shared}
        scope = replace(scope, fixed=scope.fixed | chosen)
    job = Suggest(snapshot, scope, count - len(due), shared) if count > len(due) else None
    return _Plan(head, stop, [stored[trial.id] for trial in due], job, warnings)


def _within_budget(study: Study, table: Table, count: int) -> int:
    budget = study.definition.stop.max_trials
    if budget is None:
        return count
    if (left := budget - table.spent()) <= 0:
        raise BudgetSpent(f"all {budget} trials of stop.max_trials have been issued")
    return min(count, left)


async def _propose(service: Service, plan: _Plan) -> Proposal | None:
    if not (job := plan.job):
        return None
    try:
        return await service.compute.run(job)
    except (SpaceExhausted, Infeasible) as refusal:
        if not plan.known:
            raise
        return Proposal([], job.snapshot.state, [f"only queued points are left: {refusal.detail}"])
    except Refusal:
        raise
    except Exception as error:
        if job.fallback:
            raise
        log.exception("the model of study %s failed; suggesting without it", plan.head.name)
        proposal = await _propose(service, replace(plan, job=replace(job, fallback=True)))
        warning = (
            f"the model failed ({type(error).__name__}), so new points are fallbacks; see the log"
        )
        return proposal and replace(proposal, warnings=[warning, *proposal.warnings])


def _still_holds(store: Store, head: Head, plan: _Plan) -> bool:
    """Results that arrived meanwhile do not matter: the suggestion might have come just before."""
    known = {trial.id: trial for trial in plan.known}
    same = (head.id, head.revision, head.turn) == (plan.head.id, plan.head.revision, plan.head.turn)
    return same and store.trials_by_id(head, known) == known


def _issue(
    store: Store,
    head: Head,
    study: Study,
    request: SuggestRequest,
    plan: _Plan,
    proposal: Proposal | None,
) -> Suggestion:
    if plan.known and plan.known[0].status == "pending":
        return Suggestion(trials=plan.known, warnings=[], stop=plan.stop)
    now, points = datetime.now(UTC), proposal.points if proposal else []
    fresh = [
        Trial(id=number, status="pending", created_at=now, **vars(point))
        for number, point in enumerate(points, start=head.last_trial_id + 1)
    ]
    issue = {
        "status": "pending",
        "worker": request.worker,
        "issued_at": now,
        "expires_at": study.definition.expiry(now),
    }
    trials = [
        trial.model_copy(update=issue | {"parameters": trial.parameters | request.context})
        for trial in plan.known + fresh
    ]
    store.save(head, trials, proposal.state if proposal else store.state(head))
    warnings = (proposal.warnings if proposal else []) + plan.warnings
    return Suggestion(trials=trials, warnings=warnings, stop=plan.stop)
