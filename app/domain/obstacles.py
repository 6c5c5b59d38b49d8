"""Why a result does not count, or a pending trial should not be run."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from app.domain import judging
from app.domain.measurements import rests_on_impossible
from app.domain.slips import breaches
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.values import Mask, Value

Kind = Literal["range", "constraint", "stand-in", "impossible", "waiting"]


class Obstacle(Value):
    """The trials that have one reason in common."""

    kind: Kind
    subject: str
    """A parameter for `range` and `stand-in`, a constraint for `constraint`, a goal or a constraint
    for `impossible`, and for `waiting` the limited outcome that has not been reported yet."""
    ids: list[int]


def counting(study: Study, table: Table, feasible: Mask) -> Mask:
    """The feasible trials in which no goal is impossible."""
    return feasible & ~np.any([applies for *_, applies in _impossible(study, table)], axis=0)


def obstacles(study: Study, table: Table, passed: Mask) -> list[Obstacle]:
    """Each other trial is listed once at most, under the first reason that applies."""
    unexplained = table.having("pending", "completed") & ~passed
    found = []
    for kind, subject, applies in _reasons(study, table) if unexplained.any() else ():
        if ids := table.ids[unexplained & applies].tolist():
            found.append(Obstacle.model_construct(kind=kind, subject=subject, ids=ids))
            unexplained &= ~applies
    return found


def _impossible(study: Study, table: Table) -> Iterator[tuple[Kind, str, Mask]]:
    for goal in study.goals:
        yield "impossible", goal.name, rests_on_impossible(study, table, study.terms[goal.name])


def _reasons(study: Study, table: Table) -> Iterator[tuple[Kind, str, Mask]]:
    yield from _impossible(study, table)
    for limit, broken in breaches(study, table):
        if isinstance(limit, Constraint):
            yield "constraint", limit.text, broken
        else:
            yield "range", limit.name, broken
    completed = table.having("completed")
    for name in study.target:
        yield "stand-in", name, completed & ~study.is_at_target(table.rows)
    blank = {name: np.isnan(values) for name, values in table.outcomes.items()}
    waiting: list[tuple[Kind, str, Mask]] = []
    for constraint in (each for each in study.constraints if each.measured):
        unmet = completed & ~judging.feasible(study, table, [constraint])
        yield "impossible", constraint.text, rests_on_impossible(study, table, constraint.condition)
        needed = sorted(constraint.condition.names & blank.keys())
        waiting += [("waiting", name, unmet & blank[name]) for name in needed]
        yield "constraint", constraint.text, unmet & ~np.any([blank[n] for n in needed], axis=0)
    yield from waiting  # last, as no late outcome mends a limit that is broken already
