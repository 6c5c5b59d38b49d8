"""The next points of a study, with what the model expects of them."""

from dataclasses import replace

import numpy as np

from app.domain.algorithm import Sobol
from app.domain.errors import SpaceExhausted
from app.engine.jobs import Proposal, Proposed, Suggest
from app.engine.models import estimates
from app.engine.space.conflict import infeasibility
from app.engine.strategy.batch import Batch, ModelledBatch


def suggest(job: Suggest) -> Proposal:
    algorithm = job.snapshot.study.definition.algorithm
    if job.fallback or isinstance(algorithm, Sobol):
        return _filled(Batch(job))
    batch = ModelledBatch(job, algorithm)
    proposal = _filled(batch)
    if batch.planner:
        model, rows = batch.model, np.array(batch.rows)
        points = [
            replace(
                point,
                predicted=predicted,
                reason=reason if point.source in ("model", "polish") else None,
            )
            for point, predicted, reason in zip(
                proposal.points,
                estimates.predictions(model, rows),
                batch.planner.reasons(rows),
                strict=True,
            )
        ]
        warnings = estimates.warnings(model, job.scope.constraints)
        proposal = Proposal(points, model.state, warnings, proposal.shortage)
    if epoch := batch.stage.epoch:
        return replace(proposal, state=proposal.state | {"trust_region": epoch.state()})
    return proposal


def _filled(batch: Batch) -> Proposal:
    job = batch.job
    batch.fill()
    where = " for this context" if job.scope.fixed else ""
    where = " with the shared settings" if job.shared else where
    if not batch.rows:
        if not batch.whole.is_feasible(batch.rng):
            raise infeasibility(batch.study, batch.whole, batch.rng)
        raise SpaceExhausted(f"every point{where} has been tried or is pending")
    points = list(map(Proposed, map(batch.study.point, batch.rows), batch.sources))
    shortage = f"the space is exhausted{where}" if len(points) < job.count else None
    return Proposal(points, job.snapshot.state, shortage=shortage)
