"""Points that the user wants run next."""

from collections.abc import Mapping, Sequence

from app.domain.errors import within
from app.domain.study import Constraint, Study
from app.domain.trials import Trial
from app.domain.validity import objections
from app.domain.values import Point


def read_queued(study: Study, given: Point) -> Point:
    """A point that the service could suggest. It may leave its context open."""
    return read_all_queued(study, {(): given})[0]


def read_all_queued(study: Study, given: Mapping[tuple[str | int, ...], Point]) -> list[Point]:
    """The same for many, each under its place in the request."""
    points = []
    for place, point in given.items():
        with within(*place):
            points.append(study.conditions.blanked(study.read_whole(point, but_context=True)))
    if barred := objections(study, points, study.constraints):
        with within(*list(given)[min(barred)]):
            raise barred[min(barred)]
    return points


def due(
    study: Study,
    queued: Sequence[Trial],
    context: Point,
    constraints: Sequence[Constraint],
) -> list[Trial]:
    """The queued trials that a call may take, oldest first, with its context filled in."""
    waiting = [
        trial.model_copy(update={"parameters": study.in_context(trial.parameters, context)})
        for trial in queued
        if all(trial.parameters.get(name, setting) == setting for name, setting in context.items())
    ]
    barred = objections(study, [trial.parameters for trial in waiting], constraints)
    return [trial for index, trial in enumerate(waiting) if index not in barred]


def sharing(due: Sequence[Trial], shared: Mapping[str, int]) -> list[Trial]:
    """Those that fit in one batch, where each shared parameter takes at most so many values."""
    taken, values = [], {name: set[object]() for name in shared}
    for trial in due:
        grown = {name: values[name] | {trial.parameters[name]} - {None} for name in shared}
        if all(len(grown[name]) <= most for name, most in shared.items()):
            taken.append(trial)
            values = grown
    return taken


def stranded(study: Study, queued: Mapping[int, Trial], noun: str = "trial") -> list[str]:
    """Warnings about those that no call can take, since the study or their point has changed."""
    numbers, points = list(queued), [trial.parameters for trial in queued.values()]
    return [
        f"{noun} {numbers[index]} is queued, but will not be suggested: {objection.detail}. "
        "Correct it, or report it as abandoned"
        for index, objection in sorted(objections(study, points, study.constraints).items())
    ]
