"""What is worked out for an answer instead of being stored."""

from collections.abc import Sequence

import numpy as np

from app.domain.measurements import extremes
from app.domain.stopping import stalled_for
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Side, Trial
from app.domain.values import Mask
from app.engine.jobs import Snapshot
from app.studies.messages import Advice

MAX_WARNINGS = 100


def with_formulas(study: Study, trials: Sequence[Trial]) -> list[Trial]:
    """Completed trials get each computed outcome whose inputs they have."""
    computed = [name for name in study.outcomes if name not in study.measured]
    if not computed:
        return list(trials)
    table = Table.of(study, trials)
    outcomes = [dict(trial.outcomes) for trial in trials]
    censored = [dict(trial.censored) for trial in trials]
    for name in computed:
        values, sides = table.values(study, name), bounded(study, table, name)
        # What is computed from a bound is a bound too or, if it may lie on either side, unknown.
        known = ~np.isnan(values) & ~(sides["below"] & sides["above"])
        for index in np.flatnonzero(known).tolist():
            outcomes[index][name] = values.item(index)
        for side, which in sides.items():
            for index in np.flatnonzero(known & which).tolist():
                censored[index][name] = side
    return [
        trial.model_copy(update={"outcomes": numbers, "censored": bounds})
        for trial, numbers, bounds in zip(trials, outcomes, censored, strict=True)
    ]


def bounded(study: Study, table: Table, name: str) -> dict[Side, Mask]:
    """The trials in which an outcome's true value may lie below its number, and above it."""
    values, (least, most) = table.values(study, name), extremes(study, table, name)
    return {"below": least < values, "above": most > values}


def abridged(warnings: list[str]) -> list[str]:
    extra = len(warnings) - MAX_WARNINGS
    return warnings if extra <= 0 else [*warnings[:MAX_WARNINGS], f"and {extra} more warnings"]


def convergence(snapshot: Snapshot) -> Advice | None:
    study, stop = snapshot.study, snapshot.study.definition.stop
    table = snapshot.table.at_target(study)
    patience = stop.patience or 20 + 3 * len(study.parameters)
    if table.coming_from("model").sum() < patience:
        return None
    if (stalled := stalled_for(study, table, snapshot.state.get("progress", {}))) < patience:
        return None
    detail = (
        f"the last {stalled} results gained less than their noise, "
        f"or than {stop.ftol:g} of the spread"
    )
    return Advice(reason="converged", detail=detail)
