"""The goals when settings are met only to within their `input_noise`."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from app.domain.values import Array
from app.engine.models.formulas import moments
from app.engine.models.goals import Goal
from app.engine.models.model import Model

PERTURBATIONS = 32
ROWS_AT_ONCE = 64


def expected_latents(model: Model, rows: Array) -> Array:
    """Of each goal's expected value, or its expected miss of a target. Shape (goals, rows).

    The average is taken in the outcome's own units: the latent scale magnifies the good end, so an
    average there would still favour a spike.
    """
    starts = range(0, max(len(rows), 1), ROWS_AT_ONCE)
    return np.hstack([_expected(model, rows[start : start + ROWS_AT_ONCE]) for start in starts])


def _expected(model: Model, rows: Array) -> Array:
    parameters, space = model.study.parameters.values(), model.encoding.space
    stds = np.array([p.input_noise or 0 for p in parameters])
    shifts = np.zeros((PERTURBATIONS, 1, len(stds)))
    shifts[:, 0, stds > 0] = _normals(int((stds > 0).sum())) * stds[stds > 0]
    # Past the bounds the model would only guess.
    moved = (rows + shifts).clip(np.minimum(rows, space.low), np.maximum(rows, space.high))
    moved = moved.reshape(-1, len(stds))
    features = model.encoding.features(moved)
    values = {
        name: model.outcomes[name].values(model.outcomes[name].surrogate.mean(features))
        for name in {name for goal in model.goals for name in goal.formula.measured}
    }
    columns = model.study.columns(moved)
    return np.array([_averaged(goal, columns, values) for goal in model.goals])


def _averaged(goal: Goal, columns: Mapping[str, Array], values: Mapping[str, Array]) -> Array:
    each = values[goal.source] if goal.source else goal.formula(columns, values)
    each = each.reshape(PERTURBATIONS, -1)
    mean = moments(each)[0]
    if (target := goal.outcome.target) is not None:
        mean = target + np.copysign(moments(np.abs(each - target))[0], mean - target)
    return goal.link(mean) if goal.source else goal.latent(mean)


@cache
def _normals(count: int) -> Array:
    """Quasi-random, with their mirror images, and scaled to unit variance."""
    normals = ndtri(qmc.Sobol(count, seed=0).random(PERTURBATIONS // 2))
    return np.vstack([normals, -normals]) / np.sqrt(np.mean(normals**2, axis=0))
