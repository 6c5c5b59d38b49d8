"""Keep a model's cost flat in the number of results, by choosing which ones it is built on."""

from dataclasses import replace

import numpy as np

from app.domain.values import Array, Indices
from app.engine.models.data import Data
from app.engine.space.encoding import Encoding

# Results are kept densely around so many of the best.
CENTRES = 4


def reduced(data: Data, capacity: int, leaders: Indices, encoding: Encoding) -> Data:
    """At most `capacity` results and as many derivatives, the same ones whoever asks.

    `leaders` are trials, best first.
    """
    if len(data) <= capacity and data.derivative_count <= capacity:
        return data
    places = np.searchsorted(data.trials, leaders[:capacity]).clip(max=len(data) - 1)
    leading = places[data.trials[places] == leaders[:capacity]]
    centres = data.features[leading[:CENTRES] if len(leading) else [-1]]
    if len(data) > capacity:
        wanted = [
            np.array([data.values.argmin(), data.values.argmax()]),
            leading[: capacity // 8],
            nearest(data, centres, capacity // 3, encoding),
            np.arange(len(data))[-capacity // 8 :],  # or the search would repeat its last mistakes
            np.random.default_rng(len(data)).choice(len(data), capacity, replace=False),
        ]
        order = np.concatenate(wanted)
        first = np.sort(np.unique(order, return_index=True)[1])
        data = data.subset(np.sort(order[first][:capacity]))
    if data.derivative_count > capacity:
        order, gradients = nearest(data, centres, len(data), encoding), data.gradients.copy()
        gradients[order[(~np.isnan(gradients[order])).sum(axis=1).cumsum() > capacity]] = np.nan
        data = replace(data, gradients=gradients)
    return data


def nearest(data: Data, centres: Array, count: int, encoding: Encoding) -> Indices:
    """The results that are closest to any of the centres, closest first."""
    distances = encoding.distances(centres, data.features).min(axis=0)
    least = np.argpartition(distances, min(count, len(data)) - 1)[:count]
    return least[np.argsort(distances[least], kind="stable")]


def merged(data: Data) -> Data:
    """Replicates as their mean, under the trial of the last, whose derivatives are kept."""
    mixer = np.random.default_rng(0).normal(size=data.features.shape[1])
    keys = (data.features * mixer).sum(axis=1) + np.isnan(data.noise)
    keys += np.pi * np.arange(1, len(data) + 1) * (data.censoring != 0)  # bounds have no mean
    _, from_end, group = np.unique(keys[::-1], return_index=True, return_inverse=True)
    if len(from_end) == len(data):
        return data
    group, last = group[::-1], len(data) - 1 - from_end
    counts = np.bincount(group).astype(float)
    values = np.bincount(group, data.values / counts[group]).astype(float)
    noise = np.sqrt(np.bincount(group, data.noise**2)) / counts
    means = replace(data.subset(last), values=values, noise=noise, repeats=counts)
    return means.subset(np.argsort(last))
