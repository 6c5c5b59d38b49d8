"""Keep a model's cost flat in the number of results, by choosing which ones it sees."""

import numpy as np

from app.domain.values import Array
from app.engine.surrogates.base import Data


def reduced(data: Data, capacity: int, focus: Array, rng: np.random.Generator) -> Data:
    """At most `capacity` points: the foci, their neighbours, the newest, and a spread of the rest.

    `focus` holds the features of the most promising points, best first.
    """
    if len(data) <= capacity:
        return data

    def nearest(centres: Array, count: int) -> np.ndarray:
        squares = (data.features**2).sum(axis=1)[:, None] - 2 * data.features @ centres.T
        distances = (squares + (centres**2).sum(axis=1)).min(axis=1)
        return np.argsort(distances, kind="stable")[:count]

    wanted = [
        nearest(focus[: capacity // 8], capacity // 8),
        nearest(focus[:4], capacity // 3),
        np.arange(len(data))[-capacity // 8 :],  # or the search would repeat its last mistakes
        rng.permutation(len(data)),
    ]
    order = np.concatenate(wanted)
    first = np.sort(np.unique(order, return_index=True)[1])
    return data.subset(np.sort(order[first][:capacity]))


def merged(data: Data) -> Data:
    """Replicates as their mean, in order of their last result."""
    keyed = np.ascontiguousarray(np.column_stack([data.features, np.isnan(data.noise)])[::-1])
    keys = keyed.view(np.dtype((np.void, keyed.strides[0]))).ravel()
    _, from_end, group = np.unique(keys, return_index=True, return_inverse=True)
    group, last = group[::-1], len(data) - 1 - from_end
    counts = np.bincount(group).astype(float)
    values = np.bincount(group, data.values / counts[group]).astype(float)
    noise = np.sqrt(np.bincount(group, data.noise**2)) / counts
    return Data(data.features[last], values, noise, counts, data.landmarks).subset(np.argsort(last))
