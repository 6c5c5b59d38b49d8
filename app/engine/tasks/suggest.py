"""The next points of a study, with what the model expects of them."""

from dataclasses import replace

import numpy as np

from app.domain.algorithm import Sobol
from app.domain.errors import SpaceExhausted
from app.domain.study import measured
from app.domain.values import Array
from app.engine import clock
from app.engine.jobs import Proposal, Proposed, Suggest
from app.engine.models import estimates
from app.engine.models.posterior import Posterior
from app.engine.space.conflict import infeasibility
from app.engine.strategy.batch import Batch, ModelledBatch
from app.engine.strategy.planner import Planner
from app.engine.strategy.progress import progress
from app.engine.strategy.reasons import reasons

CHOSEN = ("model", "polish")


def suggest(job: Suggest) -> Proposal:
    with clock.until(job.deadline):
        return _proposal(job)


def _proposal(job: Suggest) -> Proposal:
    algorithm = job.snapshot.study.definition.algorithm
    if job.fallback or isinstance(algorithm, Sobol):
        return _filled(Batch(job))
    batch = ModelledBatch(job, algorithm)
    proposal = _filled(batch)
    if batch.planner:
        proposal = _explained(proposal, np.array(batch.rows), batch.planner, job)
    if epoch := batch.stage.epoch:
        return replace(proposal, state=proposal.state | {"trust_region": epoch.state()})
    return proposal


def _explained(proposal: Proposal, rows: Array, planner: Planner, job: Suggest) -> Proposal:
    model, constraints = planner.unbelieving, job.scope.constraints
    posterior = Posterior(model, rows)
    whys = reasons(posterior, planner.achieved, measured(constraints))
    points = [
        replace(point, predicted=predicted or None, reason=why if point.source in CHOSEN else None)
        for point, predicted, why in zip(
            proposal.points, estimates.predictions(model, rows), whys, strict=True
        )
    ]
    if model.imagined:
        return Proposal(points, model.state, shortage=proposal.shortage)
    state = model.state | {"progress": progress(posterior, planner.achieved)}
    return Proposal(points, state, estimates.warnings(model, constraints), proposal.shortage)


def _filled(batch: Batch) -> Proposal:
    job = batch.job
    batch.fill()
    where = " for this context" if job.scope.fixed.keys() - batch.study.target else ""
    where = " with the shared settings" if job.shared else where
    refusal = batch.refusal() if len(batch.rows) < job.count else None
    if not batch.rows:
        if refusal:
            raise refusal
        if not batch.whole.is_feasible(batch.rng):
            raise infeasibility(batch.study, batch.whole, batch.rng)
        raise SpaceExhausted(f"every point{where} has been tried or is pending")
    points = list(map(Proposed, map(batch.study.point, batch.rows), batch.sources, strict=True))
    why = refusal.detail if refusal else f"the space is exhausted{where}"
    shortage = why if len(points) < job.count else None
    return Proposal(points, job.snapshot.state, shortage=shortage)
