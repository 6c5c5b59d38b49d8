"""Which of a worker's pending trials it may still run."""

from collections.abc import Sequence

from app.domain.errors import shown
from app.domain.study import Constraint, Study
from app.domain.trials import Trial
from app.domain.validity import objections
from app.domain.values import Point

UNSAFE = "it is no longer sure enough to be safe"


def outdated(
    study: Study, pending: Sequence[Trial], context: Point, constraints: Sequence[Constraint]
) -> dict[int, str]:
    """Why, for each trial that a call could not be given now, by its id.

    One that was chosen for another context is among them: run now, it could break a constraint,
    and its result would be filed under conditions that no longer hold.
    """
    barred = objections(study, [trial.parameters for trial in pending], constraints)
    reasons = {pending[index].id: objection.detail for index, objection in barred.items()}
    for trial in pending:
        here = study.in_context(trial.parameters, context)
        for name, setting in context.items():
            if (held := trial.parameters.get(name)) != here[name]:
                reason = f"it was chosen for {shown(name)} = {shown(held)}, not {shown(setting)}"
                reasons.setdefault(trial.id, reason)
    return dict(sorted(reasons.items()))
