"""Rows as features, the input of a surrogate."""

from collections.abc import Callable, Container, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import torch
from torch import Tensor

from app.domain.open_ranges import trimmed_range
from app.domain.parameters import CategoricalParameter, Parameter
from app.domain.study import Study
from app.domain.values import Array, Indices
from app.engine.space import molecules
from app.engine.space.axes import Axis, Levels, Range, axis_of
from app.engine.space.space import Space

# An ordered parameter with up to so many levels has no inside to speak of.
FEW_LEVELS = 6
# A category with more values is one column of indices, so that memory does not grow with them.
ONE_HOT_LEVELS = 48
# Bounds fit the results if they hold all but strays, and the results span this share of them.
LEAST_SPAN = 0.1

Kind = Literal["position", "level", "label", "described label", "descriptor", "structure"]


@dataclass(frozen=True)
class Group:
    """Features that share a lengthscale."""

    parameter: int
    kind: Kind
    width: int = 1


class Encoding:
    """The positions of ordered parameters, then each category's labels, descriptors and structure.

    Two different labels are a distance of 1 apart, and an inactive parameter is in the middle of
    its range. After these `width` features may come further ones, which count in no distance.
    """

    @classmethod
    def of(cls, study: Study, results: Array) -> Self:
        """On the bounds that fit the rows of the results, so new bounds change no prediction."""
        pairs = zip(study.versions.values(), study.conditions.canonical(results).T, strict=True)
        space = Space(
            list(study.parameters),
            [_fitting_axis(*pair) for pair in pairs],
            conditions=study.conditions,
        )
        structures = {
            index: molecules.views(parameter)
            for index, parameter in enumerate(study.parameters.values())
            if isinstance(parameter, CategoricalParameter)
        }
        return cls(space, structures)

    def __init__(self, space: Space, structures: Mapping[int, list[Array]] | None = None) -> None:
        self.space, self._structures = space, structures or {}
        self._held: dict[int, float] = {}
        self._further: Callable[[Array], Array] | None = None
        self.groups = [
            Group(index, "position" if space.sizes[index] > FEW_LEVELS else "level")
            for index in np.flatnonzero(space.ordered).tolist()
        ]
        self._labels: list[tuple[int, Levels, bool]] = []
        indexed = []
        for index, axis in enumerate(space.axes):
            if isinstance(axis, Levels) and not axis.ordered:
                described, one_hot = axis.descriptors.shape[1], axis.size <= ONE_HOT_LEVELS
                self._labels.append((index, axis, one_hot))
                indexed += [] if one_hot else [len(self.groups)]
                views = self._structures.get(index, [])
                kind: Kind = "described label" if described or views else "label"
                self.groups.append(Group(index, kind, axis.size if one_hot else 1))
                self.groups += [Group(index, "descriptor")] * described
                self.groups += [Group(index, "structure", view.shape[1]) for view in views]

        self.group_of = np.repeat(np.arange(len(self.groups)), [g.width for g in self.groups])
        """For each feature."""
        self._is_index = np.isin(self.group_of, indexed)
        self._index_columns = np.flatnonzero(self._is_index).tolist()
        self._is_coordinate = torch.from_numpy(~self._is_index).double()

    @property
    def width(self) -> int:
        return len(self.group_of)

    def interior_of(self, names: Container[str]) -> list[int]:
        """These parameters' features that are positions on a continuum, or among many levels."""
        return [
            column  # these groups come first, with one feature each
            for column, group in enumerate(self.groups)
            if group.kind == "position" and self.space.names[group.parameter] in names
        ]

    def holding(self, codes: Mapping[str, float]) -> Self:
        """With these parameters at these codes, whatever a row says."""
        other = copy(self)
        other._held = {self.space.names.index(name): code for name, code in codes.items()}
        return other

    def followed_by(self, further: Callable[[Array], Array]) -> Self:
        other = copy(self)
        other._further = further
        return other

    def features(self, rows: Array) -> Array:
        if self._held:
            rows = rows.copy()
            rows[:, list(self._held)] = list(self._held.values())
        positions, inactive = self.space.positions(rows), None
        if self.space.conditions:
            inactive = ~self.space.conditions.active(rows)
            positions[inactive] = 0.5
        if not (self._labels or self._further):
            return positions
        blocks = [positions[:, self.space.ordered]]
        for index, axis, one_hot in self._labels:
            levels = (positions[:, index : index + 1] * axis.size).astype(int)
            tables = [axis.descriptors, *self._structures.get(index, [])]
            if inactive is not None and inactive[:, index].any():  # no label, and average numbers
                levels[inactive[:, index]] = -1
                tables = [np.vstack([table, table.mean(axis=0)]) for table in tables]
            blocks.append(_one_hot(levels, axis.size) if one_hot else levels)
            blocks += [table[levels[:, 0]] for table in tables]
        return np.hstack([*blocks, self._further(rows)] if self._further else blocks)

    def one_hot(self, features: Array) -> Array:
        """With the columns of indices written out too."""
        sizes = [axis.size for _, axis, one_hot in self._labels if not one_hot]
        parts = np.split(features, [c + k for c in self._index_columns for k in (0, 1)], axis=1)
        parts[1::2] = map(_one_hot, parts[1::2], sizes, strict=True)
        return np.hstack(parts)

    def units_per_position(self, rows: Array) -> Array:
        """What turns a derivative by each ordered parameter into one by its feature, or NaN."""
        scales = np.full(rows.shape, np.nan)
        for index, axis in enumerate(self.space.axes):
            if isinstance(axis, Range):
                scales[:, index] = axis.units_per_position(rows[:, index])
        scales[~self.space.conditions.active(rows)] = np.nan
        return scales[:, self.space.ordered]

    def tangents(self, rows: Array) -> Array:
        """Derivatives of the further features by each position, shape (rows, ordered, further)."""
        ordered, step = np.flatnonzero(self.space.ordered), 1e-4
        if not (self._further and len(ordered)):
            return np.empty((len(rows), len(ordered), 0))
        shifts, slopes = step * np.nan_to_num(self.units_per_position(rows)), []
        for index, shift in zip(ordered, shifts.T, strict=True):
            offsets = np.outer(shift, np.arange(rows.shape[1]) == index)
            slopes.append(self._further(rows + offsets) - self._further(rows - offsets))
        return np.stack(slopes, axis=1) / (2 * step)

    def scaled_distances(self, x1: Tensor, x2: Tensor, scales: Tensor) -> Tensor:
        """√Σ (scale · difference)² over the features, shape (..., m, n)."""
        weights = scales * self._is_coordinate if self._index_columns else scales
        a, b = x1[..., : self.width] * weights, x2[..., : self.width] * weights
        distances = torch.cdist(a, b, compute_mode="use_mm_for_euclid_dist")
        if not self._index_columns:
            return distances
        squares = distances.square() + 1e-300  # the root has no slope at 0
        for column in self._index_columns:
            differ = x1[..., :, None, column] != x2[..., None, :, column]
            squares = squares + differ * scales[column].square()
        return squares.sqrt()

    def distances(self, left: Array, right: Array) -> Array:
        """Between features, with every parameter on its own range. Shape (m, n)."""
        ones = torch.ones(self.width, dtype=torch.float64)
        return self.scaled_distances(torch.from_numpy(left), torch.from_numpy(right), ones).numpy()


def _one_hot(levels: Array | Indices, size: int) -> Array:
    return (levels == np.arange(size)) * np.sqrt(0.5)


def _fitting_axis(versions: list[Parameter], codes: Array) -> Axis:
    """The oldest bounds that fit the results, or else today's, extended to reach them."""
    current = axis_of(versions[-1])
    if versions[-1].limits is None or not len(codes):
        return current
    if len(versions) == 1 and current.low <= codes.min() and codes.max() <= current.high:
        return current
    ends = trimmed_range(codes)
    for axis in map(axis_of, versions):
        low, high = axis.position(ends)
        span = np.ptp(axis.position(codes))
        if axis.log == current.log and low > -0.1 and high < 1.1 and span >= LEAST_SPAN:
            return axis
    if not isinstance(current, Range):
        return current
    # In steps of half the range, so that the bounds do not move with every result.
    low, high = current.position(ends).clip(-1e6, 1e6)
    low, high = min(np.floor(2 * low + 0.5) / 2, 0), max(np.ceil(2 * high - 0.5) / 2, 1)
    if (low, high) == (0, 1):
        return current
    shares, bounds = np.array([low, high]), np.array([current.low, current.high])
    if current.log:
        bounds = (bounds[0] * (bounds[1] / bounds[0]) ** shares).clip(0, 1e300)
    else:
        bounds = bounds[0] + np.ptp(bounds) * shares
    return Range(bounds[0], bounds[1], None, current.log)
