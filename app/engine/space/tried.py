"""The points that must not be suggested again."""

import numpy as np
from scipy.spatial import KDTree

from app.domain.algorithm import MIN_DISTANCE
from app.domain.values import Array, Mask
from app.engine.space.space import Space


class Tried:
    def __init__(self, space: Space, rows: Array, min_distance: float = MIN_DISTANCE) -> None:
        self.space, self.rows, self.min_distance = space, rows, min_distance
        # A batch's own rows get a small tree to themselves, so that the large one is built once.
        self._earlier, self._trees = len(rows), [self._tree(rows)]

    def add(self, row: Array) -> None:
        self.rows = np.vstack([self.rows, row])
        self._trees[1:] = [self._tree(self.rows[self._earlier :])]

    def lacks(self, rows: Array) -> Mask:
        keys = self._keys(rows)
        nearest = [tree.query(keys, p=np.inf, distance_upper_bound=1)[0] for tree in self._trees]
        return np.isinf(np.min(nearest, axis=0))

    def _tree(self, rows: Array) -> KDTree:
        return KDTree(self._keys(rows), balanced_tree=False, compact_nodes=False)

    def _keys(self, rows: Array) -> Array:
        """Coordinates in which rows less than 1 apart are the same experiment."""
        keys = self.space.positions(rows) / self.min_distance
        for index in np.flatnonzero(~self.space.continuous):
            keys[:, index] = self.space.axes[index].level(rows[:, index]).clip(-1e16, 1e16) * 1e3
        return keys
