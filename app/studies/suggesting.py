"""Issue trials: read a snapshot, compute with no transaction open, commit if it still holds."""

import asyncio
import logging
import time
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from app.domain.candidates import Labels
from app.domain.errors import (
    BudgetSpent,
    Infeasible,
    NoSafePoint,
    OutOfReach,
    Refusal,
    SpaceExhausted,
)
from app.domain.plates import Plate, lay_out
from app.domain.reporting import abandoned
from app.domain.study import Study
from app.domain.trials import Trial
from app.engine.jobs import Proposal, Suggest
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.learning import for_model
from app.studies.line import Call
from app.studies.messages import Suggestion, SuggestRequest
from app.studies.preparing import Plan, prepare
from app.studies.repeating import Repeat, repeat
from app.studies.service import BRIEF_TRIALS, Service
from app.studies.workers import ComputeFailed

log = logging.getLogger(__name__)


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

    def read(store: Store, unsafe: Collection[int] = ()) -> Repeat | Plan:
        head, study = service.cache.open(store, name)
        if earlier := first.once.earlier(store, head):
            return repeat(service.cache, store, head, earlier, unsafe)
        others = [] if study.travels else party[1:]  # each call's points start where its rig is
        party[1:] = [call for call in others if not call.once.is_used(store, head)]
        whole = first.request.model_copy(update={"count": sum(c.request.count for c in party)})
        snapshot = for_model(service.cache, store, head)
        return prepare(store, head, snapshot, service.cache.candidates(store, head), whole, unsafe)

    plan = await service.database.read(read)
    if plan.vet and (unsafe := await service.run(name, plan.vet)):
        plan = await service.database.read(partial(read, unsafe=unsafe))
    if isinstance(plan, Repeat):
        return [(first, plan.reply)]
    job = plan.job and replace(plan.job, deadline=deadline)
    proposal = await _propose(service, plan, job) if job else None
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


async def _propose(service: Service, plan: Plan, job: Suggest) -> Proposal:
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
        proposal = await _propose(service, plan, replace(job, fallback=True))
        warning = (
            f"the model failed ({type(error).__name__}), so new points are fallbacks; see the log"
        )
        return replace(proposal, warnings=[warning, *proposal.warnings])


def _still_holds(store: Store, head: Head, plan: Plan) -> bool:
    """Results that arrived meanwhile do not matter: the suggestion might have come just before."""
    known = {trial.id: trial for trial in plan.known + plan.outdated}
    same = (head.definition, head.turn) == (plan.head.definition, plan.head.turn)
    return same and store.trials_by_id(head, known) == known


def _issue(
    store: Store,
    head: Head,
    study: Study,
    party: list[Call],
    plan: Plan,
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
