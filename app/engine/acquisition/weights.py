"""Weigh an acquisition against failure, the measured constraints, and the points under way."""

import numpy as np
from scipy.spatial.distance import cdist

from app.domain.algorithm import Feasibility, Optimistic
from app.domain.expressions.tree import AllOf
from app.domain.values import Array
from app.engine.acquisition.bases import Acquisition
from app.engine.models.model import Model
from app.engine.models.posterior import Outlook
from app.engine.search.problem import Columns

LIKELY = np.log(0.5)
# Below this log chance of not failing, a point's worth falls that many times faster.
SAFE_ENOUGH = np.log(0.65)
RISK_AVERSION = 30
# How far from points under way an acquisition that does not avoid them is kept, in positions.
SPACING = 0.03


def weighed(
    acquisition: Acquisition,
    model: Model,
    limits: AllOf,
    feasibility: Feasibility,
    under_way: Array,
) -> Columns:
    logarithmic = np.array(acquisition.logarithmic)
    crowd = model.space.features(under_way[: 0 if acquisition.repels else None])
    plain = not (model.failure or limits.parts or len(crowd))

    def columns(rows: Array) -> Array:
        outlook = Outlook(model, rows)
        objectives, breaches = acquisition.columns(outlook), np.zeros(len(rows))
        if plain:
            return np.column_stack([objectives, breaches])
        chance = outlook.log_success()
        # A failure tells the goals' models nothing, so their promise there never fades.
        chance += RISK_AVERSION * np.minimum(chance - SAFE_ENOUGH, 0)
        if isinstance(feasibility, Optimistic):
            breaches += np.maximum(outlook.deviations_from(limits) - feasibility.k, 0)
        else:
            chance += outlook.log_probability(limits)
        if not logarithmic.any():
            breaches += np.maximum(LIKELY - chance, 0)
        if len(crowd):
            breaches += np.maximum(1 - cdist(outlook.features, crowd).min(axis=1) / SPACING, 0)
        objectives = objectives - chance[:, None] * logarithmic
        if logarithmic.any() and not logarithmic.all():
            objectives[:, ~logarithmic] += np.maximum(LIKELY - chance, 0)[:, None]
        return np.column_stack([objectives, breaches])

    return columns
