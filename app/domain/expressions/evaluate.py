"""The value of a term and the truth of a condition, for many rows at once.

Where a term is undefined (a missing outcome, log 0, a division by zero) it is NaN, and no
comparison with it holds.
"""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from app.domain.expressions.tree import (
    AllOf,
    AnyOf,
    Call,
    Column,
    Compare,
    Condition,
    Formula,
    Indicator,
    Lookup,
    Number,
    Term,
)
from app.domain.values import Array, Mask

# Arrays that broadcast against each other. A result has their shape, or none if it is constant.
Columns = Mapping[str, Array]
Radii = Mapping[str, float | Array]

# Binary floats miss decimals by about 1e-16 of their size, and sums by a few times that.
DECIMAL_BLUR = 1e-14

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(np.add, terms),
    "min": lambda *terms: reduce(np.minimum, terms),
    "max": lambda *terms: reduce(np.maximum, terms),
    "nonzero": lambda *terms: sum(np.abs(np.sign(term)) for term in terms),
    "negate": np.negative,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
}


@dataclass(frozen=True)
class Leeway:
    """How closely comparisons are judged. By default, numbers count as the decimals they are."""

    slack: Radii = field(default_factory=dict)
    """A comparison holds if moving these names by so much could make it hold."""
    continuous: Mapping[str, float] = field(default_factory=dict)
    """Inequalities on these names hold in plain float arithmetic, and equalities to so much."""
    share_of_limit: float | None = None
    """Against a constant other than 0, slack makes up for at most this share of it."""


DECIMALS = Leeway()


@np.errstate(all="ignore")
def value(term: Term, columns: Columns) -> Array:
    match term:
        case Number(number):
            return np.array(number, dtype=float)
        case Column(name):
            return columns[name]
        case Lookup(column, table):
            return np.array(table, dtype=float)[columns[column.name].astype(int)]
        case Formula(_, body):
            return value(body, columns)
        case Indicator(condition, in_floats):
            unknown = sum(np.isnan(columns[name]) for name in term.names)
            leeway = Leeway(continuous=dict.fromkeys(in_floats, 0))
            return np.where(unknown, np.nan, holds(condition, columns, leeway))
        case Call(function, arguments):
            result = _FUNCTIONS[function](*(value(argument, columns) for argument in arguments))
            return np.where(np.isinf(result), np.nan, result)


def holds(condition: Condition, columns: Columns, leeway: Leeway = DECIMALS) -> Mask:
    match condition:
        case AllOf(parts):
            each = (holds(part, columns, leeway) for part in parts)
            return reduce(np.logical_and, each, np.array(True))
        case AnyOf(parts):
            return reduce(np.logical_or, (holds(part, columns, leeway) for part in parts))
        case Compare():
            return _compare(condition, columns, leeway)


def _compare(comparison: Compare, columns: Columns, leeway: Leeway) -> Mask:
    relation = comparison.relation
    if relation in ("<=", "<") and not comparison.names.isdisjoint(leeway.continuous):
        gap = value(comparison.gap, columns)
        return gap <= 0 if relation == "<=" else gap < 0
    slack = {} if relation == "!=" else leeway.slack
    low, high = bounds(comparison.gap, columns, {**leeway.continuous, **slack})
    for side in (comparison.left, comparison.right) if slack else ():
        share = leeway.share_of_limit
        if share and not side.names and (reach := share * np.abs(value(side, columns))):
            gap = value(comparison.gap, columns)
            low, high = np.maximum(low, gap - reach), np.minimum(high, gap + reach)
    match relation:
        case "<=":
            return low <= 0
        case "==":
            return (low <= 0) & (high >= 0)
        case "!=":
            return (low > 0) | (high < 0)
        case "<":
            # A tie of decimals is not "less", though its interval reaches below zero.
            least, most = bounds(comparison.gap, columns, {}) if slack else (low, high)
            return (most < 0) | (low < np.minimum(least, 0))


@np.errstate(all="ignore")
def bounds(term: Term, columns: Columns, radii: Radii) -> tuple[Array, Array]:
    """Interval arithmetic: the range of a term as each name moves within its radius."""
    low, _, high = _interval(term, columns, radii)
    return low, high


def _interval(term: Term, columns: Columns, radii: Radii) -> tuple[Array, ...]:
    """The least value, the value itself and the greatest, in one pass over the tree."""
    match term:
        case Column(name) | Formula(name) if name in radii:
            middle = value(term, columns)
            low, high = middle - radii[name], middle + radii[name]
        case Formula(_, body):
            return _interval(body, columns, radii)
        case Call("+" | "min" | "max" as rising, arguments):
            ranges = [_interval(argument, columns, radii) for argument in arguments]
            return tuple(_FUNCTIONS[rising](*ends) for ends in zip(*ranges, strict=True))
        case Call(function, arguments) if function != "nonzero":
            ranges = [_interval(argument, columns, radii) for argument in arguments]
            middle = _FUNCTIONS[function](*(middle for _, middle, _ in ranges))
            # These functions are monotone on each side of zero, so extremes lie at ends or there.
            points = ((low, high, np.clip(0, low, high)) for low, _, high in ranges)
            results = [_FUNCTIONS[function](*corner) for corner in itertools.product(*points)]
            defined = np.where(np.isfinite(middle), 0, np.nan)
            low, middle, high = (
                end + defined
                for end in (reduce(np.fmin, results), middle, reduce(np.fmax, results))
            )
        case _:
            low = middle = high = value(term, columns)
    return low - _blur(low), middle, high + _blur(high)


def _blur(number: Array) -> Array:
    return np.where(number == np.rint(number), 0, DECIMAL_BLUR * np.abs(number))


def shortfall(condition: Condition, columns: Columns, leeway: Leeway) -> Array:
    """How far each row is from meeting a condition, in spreads of the compared quantities."""
    match condition:
        case AllOf(parts):
            return reduce(np.add, (shortfall(p, columns, leeway) for p in parts), np.array(0.0))
        case AnyOf(parts):
            return reduce(np.minimum, (shortfall(part, columns, leeway) for part in parts))
        case Compare():
            gap = np.atleast_1d(value(condition.gap, columns)) / 2  # halved: the spread is finite
            known = gap[~np.isnan(gap)]
            spread = (np.ptp(known) if known.size else 0) or 1
            distance = np.where(np.isnan(gap), np.inf, np.abs(gap) / spread)
            return np.where(holds(condition, columns, leeway), 0, distance)
