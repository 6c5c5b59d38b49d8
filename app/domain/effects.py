"""What a change to a study would do to the trials that it has."""

from app.domain import judging
from app.domain.obstacles import Obstacle, counting, obstacles
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Value


class Effects(Value):
    """No trial is ever deleted."""

    rewritten: int
    """Trials that get a new name for a value, or the previous value of a new parameter."""
    ruled_out: list[Obstacle]
    """Results that count now, and would not be."""
    ruled_in: list[int]
    """Results that would come to count."""
    pending: list[Obstacle]
    """Pending trials that would break a range or a constraint. They stay pending."""
    best_before: list[int]
    best_after: list[int]


def effects(old: Study, before: Table, new: Study, after: Table, rewritten: int) -> Effects:
    """The tables hold the same trials in the same order."""
    was, will_be = (
        counting(s, t, judging.feasible(s, t, s.constraints))
        for s, t in [(old, before), (new, after)]
    )
    return Effects(
        rewritten=rewritten,
        ruled_out=obstacles(new, after, ~was | will_be),
        ruled_in=after.ids[will_be & ~was].tolist(),
        pending=obstacles(new, after, ~after.having("pending")),
        best_before=before.ids[judging.best_among(old, before, was)].tolist(),
        best_after=after.ids[judging.best_among(new, after, will_be)].tolist(),
    )
