"""What a result shows if it is only a bound, or lies beyond what is physically possible."""

import sys
from collections.abc import Callable, Iterator

import numpy as np

from app.domain.errors import shown
from app.domain.expressions.evaluate import Columns, value
from app.domain.expressions.tree import Column, Formula, Node
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array, Mask

# Noise explains a miss of this share of an outcome's range, or of so many stated deviations.
NOISE_SHARE = 0.1
NOISE_DEVIATIONS = 3
HAIR = 1e-9
# How far beyond a bound its true value is tried, in multiples of the bound.
STEPS = (HAIR, 0.01, 0.1, 0.25, 0.5, 0.75, 1, 2, 4, 10, 100, 1e4, 1e12)


def alternatives(study: Study, table: Table, expression: Node) -> Iterator[Columns]:
    """What the results in an expression may truly be: themselves, unless some are bounds.

    Bounds are moved one at a time, then all together. Interval arithmetic would find that
    `a / (a + b)` may fall as `a` rises.
    """
    columns = study.columns(table.rows, table.outcomes)
    if not (bounded := expression.names & table.censored.keys()):
        yield columns
        return
    for step in STEPS:
        moved = {name: _beyond(study, table, name, step) for name in bounded}
        for name, values in moved.items():
            yield columns | {name: values}
        if len(moved) > 1:
            yield columns | moved


@np.errstate(all="ignore")
def _beyond(study: Study, table: Table, name: str, step: float) -> Array:
    """Short of the outcome's limit, for a formula may divide by it."""
    bounds, sides = table.outcomes[name], table.censored[name]
    low, high = study.outcomes[name].limits
    room = np.where(sides < 0, bounds - low, high - bounds).clip(0, sys.float_info.max)
    distance = np.minimum(step * np.where(bounds == 0, 1, np.abs(bounds)), (1 - HAIR) * room)
    return (bounds + sides * distance).clip(-sys.float_info.max, sys.float_info.max)


def extremes(
    study: Study, table: Table, name: str, of: Callable[[Array], Array] = np.asarray
) -> tuple[Array, Array]:
    """The least and the most that an outcome, or a function of it, may truly be in each trial."""
    term, least = study.terms[name], np.full(len(table), np.nan)
    most = least
    for columns in alternatives(study, table, term):
        values = of(value(term, columns))
        least, most = np.fmin(least, values), np.fmax(most, values)
    return least, most


def rests_on_impossible(study: Study, table: Table, expression: Node) -> Mask:
    found = np.zeros(len(table), dtype=bool)
    named = {node.name for node in expression.walk() if isinstance(node, Column | Formula)}
    for name in named & study.outcomes.keys():
        found |= impossible(study, table, name)
    return found


@np.errstate(all="ignore")
def impossible(
    study: Study, table: Table, name: str, others: Callable[[], Table] | None = None
) -> Mask:
    """The results further outside `low` and `high` than noise explains.

    With only one of the two, the study's results show the range. `others` gives those that the
    table lacks, and is called only if they matter.
    """
    outcome = study.outcomes[name]
    if not outcome.limited:
        return np.zeros(len(table), dtype=bool)

    def excess(table: Table) -> Array:
        values = table.values(study, name)
        return np.maximum(low - values, values - high)

    low, high = outcome.limits
    outside, span = excess(table), high - low
    if np.isinf(span) and (outside > 0).any():
        inside = -np.append(outside, excess(others()) if others else [])
        span = np.fmax.reduce(inside, initial=min(abs(low), abs(high)))
    return outside > np.fmax(NOISE_SHARE * span, NOISE_DEVIATIONS * table.noise.get(name, 0))


def warnings(
    study: Study, table: Table, others: Callable[[], Table] | None = None, noun: str = "trial"
) -> list[str]:
    """One for each trial that has an impossible result."""
    found: dict[int, str] = {}
    noted = np.zeros(len(table), dtype=bool)
    for name, outcome in study.outcomes.items():
        if not (odd := impossible(study, table, name, others) & ~noted).any():
            continue
        noted |= odd
        (low, high), values = outcome.limits, table.values(study, name)
        for number, result in zip(table.ids[odd].tolist(), values[odd].tolist(), strict=True):
            limit = f"below its low of {low:g}" if result < low else f"above its high of {high:g}"
            found[number] = (
                f"{noun} {number} is kept, but {shown(name)} is {result:g}, further {limit} than "
                "noise explains, so that result cannot be the best; check it"
            )
    return [found[number] for number in sorted(found)]
