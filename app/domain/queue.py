"""Points that the user wants run next."""

from collections.abc import Sequence

import numpy as np

from app.domain.errors import invalid, shown
from app.domain.expressions.evaluate import Leeway, holds
from app.domain.judging import EQUALITY_SLACK, slack
from app.domain.study import Constraint, Study, disallowed
from app.domain.trials import Trial
from app.domain.values import Array, Mask, Point


def read_queued(study: Study, given: Point) -> Point:
    """A point that the service could suggest. It may leave its context open."""
    settable = [name for name, parameter in study.parameters.items() if not parameter.context]
    point = study.read_point(given, required=settable)
    row = study.rows([point])
    for parameter, codes in zip(study.parameters.values(), row.T, strict=True):
        if not parameter.context and not parameter.allows(codes)[0]:
            raise invalid(disallowed(parameter, point[parameter.name]), parameter.name)
    for constraint in study.constraints:
        if constraint.condition.names <= point.keys() and not _meet(study, row, [constraint])[0]:
            raise invalid(f"the point breaks {shown(constraint.text, 300)}")
    return point


def due(
    study: Study,
    queued: Sequence[Trial],
    context: Point,
    constraints: Sequence[Constraint],
    shared: Sequence[str],
) -> list[Trial]:
    """The queued trials that a call may take, oldest first, with its context filled in."""
    waiting = [
        trial.model_copy(update={"parameters": trial.parameters | context})
        for trial in queued
        if all(trial.parameters.get(name, setting) == setting for name, setting in context.items())
    ]
    # The definition may have changed since they were queued.
    rows = study.rows([trial.parameters for trial in waiting])
    valid = _meet(
        study, rows, [constraint for constraint in constraints if not constraint.measured]
    )
    for parameter, codes in zip(study.parameters.values(), rows.T, strict=True):
        valid &= parameter.context | parameter.allows(codes)
    waiting = [trial for trial, taken in zip(waiting, valid, strict=True) if taken]
    return [t for t in waiting if all(t.parameters[n] == waiting[0].parameters[n] for n in shared)]


def _meet(study: Study, rows: Array, constraints: Sequence[Constraint]) -> Mask:
    met, columns = np.ones(len(rows), dtype=bool), study.columns(rows)
    for constraint in constraints:
        equality = getattr(constraint.condition, "relation", None) == "=="
        met &= holds(
            constraint.condition, columns, Leeway(slack(study, EQUALITY_SLACK) if equality else {})
        )
    return met
