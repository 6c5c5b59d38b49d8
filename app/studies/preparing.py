"""What a suggest is to do: resume trials, take queued ones, or ask the engine."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial

from app.domain import costs, moves, queue, resuming
from app.domain.candidates import Candidates, Labels, labels_for, withdrawn
from app.domain.errors import (
    BudgetSpent,
    within,
)
from app.domain.pairings import check_explore
from app.domain.plates import Plate
from app.domain.reporting import abandoned
from app.domain.slips import context_warnings
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.domain.values import Point
from app.engine.jobs import Scope, Snapshot, Suggest, Vet
from app.storage.store import Head, Store
from app.studies import travelling
from app.studies.messages import Advice, SuggestRequest
from app.studies.presenting import abridged, convergence
from app.studies.scope import scope_of


@dataclass(frozen=True)
class Plan:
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
    vet: Vet | None = None
    """In a safe study, asks whether the trials to resume may still be run."""


def prepare(
    store: Store,
    head: Head,
    snapshot: Snapshot,
    candidates: Candidates | None,
    request: SuggestRequest,
    unsafe: Collection[int],
) -> Plan:
    """`unsafe` has the ids of pending trials that a `Vet` has ruled out."""
    study, scope = snapshot.study, scope_of(snapshot.study, request)
    for index, name in enumerate(request.shared):
        with within("shared", index if isinstance(request.shared, list) else name):
            study.parameter(name)
    check_explore(study, request.explore)
    pending = store.trials(head, "pending", request.worker) if request.resume else []
    pending.sort(key=lambda trial: trial.batch or 0)  # a queued trial's id says nothing of its turn
    reasons = dict.fromkeys(unsafe, resuming.UNSAFE)
    reasons |= withdrawn(study, candidates, pending)
    if pending:
        reasons |= resuming.outdated(study, pending, request.context, scope.constraints)
    reasons |= travelling.beyond_reach(store, head, study, pending, reasons)
    outdated = [trial for trial in pending if trial.id in reasons]
    warnings = snapshot.warnings + context_warnings(study, request.context, snapshot.table)
    warnings += abridged(
        [f"trial {t.id} is abandoned, not resumed: {reasons[t.id]}" for t in outdated]
    )
    resumed = [trial for trial in pending if trial.id not in reasons]
    plan = Plan(head, convergence(snapshot), resumed, None, warnings, outdated)
    if resumed:
        if request.plate and not all(trial.well for trial in resumed):
            warnings.append("resumed trials that were issued without a plate have no well")
        return replace(plan, vet=Vet(snapshot, [t.id for t in resumed]) if study.safe else None)
    if candidates and candidates.labels:
        plan = replace(plan, labelled=partial(labels_for, study, candidates))
    snapshot = _with(snapshot, [abandoned(trial) for trial in outdated])
    return _with_new_trials(store, plan, snapshot, scope, request)


def _with_new_trials(
    store: Store, plan: Plan, snapshot: Snapshot, scope: Scope, request: SuggestRequest
) -> Plan:
    """From the queue as far as it goes, and then from the engine."""
    study, table, warnings = snapshot.study, snapshot.table, list(plan.warnings)
    count = _within_budget(study, table, request.count)
    queued = store.trials(plan.head, "queued") if table.having("queued").any() else []
    due = queue.due(study, queued, request.context, scope.constraints) if queued else []
    due, position = queue.sharing(due, request.most_values), list[Point]()
    if study.travels:
        unrun = [trial.id for trial in plan.outdated]
        position, doubts = travelling.position(store, plan.head, study, request.worker, unrun)
        warnings += doubts
        near = moves.reachable(study, position, due, count)
        if len(near) < min(len(due), count):
            warnings.append("queued trials beyond max_move wait; queue the steps that lead there")
        due = near
    due, stored = _affordable(study, table, due[:count]), {trial.id: trial for trial in queued}
    if len(queued) > len(due):
        warnings += abridged(queue.stranded(study, stored))
    plan = replace(plan, known=[stored[trial.id] for trial in due], warnings=warnings)
    if count == len(due):
        return plan
    job = Suggest(
        _with(snapshot, [trial.model_copy(update={"status": "pending"}) for trial in due]),
        scope,
        count - len(due),
        request.most_values,
        line=min(Plate.named(request.plate)) if request.plate else 1,
        ahead=list(study.rows([trial.parameters for trial in due])) if due else [],
        position=[due[-1].parameters] if due else position,
        explore=request.explore,
    )
    return replace(plan, job=job)


def _with(snapshot: Snapshot, changed: list[Trial]) -> Snapshot:
    if not changed:
        return snapshot
    return replace(snapshot, table=snapshot.table.updated(Table.of(snapshot.study, changed)))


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
