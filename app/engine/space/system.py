"""All the comparisons in a condition as one vector function of the rows, with its Jacobian.

Each gap (left side minus right) is a weighted sum of inputs and of nonlinear terms:

    gaps = weights @ [inputs, terms(inputs)]

The inputs are the parameters, then whatever has no slope: 1, lookups and counts. Terms of one
pattern are evaluated together, so Python's share of the time does not grow with their number.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from app.domain.expressions.evaluate import Leeway, holds, value
from app.domain.expressions.tree import Column, Compare, Condition, Term
from app.domain.values import Array, Indices, Mask
from app.engine.space.terms import Pattern, evaluated, is_differentiable, pattern_of, summands

# The order of a sum changes it by less than this share of its summands' magnitudes.
ROUNDING = 5e-14
# Numbers held at once while many rows are judged: 16 MB.
CHUNK = 2_000_000

# A nonlinear term among those of its pattern: the indices of its inputs, and its constants.
Filling = tuple[tuple[int, ...], tuple[float, ...]]


@dataclass(frozen=True)
class _Group:
    """Nonlinear terms of one pattern."""

    pattern: Pattern
    inputs: Indices
    """Shape (inputs of the pattern, terms)."""
    constants: Array
    """Shape (constants of the pattern, terms, 1)."""

    def at(self, inputs: Array, differentiate: bool) -> Iterator[Array]:
        """The values, then any derivatives, each of shape (terms, rows)."""
        gathered = (inputs[indices] for indices in self.inputs)
        values, derivatives = evaluated(self.pattern, gathered, iter(self.constants), differentiate)
        for part in (values, *derivatives):
            yield np.broadcast_to(part, (self.inputs.shape[1], inputs.shape[1]))


class ConstraintSystem:
    def __init__(self, condition: Condition, names: list[str]) -> None:
        self.condition, self.names = condition, names
        distinct = {id(comparison): comparison for comparison in _comparisons(condition)}
        self.comparisons = list(distinct.values())
        self._numbers = {identity: number for number, identity in enumerate(distinct)}
        self.relations = np.array([c.relation for c in self.comparisons], dtype=str)

        inputs: dict[Term, int] = {Column(name): index for index, name in enumerate(names)}
        linear: list[tuple[int, int, float]] = []
        nonlinear: dict[Pattern, dict[Filling, list[tuple[int, float]]]] = defaultdict(dict)
        # For each comparison, the inputs that it depends on.
        used: list[set[int]] = [set() for _ in self.comparisons]
        self._linear = np.ones(len(used), dtype=bool)
        for number, comparison in enumerate(self.comparisons):
            for weight, term in summands(comparison.gap):
                leaves: list[Term] = []
                constants: list[float] = []
                pattern = pattern_of(term, leaves, constants) if is_differentiable(term) else None
                indices = tuple(
                    inputs.setdefault(leaf, len(inputs)) for leaf in (leaves if pattern else [term])
                )
                used[number].update(indices)
                if pattern:
                    filling = indices, tuple(constants)
                    nonlinear[pattern].setdefault(filling, []).append((number, weight))
                    self._linear[number] = False
                else:
                    linear.append((number, indices[0], weight))

        self.slopeless = list(inputs)[len(names) :]
        self.uses = np.zeros((len(used), len(inputs)), dtype=bool)
        """Shape (comparisons, inputs): the parameters, then `slopeless`."""
        for number, indices_used in enumerate(used):
            self.uses[number, list(indices_used)] = True
        self._groups = [_group(pattern, list(terms)) for pattern, terms in nonlinear.items()]
        terms = [weights for group in nonlinear.values() for weights in group.values()]
        entries = linear + [
            (number, column, weight)
            for column, weights in enumerate(terms, start=len(inputs))
            for number, weight in weights
        ]
        numbers, columns, weights = np.reshape(entries, (-1, 3)).T
        places = numbers.astype(int), columns.astype(int)
        shape = len(used), len(inputs) + len(terms)
        self._entries, self._shape = (weights, places), shape
        self.size = sum(shape) + int(self.uses[~self._linear].sum())
        """About how many numbers an evaluation and its nonlinear gradients hold for each row."""

    @cached_property
    def _weights(self) -> csr_array:
        return csr_array(self._entries, shape=self._shape)

    @cached_property
    def _magnitudes(self) -> csr_array:
        weights, places = self._entries
        return csr_array((np.abs(weights), places), shape=self._shape)

    def number(self, comparison: Compare) -> int:
        return self._numbers[id(comparison)]

    def gaps(self, rows: Array) -> tuple[Array, Array]:
        """The gaps, and the sums of their summands' magnitudes, both (rows, comparisons)."""
        inputs = self._inputs(rows)
        values = np.vstack([inputs, *(next(group.at(inputs, False)) for group in self._groups)])
        return (self._weights @ values).T, (self._magnitudes @ np.abs(values)).T

    def gradients(self, rows: Array, wanted: Mask) -> Array:
        """For each true entry of `wanted` (rows, comparisons), in order, a gradient of that gap."""
        gradients: Array = self._linear_gradients[np.nonzero(wanted)[1]]
        if self._groups:
            inputs, (numbers, parameters, chain) = self._inputs(rows), self._chain_rule
            slopes = [part for group in self._groups for part in list(group.at(inputs, True))[1:]]
            entries = chain @ np.vstack([inputs[:0], *slopes])
            places = (np.cumsum(wanted) - 1).reshape(wanted.shape)
            row, entry = np.nonzero(wanted[:, numbers])
            gradients[places[row, numbers[entry]], parameters[entry]] += entries[entry, row]
            gradients[~np.isfinite(gradients)] = 0
        return gradients

    def met(self, rows: Array, leeway: Leeway) -> Mask:
        """What `holds` says of each comparison, shape (rows, comparisons).

        The gaps decide wherever they are clear of rounding, and `holds` itself decides the rest.
        """
        radii = np.zeros(self._weights.shape[1])
        radii[: len(self.names)] = [leeway.continuous.get(name, 0) for name in self.names]
        equality, tolerances = self.relations == "==", self._magnitudes @ radii
        in_floats = self.uses[:, radii[: self.uses.shape[1]] > 0].any(axis=1) & ~equality
        decisive = (self._linear | in_floats) & (self.relations != "!=")
        met = np.empty((len(rows), len(self.comparisons)), dtype=bool)
        doubtful, stride = np.empty_like(met), 1 + CHUNK // self.size
        for start in range(0, len(rows), stride):
            gaps, magnitudes = self.gaps(rows[start : start + stride])
            excess = np.where(equality, np.abs(gaps) - tolerances, gaps)
            met[start : start + stride] = excess < 0
            doubtful[start : start + stride] = ~(decisive & (abs(excess) > ROUNDING * magnitudes))
        for number in np.flatnonzero(doubtful.any(axis=0)):
            close = doubtful[:, number]
            met[close, number] = holds(self.comparisons[number], self._columns(rows[close]), leeway)
        return met

    def _columns(self, rows: Array) -> dict[str, Array]:
        return dict(zip(self.names, rows.T, strict=True))

    def _inputs(self, rows: Array) -> Array:
        """Shape (inputs, rows)."""
        inputs, columns = np.empty((self.uses.shape[1], len(rows))), self._columns(rows)
        inputs[: len(self.names)] = rows.T
        for index, term in enumerate(self.slopeless, start=len(self.names)):
            inputs[index] = value(term, columns)
        return inputs

    @cached_property
    def _linear_gradients(self) -> Array:
        return np.array(self._weights[:, : len(self.names)].toarray())

    @cached_property
    def _chain_rule(self) -> tuple[Indices, Indices, csr_array]:
        """The comparison and parameter of each Jacobian entry that nonlinear terms add to.

        The matrix gives those entries from the terms' derivatives, stacked as `gradients` does.
        """
        terms, inputs, first = [], [], self.uses.shape[1]
        for group in self._groups:
            terms.append(first + np.indices(group.inputs.shape)[1].ravel())
            inputs.append(group.inputs.ravel())
            first += group.inputs.shape[1]
        weights, width = self._weights[:, np.concatenate(terms)].tocoo(), len(self.names)
        parameters = np.concatenate(inputs)[weights.col]
        kept = parameters < width
        flat, entries = np.unique((weights.row * width + parameters)[kept], return_inverse=True)
        shape = len(flat), weights.shape[1]
        chain = csr_array((weights.data[kept], (entries, weights.col[kept])), shape=shape)
        return flat // width, flat % width, chain


def _comparisons(condition: Condition) -> Iterator[Compare]:
    if isinstance(condition, Compare):
        yield condition
    else:
        for part in condition.parts:
            yield from _comparisons(part)


def _group(pattern: Pattern, fillings: list[Filling]) -> _Group:
    inputs, constants = zip(*fillings, strict=True)
    return _Group(pattern, np.array(inputs, dtype=int).T, np.array(constants).T[:, :, None])
