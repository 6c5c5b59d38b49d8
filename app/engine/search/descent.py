"""L-BFGS over the continuous parameters that no known constraint involves."""

import numpy as np
from scipy.optimize import Bounds, minimize

from app.domain.values import Array
from app.engine.search.problem import ContextualProblem

# A descent along a ridge takes many small steps, and to stop it early costs experiments.
PATIENT = {"maxfun": 30, "ftol": 1e-6}
BRIEF_CALLS = 10
DIFFERENCE = 1e-6
# Curvature is taken over this difference in position, and counts as at least so much, lest a first
# step on flat ground go far.
WIDE_DIFFERENCE = 2e-3
LEAST_CURVATURE = 30.0


def descended(problem: ContextualProblem, rows: Array, patient: bool) -> Array:
    """Where the rows come to rest, unless that is a repeat.

    They descend together, so that one call scores every row and all its finite differences.
    """
    region, space = problem.region, problem.region.space
    moving = np.flatnonzero(region.unbound)
    count, width = len(rows), len(moving)
    if not width:
        return rows[:0]
    offsets, starts = np.vstack([np.zeros(width), np.eye(width)]), space.positions(rows)

    def placed(positions: Array) -> Array:
        """From shape (count, any number, width)."""
        whole = np.repeat(starts[:, None], positions.shape[1], axis=1)
        whole[:, :, moving] = positions
        moved = space.rows(whole.reshape(-1, starts.shape[1]))
        return np.where(region.unbound, moved, np.repeat(rows, positions.shape[1], axis=0))

    def scores_around(positions: Array, multiples: Array, size: float) -> tuple[Array, Array]:
        """With the steps taken, which lead inwards."""
        steps = np.where(positions > 0.5, -size, size)
        rows = placed(positions[:, None] + multiples * steps[:, None])
        return problem.score(rows).reshape(count, -1), steps

    # In these units each variable has a curvature of 1, so the first step is Newton's.
    stencil = np.vstack([offsets, 2 * offsets[1:]])
    probed, _ = scores_around(starts[:, moving], stencil, WIDE_DIFFERENCE)
    curvatures = probed[:, :1] - 2 * probed[:, 1 : 1 + width] + probed[:, 1 + width :]
    units = np.fmax(np.abs(curvatures) / WIDE_DIFFERENCE**2, LEAST_CURVATURE).ravel() ** -0.5

    def objective(flat: Array) -> tuple[float, Array]:
        scores, steps = scores_around((flat * units).reshape(count, width), offsets, DIFFERENCE)
        return scores[:, 0].sum(), ((scores[:, 1:] - scores[:, :1]) / steps).ravel() * units

    result = minimize(
        objective,
        starts[:, moving].ravel() / units,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, 1 / units),
        options=PATIENT if patient else {"maxfun": BRIEF_CALLS, "ftol": problem.tolerance},
    )
    rested = placed((result.x * units).reshape(count, 1, width))
    return rested[region.tried.lacks(rested)]
