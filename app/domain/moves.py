"""How far apart points are under `max_move`, and where a worker's rig may be."""

from collections.abc import Sequence

import numpy as np

from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Array, Point

# A share of a move, which covers the rounding of decimals: 0.4 - 0.3 is more than 0.1 in floats.
ROUNDING = 1e-6


def limits(study: Study) -> Array:
    """For each parameter. Infinite where it has none."""
    return np.array([parameter.max_move or np.inf for parameter in study.parameters.values()])


def stops(study: Study, rows: Array) -> Array:
    """With NaN for an inactive parameter, which is nowhere, and so may go anywhere."""
    return np.where(study.conditions.active(rows), rows, np.nan)


def lengths(study: Study, starts: Array, ends: Array) -> Array:
    """Between stops, in moves of the parameter that needs most. Shape (starts, ends)."""
    moves, found = limits(study), np.zeros((len(starts), len(ends)))
    for index in np.flatnonzero(np.isfinite(moves)):
        found = np.fmax(found, np.abs(starts[:, [index]] - ends[:, index]) / moves[index])
    return found / (1 + ROUNDING)


def is_within(study: Study, starts: Sequence[Point], end: Point) -> bool:
    here, there = (stops(study, study.rows(points)) for points in (starts, [end]))
    return bool((lengths(study, here, there) <= 1).all())


def position(study: Study, last_run: Trial | None, last_issued: Trial | None) -> list[Point]:
    """A trial that was abandoned without a result may or may not have moved the rig."""
    points = [last_run.parameters] if last_run else []
    if last_issued and last_issued != last_run and is_within(study, points, last_issued.parameters):
        points.append(last_issued.parameters)
    return points


def reachable(study: Study, start: Sequence[Point], due: Sequence[Trial], most: int) -> list[Trial]:
    """The queued trials that can be run one after another, in their order."""
    taken: list[Trial] = []
    for trial in due:
        if len(taken) < most and is_within(study, start, trial.parameters):
            taken.append(trial)
            start = [trial.parameters]
    return taken
