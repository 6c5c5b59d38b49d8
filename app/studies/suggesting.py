"""Issue trials: read a snapshot, compute with no transaction open, commit if it still holds."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from app.domain import costs, moves, queue, resuming
from app.domain.candidates import Candidates, Labels, labels_for, withdrawn
from app.domain.errors import (
    BudgetSpent,
    Infeasible,
    NoSafePoint,
    OutOfReach,
    Refusal,
    SpaceExhausted,
    SuggestionOutdated,
    within,
)
from app.domain.pairings import check_explore
from app.domain.plates import Plate, lay_out
from app.domain.reporting import abandoned
from app.domain.slips import context_warnings
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.domain.validity import objections
from app.domain.values import Point
from app.engine.jobs import Proposal, Snapshot, Suggest
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.learning import for_model
from app.studies.line import Call
from app.studies.messages import Advice, Suggestion, SuggestRequest
from app.studies.presenting import abridged, convergence
from app.studies.scope import scope_of
from app.studies.service import BRIEF_TRIALS, Service
from app.studies.workers import ComputeFailed

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Plan:
    head: Head
    stop: Advice | None
    known: list[Trial]
    """Trials to resume or to take from the queue, as they are stored."""
    job: Suggest | None = None
    warnings: list[str] = field(default_factory=list)
    outdated: list[Trial] = field(default_factory=list)
    """The worker's pending trials that are to be abandoned, as they are stored."""
    labelled: Callable[[list[Point]], list[Labels]] | None = None
    """Finds the labels of the points that are to be issued, if candidates have any."""


async def suggest(service: Service, name: str, request: SuggestRequest, key: str | None) -> Reply:
    call, line = Call(request, Once("suggest", key, request), service.caller), service.line(name)
    deadline = request.seconds and time.time() + request.seconds
    with line.joined(call):
        async with line.turn:
            while call.reply is None:
                for served, reply in await _serve(service, name, line.party(call), deadline):
                    served.reply = reply
    return call.reply


async def _serve(
    service: Service, name: str, party: list[Call], deadline: float | None
) -> list[tuple[Call, Reply]]:
    """One batch for the first call and others that it can serve. Empty if the study moved on."""
    first = party[0]

    def read(store: Store) -> Reply | _Plan:
        head, study = service.cache.open(store, name)
        if earlier := first.once.earlier(store, head):
            _check_repeatable(store, head, study, service.cache.candidates(store, head), earlier)
            return earlier
        others = [] if study.travels else party[1:]  # each call's points start where its rig is
        party[1:] = [call for call in others if not call.once.is_used(store, head)]
        whole = first.request.model_copy(update={"count": sum(c.request.count for c in party)})
        snapshot = for_model(service.cache, store, head)
        return _plan(store, head, snapshot, service.cache.candidates(store, head), whole, deadline)

    plan = await service.database.read(read)
    if isinstance(plan, Reply):
        return [(first, plan)]
    proposal = await _propose(service, plan)
    points = [each.parameters for each in (*plan.known, *(proposal.points if proposal else ()))]
    labels = await asyncio.to_thread(plan.labelled, points) if plan.labelled else [{}] * len(points)

    def commit(store: Store, head: Head, study: Study) -> list[tuple[Call, Reply]]:
        if not _still_holds(store, head, plan) or any(c.once.is_used(store, head) for c in party):
            return []
        answers = _issue(store, head, study, party, plan, proposal, labels)
        served = zip(party, answers, strict=False)  # the rest learn why in their own turn
        return [(call, call.once.keep(store, head, Reply.of(answer))) for call, answer in served]

    touched = len(points) + len(plan.outdated)
    return await service.change(name, commit, brief=touched <= BRIEF_TRIALS)


def _check_repeatable(
    store: Store, head: Head, study: Study, candidates: Candidates | None, earlier: Reply
) -> None:
    """The first answer may have been lost, and the study changed before the repeat came."""
    if head.revision == 1:
        return
    issued = store.trials_by_id(head, [trial["id"] for trial in json.loads(earlier.body)["trials"]])
    unrun = [trial for trial in issued.values() if not trial.completed_at]
    points = [trial.suggested or trial.parameters for trial in unrun]
    barred = withdrawn(study, candidates, unrun)
    barred |= {
        unrun[i].id: why.detail for i, why in objections(study, points, study.constraints).items()
    }
    if barred:
        raise SuggestionOutdated(
            f"this key was answered with trial {min(barred)}, which the study no longer "
            f"allows: {barred[min(barred)]}. Ask again with a new Idempotency-Key"
        )


def _plan(
    store: Store,
    head: Head,
    snapshot: Snapshot,
    candidates: Candidates | None,
    request: SuggestRequest,
    deadline: float | None,
) -> _Plan:
    study, table = snapshot.study, snapshot.table
    scope, shared = scope_of(study, request), request.most_values
    for index, name in enumerate(request.shared):
        with within("shared", index if isinstance(request.shared, list) else name):
            study.parameter(name)
    check_explore(study, request.explore)
    stop = convergence(snapshot)
    pending = store.trials(head, "pending", request.worker) if request.resume else []
    reasons = (
        resuming.outdated(study, pending, request.context, scope.constraints) if pending else {}
    )
    reasons = withdrawn(study, candidates, pending) | reasons
    outdated = [trial for trial in pending if trial.id in reasons]
    warnings = snapshot.warnings + context_warnings(study, request.context, snapshot.table)
    warnings += abridged(
        [f"trial {n} is abandoned, not resumed: {why}" for n, why in reasons.items()]
    )
    if resumed := [trial for trial in pending if trial.id not in reasons]:
        if request.plate and not all(trial.well for trial in resumed):
            warnings.append("resumed trials that were issued without a plate have no well")
        return _Plan(head, stop, resumed, None, warnings, outdated)
    if outdated:
        table = table.updated(Table.of(study, [abandoned(trial) for trial in outdated]))
        snapshot = replace(snapshot, table=table)

    count = _within_budget(study, table, request.count)
    stored = {t.id: t for t in store.trials(head, "queued")} if table.having("queued").any() else {}
    due = (
        queue.due(study, list(stored.values()), request.context, scope.constraints)
        if stored
        else []
    )
    due = queue.sharing(due, shared)
    position = _position(store, head, study, request.worker, reasons) if study.travels else []
    if study.travels:
        near = moves.reachable(study, position, due, count)
        if len(near) < min(len(due), count):
            warnings.append("queued trials beyond max_move wait; queue the steps that lead there")
        due = near
    due = due[:count]
    if due := _affordable(study, table, due):
        taken = [trial.model_copy(update={"status": "pending"}) for trial in due]
        snapshot = replace(snapshot, table=table.updated(Table.of(study, taken)))
        position = [due[-1].parameters]
    job = None
    if count > len(due):
        job = Suggest(
            snapshot,
            scope,
            count - len(due),
            shared,
            line=min(Plate.named(request.plate)) if request.plate else 1,
            ahead=list(study.rows([trial.parameters for trial in due])) if due else [],
            position=position,
            explore=request.explore,
            deadline=deadline,
        )
    passed_over = abridged(queue.stranded(study, stored)) if len(stored) > len(due) else []
    labelled = partial(labels_for, study, candidates) if candidates and candidates.labels else None
    known = [stored[trial.id] for trial in due]
    return _Plan(head, stop, known, job, warnings + passed_over, outdated, labelled)


def _position(
    store: Store, head: Head, study: Study, worker: str | None, outdated: Collection[int]
) -> list[Point]:
    """A worker with no trial yet starts from the last that has no worker."""
    for label in dict.fromkeys([worker, None]):
        if last_issued := store.latest(head, label, run=False):
            return moves.position(study, store.latest(head, label, True, outdated), last_issued)
    return []


def _within_budget(study: Study, table: Table, count: int) -> int:
    budget = study.definition.stop.max_trials
    if budget is None:
        return count
    if (left := budget - table.spent()) <= 0:
        raise BudgetSpent(f"all {budget} trials of stop.max_trials have been issued")
    return min(count, left)


def _affordable(study: Study, table: Table, due: list[Trial]) -> list[Trial]:
    if not (due and study.definition.stop.max_cost):
        return due
    total = costs.costs(study, study.rows([trial.parameters for trial in due])).cumsum()
    return due[: (total <= costs.left(study, table)).sum()]


async def _propose(service: Service, plan: _Plan) -> Proposal | None:
    if not (job := plan.job):
        return None
    try:
        return await service.run(plan.head.name, job)
    except (SpaceExhausted, Infeasible, BudgetSpent, NoSafePoint, OutOfReach) as refusal:
        if not plan.known:
            raise
        return Proposal(
            [], job.snapshot.state, shortage=f"only queued points are left: {refusal.detail}"
        )
    except Refusal:
        raise
    except Exception as error:
        if job.fallback:
            if job.snapshot.study.safe and not isinstance(error, ComputeFailed):
                log.exception("the safety model of study %s failed", plan.head.name)
                raise NoSafePoint(
                    "the safety model failed; see the log, or queue a point"
                ) from error
            raise
        log.exception("the model of study %s failed; suggesting without it", plan.head.name)
        proposal = await _propose(service, replace(plan, job=replace(job, fallback=True)))
        warning = (
            f"the model failed ({type(error).__name__}), so new points are fallbacks; see the log"
        )
        return proposal and replace(proposal, warnings=[warning, *proposal.warnings])


def _still_holds(store: Store, head: Head, plan: _Plan) -> bool:
    """Results that arrived meanwhile do not matter: the suggestion might have come just before."""
    known = {trial.id: trial for trial in plan.known + plan.outdated}
    same = (head.definition, head.turn) == (plan.head.definition, plan.head.turn)
    return same and store.trials_by_id(head, known) == known


def _issue(
    store: Store,
    head: Head,
    study: Study,
    party: list[Call],
    plan: _Plan,
    proposal: Proposal | None,
    labels: list[Labels],
) -> list[Suggestion]:
    """An answer for each request, as far as the trials go."""
    dropped = [abandoned(trial) for trial in plan.outdated]
    if plan.known and plan.known[0].status == "pending":
        if dropped:
            store.save(head, dropped)
        return [Suggestion(trials=plan.known, warnings=plan.warnings, stop=plan.stop)]
    now, proposal = datetime.now(UTC), proposal or Proposal([], store.state(head))
    fresh = [
        Trial(id=number, status="pending", created_at=now, **vars(point))
        for number, point in enumerate(proposal.points, start=head.last_trial_id + 1)
    ]
    issue = {"status": "pending", "issued_at": now, "expires_at": study.definition.expiry(now)}
    why = proposal.shortage or "stop.max_trials leaves room for no more"
    remaining, answers = zip(plan.known + fresh, labels, strict=True), []
    # Each call gets a batch of its own, for only chance decides which calls wait together.
    for batch, call in enumerate(party, start=store.last_batch(head) + 1):
        request = call.request
        own = issue | {"worker": request.worker, "batch": batch, "by": call.caller.name}
        trials = [
            trial.model_copy(
                update=own
                | {
                    "parameters": study.in_context(trial.parameters, request.context),
                    "metadata": label | trial.metadata,
                }
            )
            for trial, label in islice(remaining, request.count)
        ]
        short = f"only {len(trials)} of {request.count} trials: {why}"
        warnings = plan.warnings + proposal.warnings + [short] * (len(trials) < request.count)
        if trials:
            trials, crowded = _in_wells(study, request, trials)
            answers.append(Suggestion(trials=trials, warnings=warnings + crowded, stop=plan.stop))
    issued = [trial for answer in answers for trial in answer.trials]
    store.save(head, dropped + issued, proposal.state)
    return answers


def _in_wells(
    study: Study, request: SuggestRequest, trials: list[Trial]
) -> tuple[list[Trial], list[str]]:
    """In the same order, with any warning."""
    if request.plate is None:
        return trials, []
    codes = study.columns(study.rows([trial.parameters for trial in trials]))
    shared = [tuple(codes[name].item(i) for name in request.shared) for i in range(len(trials))]
    wells, mixed = lay_out(Plate.named(request.plate), shared)
    placed = [t.model_copy(update={"well": well}) for t, well in zip(trials, wells, strict=True)]
    warning = f"the shared values do not fit whole rows or columns, and meet in {', '.join(mixed)}"
    return placed, [warning] * bool(mixed)
