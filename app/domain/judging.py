"""Which trials are feasible, and which are best."""

from collections.abc import Sequence
from functools import partial

import moocore
import numpy as np

from app.domain.definition import Outcome
from app.domain.errors import shown
from app.domain.expressions.evaluate import Leeway, holds, shortfall
from app.domain.measurements import alternatives, extremes, rests_on_impossible
from app.domain.parameters import IntParameter, Parameter
from app.domain.slips import breaches, doubt, far_outside
from app.domain.study import Constraint, Study, disallowed, measured
from app.domain.table import Table
from app.domain.validity import admissible
from app.domain.values import Array, Indices, Mask, Setting

MAX_REASONS = 5  # for one trial, or a large request could make millions of warnings


def loss(goal: Outcome, values: Array) -> Array:
    """An outcome turned so that less is better."""
    if goal.target is not None:
        return np.abs(values - goal.target)
    return -values if goal.goal == "maximize" else values


def losses(study: Study, table: Table) -> Array:
    """Shape (trials, goals). NaN where a result is missing, or cannot be the best."""
    return np.column_stack([_shown_loss(study, table, goal) for goal in study.goals])


def _shown_loss(study: Study, table: Table, goal: Outcome) -> Array:
    """A bound counts as a hair better than its number, if the true value cannot be worse."""
    _, worst = extremes(study, table, goal.name, partial(loss, goal))
    sure = worst <= loss(goal, table.values(study, goal.name))
    return np.where(
        sure & ~rests_on_impossible(study, table, study.terms[goal.name]), worst, np.nan
    )


def pareto(points: Array) -> Mask:
    """The rows that no other beats in every column. Of equal rows, the first."""
    if points.shape[1] == 1 or not len(points):
        return np.arange(len(points)) == (points[:, 0].argmin() if len(points) else 0)
    return np.asarray(moocore.is_nondominated(points), dtype=bool)


def feasible(study: Study, table: Table, constraints: Sequence[Constraint]) -> Mask:
    """Completed trials that meet every constraint. One that lacks a limited outcome does not."""
    met = table.having("completed") & admissible(study, table, constraints)
    for condition in measured(constraints).parts:
        met &= ~rests_on_impossible(study, table, condition)
        # A bound meets it only if every value that it may stand for does.
        for columns in alternatives(study, table, condition):
            met &= holds(condition, columns, Leeway(study.tolerances))
    return met


def best(study: Study, table: Table) -> Indices:
    """The best feasible trial or the Pareto set, ordered by the first goal."""
    return best_among(study, table, feasible(study, table, study.constraints))


def best_among(study: Study, table: Table, allowed: Mask) -> Indices:
    scores = losses(study, table)
    eligible = np.flatnonzero(allowed & ~np.isnan(scores).any(1))
    front = eligible[pareto(scores[eligible])]
    return front[np.argsort(scores[front, 0], kind="stable")]


def ranked(study: Study, table: Table, constraints: Sequence[Constraint]) -> Indices:
    """Completed trials, best first: the Pareto set, other feasible ones, then the nearest to it."""
    scores, met = (
        np.nan_to_num(losses(study, table), nan=np.inf),
        feasible(study, table, constraints),
    )
    keys: list[Array | Indices | Mask] = [scores[:, 0]]
    if len(study.goals) > 1:
        leading = np.zeros(len(table), dtype=bool)
        leading[met] = pareto(scores[met])
        keys = [scores.argsort(axis=0, kind="stable").argsort(axis=0).sum(axis=1), ~leading]
    completed = table.having("completed")
    if (completed & ~met).any():
        columns = study.columns(table.rows, table.outcomes)
        missed = shortfall(measured(constraints), columns, Leeway(study.tolerances))
        keys += [~met, np.broadcast_to(missed, len(table)), ~admissible(study, table, constraints)]
    order = np.lexsort(keys)
    return order[completed[order]]


def oddities(study: Study, table: Table, noun: str = "trial") -> list[str]:
    """Warnings about points that are not valid, and about context that is likely mistyped."""
    found: list[tuple[int, str]] = []
    reasons = np.zeros(len(table), dtype=int)
    columns = study.columns(table.rows)

    def noted(odd: Mask) -> list[int]:
        reasons[odd] += 1
        return np.flatnonzero(odd & (reasons <= MAX_REASONS)).tolist()

    def setting(parameter: Parameter, index: int) -> Setting:
        return parameter.setting(columns[parameter.name][index].item())

    for limit, broken in breaches(study, table):
        if isinstance(limit, Constraint):
            found += [(index, f"it breaks {shown(limit.text)}") for index in noted(broken)]
        else:
            found += [(index, disallowed(limit, setting(limit, index))) for index in noted(broken)]
    active = dict(zip(study.parameters, study.conditions.active(table.rows).T, strict=True))
    for name, parameter in study.parameters.items():
        # A sheet may well say 0 for none.
        for index in noted(~active[name] & ~np.isin(columns[name], [0, parameter.filler])):
            found.append((index, f"{shown(name)} counts only where {parameter.active_if}"))
        for index in noted(active[name] & far_outside(parameter, columns[name])):
            found.append((index, doubt(parameter, setting(parameter, index))))
    return [f"{noun} {table.ids[index]} is kept, but {why}" for index, why in sorted(set(found))]


def slack(study: Study, share: float) -> dict[str, float]:
    """Counts are exact, so only quantities that are measured out get any."""
    return {
        name: share * parameter.span
        for name, parameter in study.parameters.items()
        if parameter.limits and not isinstance(parameter, IntParameter)
    }
