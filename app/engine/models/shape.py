"""What kind of quantity an outcome is, as far as its definition and its results show."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.domain import judging
from app.domain.expressions.evaluate import value
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array

# How far the warp may curve, so as to magnify the good end of an outcome and the bad end. Tuned.
GOOD_END, BAD_END = 7.0, 3.0
# Each context has a best value of its own, which a close-up of the overall best would distort.
UNDER_CONTEXT = 2.0
# So many results, all of them 0 or 1, are passes and fails. So many different experiments with the
# same worst value have met a floor, or been given a stand-in value.
LEAST_VERDICTS = 4
LEAST_PILE = 3
# With no limit stated, an uncertain mean stays near the results: within this share of their range.
REACH = 0.25
# Nor does it cross a limit that quantities commonly have, and that every result keeps.
COMMON_LIMITS = np.array([0.0, 1.0, 100.0])


@dataclass(frozen=True)
class Shape:
    direction: int
    """1 if less is better for every goal that it feeds, -1 if more is, and else 0."""
    curvatures: tuple[float, float]
    binary: bool
    limits: tuple[float, float]
    """Stated, or shown by a pile of results. Either may be infinite."""
    presumed: tuple[float, float]
    """Narrower limits that are likely, but not known."""

    @classmethod
    def of(cls, study: Study, table: Table, name: str) -> Self:
        outcome, values = study.outcomes[name], table.outcomes[name]
        known = ~np.isnan(values)
        direction, results = _direction(study, table, name), values[known]
        least, most = float(results.min()), float(results.max())
        verdicts = len(results) >= LEAST_VERDICTS and ((results == 0) | (results == 1)).all()
        if outcome.type == "binary" or (verdicts and least < most):
            return cls(direction, (0, 0), True, (0, 1), (0, 1))

        low, high = outcome.limits
        # A pile at the good end may be a search that has stalled, so it limits nothing.
        if direction <= 0 and _is_pile(least, results, table.rows[known]):
            low = max(low, least)
        if direction > 0 and _is_pile(most, results, table.rows[known]):
            high = min(high, most)
        reach = REACH * (most - least)
        common = COMMON_LIMITS if least >= 0 else -COMMON_LIMITS
        likely = (
            np.max(common, where=common <= least, initial=max(low, least - reach)),
            np.min(common, where=common >= most, initial=min(high, most + reach)),
        )
        presumed = tuple(np.where(np.isfinite(outcome.limits), (low, high), likely))
        return cls(direction, curvatures(study, direction), False, (low, high), presumed)

    def censoring(self, values: Array, stated: Array | None) -> Array:
        """A result at a limit may stand for any latent value beyond it."""
        low, high = self.limits
        sides = 1.0 * (values >= high) - (values <= low)
        return sides if stated is None else np.where(sides == 0, stated, sides)


def curvatures(study: Study, direction: int) -> tuple[float, float]:
    good, bad = (UNDER_CONTEXT, UNDER_CONTEXT) if study.has_context else (GOOD_END, BAD_END)
    return {1: (-bad, good), -1: (-good, bad), 0: (-good, good)}[direction]


def _is_pile(value: float, results: Array, rows: Array) -> bool:
    """Rounded results tie everywhere, so a pile must be the commonest value by far."""
    tied = results == value
    if not LEAST_PILE <= tied.sum() < len(results):
        return False
    commonest = np.unique(results[~tied], return_counts=True)[1].max()
    return bool(tied.sum() > 2 * commonest and len(np.unique(rows[tied], axis=0)) >= LEAST_PILE)


def _direction(study: Study, table: Table, name: str) -> int:
    """By trying the outcome's range of results in each goal's formula, at the newest trials."""
    newest = np.flatnonzero(~np.isnan(table.outcomes[name]))[-32:]
    columns = study.columns(table.rows[newest], {n: v[newest] for n, v in table.outcomes.items()})
    halves = table.outcomes[name] / 2
    tried = 2 * np.linspace(np.nanmin(halves), np.nanmax(halves), 5)[:, None]
    signs = set()
    for goal in study.goals:
        if name not in study.terms[goal.name].names:
            continue
        if goal.target is not None:
            return 0
        losses = judging.loss(goal, value(study.terms[goal.name], columns | {name: tried}))
        steps = np.diff(losses, axis=0)
        signs |= {sign for sign in (1, -1) if (sign * steps > 0).any()}
    return sum(signs)
