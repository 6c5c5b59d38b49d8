"""Whether the search still makes progress."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.domain.judging import feasible, losses, pareto
from app.domain.study import Study
from app.domain.table import Table

# A record by fewer standard deviations of the noise is luck: among dozens of repeats of one
# experiment, the best lies about so far from their mean.
LUCK = 2.0


def stalled_for(study: Study, table: Table, progress: Mapping[str, Any]) -> int:
    """How many suggested results have arrived since the last one that made progress.

    `progress` is what the engine saved: each goal's `noise`, and `after` which trial it last
    expected a gain. Each context has a best of its own, so only the model can judge those results.
    """
    counted = table.having("completed", "failed") & table.coming_from("model")
    if study.has_context:
        return int((counted & (table.ids > progress.get("after", np.inf))).sum())

    scores = losses(study, table) / 2  # halved, so that the spread is finite
    usable = np.flatnonzero(
        feasible(study, table, study.constraints) & ~np.isnan(scores).any(axis=1)
    )
    if not len(usable):
        return 0
    scores = scores[usable]
    noise = np.array([progress.get("noise", {}).get(goal.name, 0) for goal in study.goals]) / 2
    margin = np.maximum(study.definition.stop.ftol * np.ptp(scores, axis=0), LUCK * noise)
    front = scores[pareto(scores)]

    def matches_front(last: int) -> bool:
        """Whether the results up to there match today's whole front, to within the margin."""
        return not pareto(np.vstack([scores[: last + 1] - margin, front]))[last + 1 :].any()

    return int(
        counted[usable[bisect_left(range(len(scores)), True, key=matches_front)] + 1 :].sum()
    )
