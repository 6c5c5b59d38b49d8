"""Points that the user wants run next."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.domain.errors import Invalid, invalid, shown
from app.domain.expressions.evaluate import Leeway, holds
from app.domain.judging import EQUALITY_SLACK, slack
from app.domain.study import Constraint, Study, disallowed
from app.domain.trials import Trial
from app.domain.values import Point


def read_queued(study: Study, given: Point) -> Point:
    """A point that the service could suggest. It may leave its context open."""
    settable = [name for name, parameter in study.parameters.items() if not parameter.context]
    point = study.read_point(given, required=settable)
    if objections := _objections(study, [point], study.constraints):
        raise objections[0]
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
    barred = _objections(study, [trial.parameters for trial in waiting], constraints)
    waiting = [trial for index, trial in enumerate(waiting) if index not in barred]
    return [t for t in waiting if all(t.parameters[n] == waiting[0].parameters[n] for n in shared)]


def stranded(study: Study, queued: Mapping[int, Trial], noun: str = "trial") -> list[str]:
    """Warnings about those that no call can take, since the study or their point has changed."""
    numbers, points = list(queued), [trial.parameters for trial in queued.values()]
    return [
        f"{noun} {numbers[index]} is queued, but will not be suggested: {objection.detail}. "
        "Correct it, or report it as abandoned"
        for index, objection in sorted(_objections(study, points, study.constraints).items())
    ]


def _objections(
    study: Study, points: Sequence[Point], constraints: Sequence[Constraint]
) -> dict[int, Invalid]:
    """The first reason against each point that may not be suggested, by its index."""
    found: dict[int, Invalid] = {}
    columns = study.columns(study.rows(points))
    for name, parameter in study.parameters.items():
        allowed = parameter.context | parameter.allows(columns[name])
        for index in np.flatnonzero(~allowed).tolist():
            found.setdefault(index, invalid(disallowed(parameter, points[index][name]), name))
    for constraint in (each for each in constraints if not each.measured):
        equality = getattr(constraint.condition, "relation", None) == "=="
        leeway = Leeway(slack(study, EQUALITY_SLACK) if equality else {})
        met = np.broadcast_to(holds(constraint.condition, columns, leeway), len(points))
        for index in np.flatnonzero(~met).tolist():
            if constraint.condition.names <= points[index].keys():  # or the call's context decides
                found.setdefault(index, invalid(f"the point breaks {shown(constraint.text, 300)}"))
    return found
