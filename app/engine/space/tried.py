"""The points that must not be suggested again."""

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from app.domain.algorithm import MIN_DISTANCE
from app.domain.values import Array, Mask
from app.engine.space.space import Space


class Tried:
    def __init__(self, space: Space, rows: Array, min_distance: float = MIN_DISTANCE) -> None:
        self.space, self.rows, self.min_distance = space, rows, min_distance
        # A batch's own rows are indexed apart, so that the large index is built once.
        self._earlier, self._indices = len(rows), [_Index(self._keys(rows))]

    def add(self, row: Array) -> None:
        self.rows = np.vstack([self.rows, row])
        self._indices[1:] = [_Index(self._keys(self.rows[self._earlier :]))]

    def lacks(self, rows: Array) -> Mask:
        keys = self._keys(rows)
        return ~np.logical_or.reduce([index.holds(keys) for index in self._indices])

    def _keys(self, rows: Array) -> Array:
        """Coordinates in which rows less than 1 apart are the same experiment."""
        rows = self.space.conditions.canonical(rows)
        keys = self.space.positions(rows) / self.min_distance
        for index in np.flatnonzero(~self.space.continuous):
            keys[:, index] = self.space.axes[index].level(rows[:, index]).clip(-1e16, 1e16) * 1e3
        return keys


class _Index:
    """Finds keys that lie less than 1 from one of its own, in every coordinate.

    Such keys are as close in any weighted mean of the coordinates. So one sorted mean clears nearly
    all others, and the tree is seldom needed.
    """

    def __init__(self, keys: Array) -> None:
        weights = np.sqrt(np.arange(keys.shape[1]) + np.pi)  # so that a grid's means all differ
        self._keys, self._weights = keys, weights / weights.sum()
        self._means = np.sort(keys @ self._weights)

    def holds(self, keys: Array) -> Mask:
        means = keys @ self._weights
        reach = 1 + 1e-12 * np.abs(means)
        near = self._means.searchsorted(means - reach) < self._means.searchsorted(means + reach)
        if near.any():
            near[near] = self._tree.query(keys[near], p=np.inf, distance_upper_bound=1)[0] < np.inf
        return near

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._keys, balanced_tree=False, compact_nodes=False)
