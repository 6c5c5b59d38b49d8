"""L-BFGS over the continuous parameters that no known constraint involves."""

import numpy as np
from scipy.optimize import Bounds, minimize

from app.domain.values import Array
from app.engine.search.problem import ContextualProblem

# A descent along a ridge takes many small steps, and to stop it early costs experiments.
BRIEF = {"maxfun": 10, "ftol": 1e-4}
PATIENT = {"maxfun": 30, "ftol": 1e-6}
DIFFERENCE = 1e-6
UNIT = 1 / 16  # of a position: L-BFGS takes a first step of about one unit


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

    def objective(flat: Array) -> tuple[float, Array]:
        positions = flat.reshape(count, 1, width) * UNIT
        steps = np.where(positions > 0.5, -DIFFERENCE, DIFFERENCE)
        scores = problem.score(placed(positions + offsets * steps)).reshape(count, -1)
        return scores[:, 0].sum(), ((scores[:, 1:] - scores[:, :1]) / steps[:, 0]).ravel() * UNIT

    result = minimize(
        objective,
        starts[:, moving].ravel() / UNIT,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, 1 / UNIT),
        options=PATIENT if patient else BRIEF,
    )
    rested = placed(result.x.reshape(count, 1, width) * UNIT)
    return rested[region.tried.lacks(rested)]
