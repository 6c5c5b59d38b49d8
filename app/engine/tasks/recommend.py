"""Questions to the model that change nothing: predictions, and the best settings."""

import numpy as np

from app.domain import judging
from app.domain.errors import NoModel, shown
from app.domain.study import measured
from app.domain.trials import Prediction
from app.domain.values import Array
from app.engine.acquisition.boxes import improving_boxes
from app.engine.acquisition.improvement import ExpectedImprovement
from app.engine.jobs import Predict, Proposal, Proposed, Recommend
from app.engine.models.marginals import Normal
from app.engine.models.model import FOCUS, fit_for_questions
from app.engine.models.posterior import Outlook
from app.engine.search.bayes_opt import BayesOpt
from app.engine.search.problem import CHUNK, ContextualProblem
from app.engine.space.conflict import infeasibility
from app.engine.space.region import Region
from app.engine.space.space import Space

FRONT_SIZE = 16
STARTS = 8
# A recommendation right on a measured limit would miss it half the time.
SAFE = np.log(0.9)
DOUBTFUL = np.log(0.5)


def predict(job: Predict) -> list[Prediction]:
    model = fit_for_questions(job.snapshot, Space.of(job.snapshot.study), focus=job.rows)
    chunks = (job.rows[start : start + CHUNK] for start in range(0, len(job.rows), CHUNK))
    return [prediction for rows in chunks for prediction in Outlook(model, rows).predictions()]


def recommend(job: Recommend) -> Proposal:
    """The best expected scores among the points that probably meet the measured constraints."""
    snapshot = job.snapshot
    study, table, space = snapshot.study, snapshot.table, Space.of(snapshot.study)
    rng = np.random.default_rng(study.seed)
    region = Region(space, job.scope, snapshot.candidates)
    if not region.is_feasible(rng):
        raise infeasibility(study, region, rng)
    ranking = judging.ranked(study, table, job.scope.constraints)
    leaders = region.pinned(table.rows[ranking[:FOCUS]])
    model, limits = fit_for_questions(snapshot, space, leaders), measured(job.scope.constraints)
    if not model.goals:
        names = shown([goal.name for goal in study.goals])
        raise NoModel(f"no trial has a value of {names}: it is missing, or its formula undefined")

    def log_chance(outlook: Outlook) -> Array:
        return outlook.log_probability(limits) + outlook.log_success()

    known = Outlook(model, leaders).expected
    reference = known.max(axis=0) + 0.1 * np.ptp(known, axis=0) + 0.1
    count = FRONT_SIZE if len(model.goals) > 1 else 1
    search, rows = BayesOpt.around(region, leaders, STARTS, count, rng), table.rows[:0]
    for _ in range(count):
        front = Outlook(model, rows).expected if len(rows) else known[:0]
        gain = ExpectedImprovement(*improving_boxes(front, reference, rng))

        def acquisition(rows: Array, gain: ExpectedImprovement = gain) -> Array:
            outlook = Outlook(model, rows)
            score = outlook.expected[:, 0]
            if count > 1:
                score = -gain([Normal(s, np.full(len(rows), 0.01)) for s in outlook.expected.T])
            return np.column_stack([score, np.maximum(SAFE - log_chance(outlook), 0)])

        if (
            row := search.solve(ContextualProblem(acquisition, region, np.ones(1), steady=True))
        ) is None:
            break
        rows = np.vstack([rows, row])
        region.tried.add(row)

    outlook = Outlook(model, rows)
    chances = log_chance(outlook)
    kept = np.flatnonzero(chances >= min(chances.max(), DOUBTFUL))
    kept = kept[judging.pareto(outlook.expected[kept])]
    predictions = outlook.predictions()
    order = kept[np.argsort(outlook.expected[kept, 0])]
    points = [Proposed(study.point(rows[index]), "model", predictions[index]) for index in order]
    warnings = model.warnings(job.scope.constraints)
    if chances.max() < DOUBTFUL:
        warnings.append(
            "no point is likely to succeed and meet the constraints; this is the likeliest"
        )
    return Proposal(points, snapshot.state, warnings)
