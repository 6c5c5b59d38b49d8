"""Settings that a whole batch shares must leave room for the batch."""

import numpy as np

from app.domain.values import Array
from app.engine.space.region import Region

SAMPLES = 256
ALTERNATIVES = 12
# Continuous settings closer than this share of their range do not count as different wells.
DISTINCT = 1e-3


def sharing(region: Region, shared: list[str], row: Array) -> Region:
    settings = dict(zip(region.space.names, row.tolist(), strict=True))
    return region.fixing({name: settings[name] for name in shared})


def with_room(region: Region, shared: list[str], count: int) -> Region:
    """A list of points without the shared values that have too few left."""
    if not shared or region.listing is None:
        return region
    rows = region.listing[region.tried.lacks(region.listing)]
    if not len(rows):
        return region
    keys = rows[:, np.isin(region.space.names, shared)]
    _, group, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    roomy = rows[sizes[group] >= min(count, int(sizes.max()))]
    return Region(region.space, region.scope, roomy, region.tried)


def roomier(
    region: Region, shared: list[str], row: Array, count: int, rng: np.random.Generator
) -> Region | None:
    """If constraints leave too little room at this row's shared values, nearby ones with more."""
    space = region.space
    open_ = np.isin(space.names, shared) & region.free
    if not (open_.any() and region.constrained and region.listing is None):
        return None

    def room(anchor: Array) -> int:
        rows = sharing(region, shared, anchor).sample(max(SAMPLES, 4 * count), rng)
        coarse = np.where(space.continuous, (space.positions(rows) / DISTINCT).round(), rows)
        return min(len(np.unique(coarse, axis=0)), count)

    best, most = None, room(row)
    if most < count and len(others := region.sample(SAMPLES, rng)):
        gaps = np.abs(space.positions(others) - space.positions(row[None]))[:, open_].sum(axis=1)
        gaps, nearest_first = np.unique(gaps, return_index=True)
        steps = [spaced(1, len(gaps), ALTERNATIVES) for spaced in (np.geomspace, np.linspace)]
        ranks = np.unique(np.array(steps, dtype=int)) - 1
        for other in others[nearest_first[ranks]]:
            if (found := room(other)) > most:
                best, most = other, found
            if most == count:
                break
    return None if best is None else sharing(region, shared, best)
