"""Why a result does not count, or a pending trial should not be run."""

from collections.abc import Iterator
from itertools import chain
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


def obstacles(study: Study, table: Table, feasible: Mask) -> list[Obstacle]:
    """Each trial is listed once at most, under the first reason that applies."""
    slips: list[tuple[Kind, str, Mask]] = [
        ("impossible", goal.name, rests_on_impossible(study, table, study.terms[goal.name]))
        for goal in study.goals
    ]
    unexplained = table.having("pending", "completed") & ~feasible
    unexplained |= np.any([applies for *_, applies in slips], axis=0)
    found = []
    for kind, subject, applies in chain(slips, _reasons(study, table)) if unexplained.any() else ():
        if ids := table.ids[unexplained & applies].tolist():
            found.append(Obstacle.model_construct(kind=kind, subject=subject, ids=ids))
            unexplained &= ~applies
    return found


def _reasons(study: Study, table: Table) -> Iterator[tuple[Kind, str, Mask]]:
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
