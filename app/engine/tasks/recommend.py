"""The best settings, by the model."""

import numpy as np

from app.domain.errors import NoModel, shown
from app.engine.jobs import Proposal, Proposed, Recommend
from app.engine.models import estimates
from app.engine.space.conflict import infeasibility
from app.engine.space.region import Region
from app.engine.space.space import Space
from app.engine.strategy.optimum import Optimum, distinct_front, region_to_recommend_from
from app.engine.strategy.safe_set import SafeSet
from app.engine.tasks.predict import model_for_questions

DOUBTFUL = np.log(0.5)


def recommend(job: Recommend) -> Proposal:
    snapshot, study = job.snapshot, job.snapshot.study
    rng = np.random.default_rng(study.seed)
    if not (valid := Region(Space.of(study), job.scope, snapshot.candidates)).is_feasible(rng):
        raise infeasibility(study, valid, rng)
    model = model_for_questions(snapshot)
    if not model.outcomes:
        raise NoModel("only stand-ins have results so far; observe one at the target first")
    if not model.goals:
        names = shown([goal.name for goal in study.goals])
        raise NoModel(f"no trial has a value of {names}: it is missing, or its formula undefined")
    region = region_to_recommend_from(model, job.scope, snapshot.candidates)
    if study.safe:
        region = region.guarded(safe := SafeSet(study, snapshot.table, rng))
        if not region.is_feasible(rng):
            raise safe.refusal()
    optimum = Optimum(model, region, rng)
    if not len(optimum.pool):
        raise NoModel("every valid point that was found has been tried, and has failed")

    rows = optimum.front()
    columns = optimum.columns(rows)
    scores, chances = columns[:, :-1], columns[:, -1]
    kept = np.flatnonzero(chances >= min(chances.max(), DOUBTFUL))
    kept = kept[distinct_front(scores[kept])]
    rows = rows[kept[np.argsort(scores[kept, 0])]]
    pairs = zip(rows, estimates.predictions(model, rows), strict=True)
    warnings = estimates.warnings(model, job.scope.constraints)
    warnings += estimates.warnings_of_no_signal(model)
    if chances.max() < DOUBTFUL:
        warnings.append(
            "no point is likely to succeed and meet the constraints; this is the likeliest"
        )
    points = [Proposed(study.point(row), "model", predicted) for row, predicted in pairs]
    return Proposal(points, snapshot.state, warnings)
