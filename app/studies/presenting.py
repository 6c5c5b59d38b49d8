"""What is worked out for an answer instead of being stored."""

import math
from collections.abc import Sequence

from app.domain import judging
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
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


def convergence(study: Study, table: Table) -> Advice | None:
    if study.has_context:
        return None  # each context has a best of its own, so no result is the one to beat
    stop = study.definition.stop
    patience = stop.patience or 20 + 3 * len(study.parameters)
    if (
        table.coming_from("model").sum() < patience
        or (stalled := judging.stalled_for(study, table)) < patience
    ):
        return None
    detail = f"the last {stalled} results improved on the best by under {stop.ftol:g} of the spread"
    return Advice(reason="converged", detail=detail)
