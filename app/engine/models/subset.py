"""Keep a model's cost flat in the number of results, by choosing which ones it sees."""

from dataclasses import replace

import numpy as np

from app.domain.values import Array, Indices
from app.engine.models.data import Data

FOCI = 16


def reduced(data: Data, capacity: int, focus: Array, rng: np.random.Generator) -> Data:
    """At most `capacity` results: the foci, their neighbours, the newest, and some of the rest.

    `focus` holds the features of the most promising points, best first. Of the derivatives, as many
    are kept, nearest the foci first.
    """
    if len(data) > capacity:
        distances = _squared_distances(data, focus[:FOCI])
        wanted = [
            np.array([data.values.argmin(), data.values.argmax()]),
            _least(distances.min(axis=0), capacity // 8),
            _least(distances[:4].min(axis=0), capacity // 3),
            np.arange(len(data))[-capacity // 8 :],  # or the search would repeat its last mistakes
            rng.choice(len(data), capacity, replace=False),
        ]
        order = np.concatenate(wanted)
        first = np.sort(np.unique(order, return_index=True)[1])
        data = data.subset(np.sort(order[first][:capacity]))
    if len(data.sloped[0]) > capacity:
        order, slopes = (
            _squared_distances(data, focus[:4]).min(axis=0).argsort(),
            data.slopes.copy(),
        )
        slopes[order[(~np.isnan(slopes[order])).sum(axis=1).cumsum() > capacity]] = np.nan
        data = replace(data, slopes=slopes)
    return data


def _squared_distances(data: Data, centres: Array) -> Array:
    squares = -2 * centres @ data.features.T
    squares += (centres**2).sum(axis=1)[:, None]
    squares += np.einsum("nw,nw->n", data.features, data.features)
    return squares


def _least(values: Array, count: int) -> Indices:
    return np.argpartition(values, count - 1)[:count]


def merged(data: Data) -> Data:
    """Replicates as their mean, in order of their last result, whose derivatives are kept."""
    mixer = np.random.default_rng(0).normal(size=data.features.shape[1])
    keys = (data.features * mixer).sum(axis=1) + np.isnan(data.noise)
    _, from_end, group = np.unique(keys[::-1], return_index=True, return_inverse=True)
    if len(from_end) == len(data):
        return data
    group, last = group[::-1], len(data) - 1 - from_end
    counts = np.bincount(group).astype(float)
    values = np.bincount(group, data.values / counts[group]).astype(float)
    noise = np.sqrt(np.bincount(group, data.noise**2)) / counts
    means = replace(data.subset(last), values=values, noise=noise, repeats=counts)
    return means.subset(np.argsort(last))
