"""What the model knows that the advice to stop needs; see `app.domain.stopping`."""

import numpy as np

from app.domain.values import Array
from app.engine.acquisition.situation import Incumbents
from app.engine.jobs import State
from app.engine.models.goals import Goal
from app.engine.models.model import Model
from app.engine.models.posterior import Posterior


def progress(posterior: Posterior, incumbents: Incumbents) -> State:
    """`posterior` is at the points that are being suggested."""
    model = posterior.model
    spans = np.array([goal.span[1] - goal.span[0] for goal in model.goals])
    margins = np.maximum(model.study.definition.stop.ftol * spans, model.noise_stds)
    matched = (incumbents.front[:, None] <= posterior.expected + margins).all(axis=2).any(axis=0)
    saved, newest = model.state.get("progress", {}), int(model.table.ids[-1])
    return {
        "after": saved.get("after", newest) if matched.all() else newest + len(posterior.rows),
        "noise": {goal.outcome.name: _noise(goal, model) for goal in model.goals},
    }


def _noise(goal: Goal, model: Model) -> float:
    """At the best result, in the goal's own units."""
    if goal.source is None or (outcome := model.outcomes[goal.source]).shape.binary:
        return 0.0
    best = goal.span[goal.sign < 0]
    if goal.outcome.target is not None:
        best = goal.link(np.array([goal.outcome.target])).clip(*goal.span).item()
    latent: Array = best + np.array([[0], [goal.sign * outcome.surrogate.noise_std]])
    ends = goal.formula({}, {goal.source: outcome.values(latent)})
    return float(np.nan_to_num(np.ptp(ends)))
