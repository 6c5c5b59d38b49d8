"""How likely the constraints on measured outcomes are to hold.

A comparison holds where a standard normal variable lies in a *window*. Comparisons of one quantity
share their variable, so that `0.49 <= c <= 0.51` is one narrow window. Different quantities count
as independent.
"""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtri

from app.domain.expressions.evaluate import Leeway, bounds, holds, value
from app.domain.expressions.tree import AllOf, AnyOf, Column, Compare, Condition, Number, Term
from app.domain.values import Array
from app.engine.models.formulas import moments
from app.engine.models.marginals import log_between
from app.engine.models.posterior import HOPELESS, Posterior

# In standard deviations: an end that is open, and one that leaves a log probability of -HOPELESS.
OPEN = 1e7
SHUT = np.sqrt(2 * HOPELESS)


class Window(NamedTuple):
    low: Array
    high: Array


def log_probability(posterior: Posterior, condition: Condition) -> Array:
    if isinstance(condition, Compare):
        return log_between(*_window(posterior, condition)[1])
    groups, nested = defaultdict(list), []
    for part in condition.parts:
        if isinstance(part, Compare):
            quantity, window = _window(posterior, part)
            groups[quantity].append(window)
        else:
            nested.append(log_probability(posterior, part))
    if isinstance(condition, AllOf):
        each = nested + [_log_within_all(windows) for windows in groups.values()]
        return sum(each, np.zeros(len(posterior.rows)))
    each = nested + [_log_within_any(windows) for windows in groups.values()]
    none = sum(np.log1p(-np.exp(np.minimum(part, -1e-15))) for part in each)
    rare = reduce(np.logaddexp, each)
    return np.where(rare < -20, rare, np.log(-np.expm1(np.minimum(none, -1e-300))))


def deviations(posterior: Posterior, condition: Condition) -> Array:
    """By how many standard deviations the predictions miss a condition, if positive."""
    match condition:
        case AllOf(parts):
            each = (deviations(posterior, part) for part in parts)
            return reduce(np.maximum, each, np.full(len(posterior.rows), -OPEN))
        case AnyOf(parts):
            return reduce(np.minimum, (deviations(posterior, part) for part in parts))
        case Compare():
            low, high = _window(posterior, condition)[1]
            return np.maximum(low, -high)


def _log_within_all(windows: list[Window]) -> Array:
    lows, highs = zip(*windows, strict=True)
    low, high = reduce(np.maximum, lows), reduce(np.minimum, highs)
    return log_between(np.minimum(low, high), high)


def _log_within_any(windows: list[Window]) -> Array:
    """From the lowest window up, each without what the earlier ones cover."""
    lows, highs = np.array(windows).transpose(1, 0, 2)
    order = lows.argsort(axis=0)
    lows, highs = np.take_along_axis(lows, order, 0), np.take_along_axis(highs, order, 0)
    highs = np.maximum.accumulate(highs)
    lows[1:] = np.maximum(lows[1:], highs[:-1])
    return logsumexp(log_between(lows, highs), axis=0)


def _window(posterior: Posterior, comparison: Compare) -> tuple[Term | Compare, Window]:
    """With the quantity whose variable it is a window of."""
    model, everywhere = posterior.model, np.full(len(posterior.rows), OPEN)
    study, names = model.study, comparison.names.intersection(model.study.measured)
    if not names:
        met = holds(comparison, posterior.columns)
        return comparison, Window(-everywhere, np.where(met, everywhere, -SHUT))
    if not posterior.knows(comparison):
        return comparison, Window(-everywhere, everywhere)
    if len(names) == 1 and model.outcomes[min(names)].shape.binary:
        return Column(min(names)), _binary_window(posterior, comparison, min(names))
    if comparison.relation == "!=":
        return comparison, Window(-everywhere, everywhere)

    quantity, limit, above = comparison.left, comparison.right, False
    if not study.is_measured(quantity):
        quantity, limit, above = limit, quantity, True
    elif study.is_measured(limit):
        quantity, limit = comparison.gap, Number(0)
    centre = value(limit, posterior.columns) + np.zeros(len(everywhere))
    slack = _slack(posterior, quantity)
    low, high = _standardised(posterior, quantity, np.array([centre - slack, centre + slack]))
    undefined = np.isnan(low + high)
    low, high = low.clip(-OPEN / 10, OPEN / 10), high.clip(-OPEN / 10, OPEN / 10)
    if comparison.relation != "==":
        low, high = (low, everywhere) if above else (-everywhere, high)
    return quantity, Window(np.where(undefined, -OPEN, low), np.where(undefined, -SHUT, high))


def _slack(posterior: Posterior, quantity: Term) -> Array | float:
    """How far the outcomes' tolerances can move the quantity."""
    tolerances = posterior.model.study.tolerances
    if isinstance(quantity, Column) or not tolerances:
        return tolerances.get(getattr(quantity, "name", ""), 0.0)
    middle = {name: samples.mean(axis=0) for name, samples in posterior.samples.items()}
    least, most = bounds(quantity, posterior.columns | middle, tolerances)
    return (most - least) / 2


def _standardised(posterior: Posterior, quantity: Term, ends: Array) -> Array:
    """The lower and the upper ends of a window, shape (2, rows), from the quantity's units."""
    if not isinstance(quantity, Column):
        mean, std = moments(posterior.sampled(quantity))
        return (ends - mean) / np.maximum(std, 1e-9 * np.abs(mean) + 1e-300)
    # A bare outcome is exactly normal on its latent scale, so the ends are moved there.
    latent, outcome = posterior.latent[quantity.name], posterior.model.outcomes[quantity.name]
    low, high = (outcome.surrogate.link(ends) - latent.mean) / latent.std
    floor, ceiling = outcome.shape.limits  # all that lies beyond a limit is at it
    return np.array(
        [np.where(ends[0] <= floor, -OPEN, low), np.where(ends[1] >= ceiling, OPEN, high)]
    )


def _binary_window(posterior: Posterior, comparison: Compare, name: str) -> Window:
    """The variable is above `edge` for a pass. The comparison is tried on a fail and on a pass."""
    leeway = Leeway(posterior.model.study.tolerances)
    fail, passed = (
        holds(comparison, posterior.columns | {name: np.array(verdict)}, leeway)
        for verdict in (0.0, 1.0)
    )
    edge = -ndtri(posterior.samples[name].mean(axis=0).clip(1e-300, 1 - 1e-16))
    return Window(np.where(fail, -OPEN, edge), np.where(passed, OPEN, edge))
