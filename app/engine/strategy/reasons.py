"""Why a point was suggested."""

import numpy as np

from app.domain.expressions.tree import AllOf
from app.domain.trials import Reason
from app.domain.values import Array
from app.engine.acquisition.situation import Incumbents
from app.engine.models.feasibility import log_probability
from app.engine.models.formulas import standard_normals
from app.engine.models.posterior import Posterior

# A point exploits if its mean is no more than half a standard deviation worse than the incumbent.
EXPLOITING = 0.3


def reasons(posterior: Posterior, incumbents: Incumbents, limits: AllOf) -> list[Reason]:
    better, log_success = _chance_of_beating(posterior, incumbents.front), posterior.log_success()
    valid = np.exp(log_probability(posterior, limits) + log_success)
    promising = better if len(incumbents.front) else valid
    return [
        Reason(
            kind="exploit" if promise >= EXPLOITING else "explore",
            chance_of_improvement=improvement,
            chance_of_failure=failure,
        )
        for promise, improvement, failure in np.column_stack(
            [promising, (better * valid).clip(0, 1), np.abs(np.expm1(log_success))]
        ).tolist()
    ]


def _chance_of_beating(posterior: Posterior, front: Array) -> Array:
    """That no point of the front is as good in every goal."""
    if not front.size:
        return np.ones(len(posterior.rows))
    if front.shape[1] == 1:
        return np.exp(posterior.scores[0].log_below(front[0])[:, 0])
    pairs = zip(posterior.scores, standard_normals(front.shape[1]), strict=True)
    samples = np.stack([score.samples(normals) for score, normals in pairs], axis=-1)
    return np.array([(row[:, None] < front).any(axis=2).all(axis=1).mean() for row in samples])
