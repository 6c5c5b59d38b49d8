"""What is worked out for an answer instead of being stored."""

import math
from collections.abc import Sequence

from app.domain.stopping import stalled_for
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.engine.jobs import Snapshot
from app.studies.messages import Advice

MAX_WARNINGS = 100


def with_formulas(study: Study, trials: Sequence[Trial]) -> list[Trial]:
    """Completed trials get each computed outcome whose inputs they have."""
    computed = [name for name in study.outcomes if name not in study.measured]
    if not computed:
        return list(trials)
    table = Table.of(study, trials)
    columns = [table.values(study, name).tolist() for name in computed]
    return [
        trial.model_copy(
            update={
                "outcomes": trial.outcomes
                | {name: v for name, v in zip(computed, values, strict=True) if not math.isnan(v)}
            }
        )
        for trial, *values in zip(trials, *columns, strict=True)
    ]


def abridged(warnings: list[str]) -> list[str]:
    extra = len(warnings) - MAX_WARNINGS
    return warnings if extra <= 0 else [*warnings[:MAX_WARNINGS], f"and {extra} more warnings"]


def convergence(snapshot: Snapshot) -> Advice | None:
    study, table, stop = snapshot.study, snapshot.table, snapshot.study.definition.stop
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
