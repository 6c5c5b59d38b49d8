"""Uncertainty carried through a formula, by quasi-random samples of its outcomes."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from app.domain.expressions.evaluate import Columns, value
from app.domain.expressions.tree import Call, Term
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.models.warp import LARGEST

SAMPLES = 64
# How close to a pole such a sample truly lies is unknown, so they stop after different numbers of
# halvings, and spread over orders of magnitude.
FEWEST_BISECTIONS, MOST_BISECTIONS = 4, 11


@dataclass(frozen=True)
class Formula:
    """A term, on the side of its poles where the results lie.

    A model may sample a negative yield. Dividing by it, or taking its root, would give a cost below
    zero or none at all. Such a sample is moved towards a real result until it is on the same side.
    """

    term: Term
    measured: frozenset[str]
    divisors: list[tuple[Term, int]]
    """Each uncertain one, with the sign that it has in all the results, or 0."""
    anchor: dict[str, float]
    """The outcomes of a result at which the term is defined, if it has any to stray from."""

    @classmethod
    def of(cls, study: Study, table: Table, term: Term) -> Self:
        measured = term.names.intersection(study.measured)
        calls = [n for n in term.walk() if isinstance(n, Call) and study.is_measured(n)]
        if not any(call.function in ("/", "**", "log", "sqrt") for call in calls):
            return cls(term, measured, [], {})
        columns = study.columns(table.rows, table.outcomes)
        values = value(term, columns)
        defined = np.flatnonzero(~np.isnan(values))
        if not len(defined):
            return cls(term, measured, [], {})
        divisors = []
        for divisor in filter(study.is_measured, _divisors(calls)):
            signs = np.sign(value(divisor, columns)[defined])
            divisors.append((divisor, int(signs[0]) if (signs == signs[0]).all() else 0))
        middle = defined[np.argsort(values[defined])[len(defined) // 2]]
        return cls(
            term, measured, divisors, {name: table.outcomes[name][middle] for name in measured}
        )

    def __call__(self, columns: Columns, samples: Columns) -> Array:
        """Shape (samples, rows), with a single sample if nothing measured takes part."""
        both = {**columns, **samples}
        shape = np.broadcast_shapes(
            (1, 1), *(both[name].shape for name in [*columns, *self.measured])
        )
        values = np.broadcast_to(self._on_our_side(both), shape).copy()
        astray = np.isnan(values)
        if not (self.anchor and astray.any()):
            return values
        there = {name: np.broadcast_to(both[name], shape)[astray] for name in self.term.names}
        share, found = np.zeros(astray.sum()), self._on_our_side(there | self._towards(there, 0))
        depths = FEWEST_BISECTIONS + np.nonzero(astray)[0] % (
            MOST_BISECTIONS - FEWEST_BISECTIONS + 1
        )
        for depth in range(1, MOST_BISECTIONS + 1):
            step = 0.5**depth * (depth <= depths)
            further = self._on_our_side(there | self._towards(there, share + step))
            valid = ~np.isnan(further)
            share, found = share + step * valid, np.where(valid, further, found)
        values[astray] = found
        return values

    def _towards(self, samples: Columns, share: float | Array) -> dict[str, Array]:
        return {n: start + share * (samples[n] - start) for n, start in self.anchor.items()}

    def _on_our_side(self, columns: Columns) -> Array:
        values = value(self.term, columns)
        for divisor, sign in self.divisors:
            values = np.where(sign * value(divisor, columns) < 0, np.nan, values)
        return values


def _divisors(calls: list[Call]) -> list[Term]:
    """Denominators, and the bases of powers that are not known to be positive."""
    divisors = [call.arguments[1] for call in calls if call.function == "/"]
    powers = [call.arguments for call in calls if call.function == "**"]
    return divisors + [base for base, power in powers if power.names or value(power, {}) < 0]


@cache
def standard_normals(count: int) -> Array:
    """Fixed quantiles with exactly zero mean and unit variance, paired by a Sobol sequence."""
    quantiles = ndtri((np.arange(SAMPLES) + 0.5) / SAMPLES)
    ranks = qmc.Sobol(max(count, 1), seed=0).random(SAMPLES).argsort(axis=0).argsort(axis=0)
    return quantiles[ranks.T[:count]] / quantiles.std()


def moments(samples: Array) -> tuple[Array, Array]:
    """The mean and standard deviation of the defined samples in each column, without overflow."""
    defined = ~np.isnan(samples)
    samples, count = np.where(defined, samples, 0), defined.sum(axis=0)
    unit = np.maximum(np.abs(samples).max(axis=0), 1e-300)
    mean = (samples / unit).sum(axis=0) / count
    variance = ((samples / unit - mean) ** 2 * defined).sum(axis=0) / count
    return mean * unit, np.minimum(np.sqrt(variance) * unit, LARGEST)
