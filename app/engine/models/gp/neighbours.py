"""Predictions that forget no result of a study too large for one Cholesky factor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from app.domain.values import Array
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import ConditionedGP

NEIGHBOURS = 8
# They may be up to 1 + so many times as far as the nearest, which keeps a search among many
# parameters quick. A result at the point itself is always found.
APPROXIMATION = 1.0


@dataclass(frozen=True)
class Neighbourhoods:
    """Conditions each point on the nearest results that the process lacks (after Vecchia, 1988).

    So a prediction depends on its own point alone.
    """

    gp: ConditionedGP
    rest: Data

    def predict(self, features: Array) -> tuple[Array, Array]:
        gp, count = self.gp, min(NEIGHBOURS, len(self.rest))
        found = self._tree.query(self._scaled(features), range(1, count + 1), APPROXIMATION)[1]
        used, places = np.unique(found, return_inverse=True)
        near = self.rest.subset(used)

        # Each point first, then its neighbours: shape (points, 1 + count).
        points = np.vstack([features, near.features])
        members = np.column_stack([np.arange(len(features)), len(features) + places])
        means, projection = gp.projected(points)
        covariance = gp.covariance(points[members], projection[members])
        stds = np.empty(len(near))
        stds[places] = np.sqrt(np.maximum(covariance.diagonal(0, 1, 2)[:, 1:], 1e-12))
        excess, noise = gp.innovations(near, means[len(features) :], stds)

        among = covariance[:, 1:, 1:] + noise[places][:, :, None] * np.eye(count)
        gain = np.linalg.solve(among, covariance[:, 1:, :1])[:, :, 0]
        variance = covariance[:, 0, 0] - np.vecdot(gain, covariance[:, 0, 1:])
        mean = means[: len(features)] + np.vecdot(gain, excess[places])
        return mean, np.sqrt(np.maximum(variance, 1e-12))

    def _scaled(self, features: Array) -> Array:
        group_of = self.gp.process.setting.encoding.group_of
        return features[:, : len(group_of)] * np.exp(-self.gp.log_lengthscales)[group_of]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._scaled(self.rest.features), balanced_tree=False, compact_nodes=False)
