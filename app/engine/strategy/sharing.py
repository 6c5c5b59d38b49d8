"""Settings that a whole batch shares must leave room for the batch."""

import math
from collections.abc import Mapping

import numpy as np

from app.domain.study import Study
from app.domain.values import Array
from app.engine.space.region import Region

SAMPLES = 256
ALTERNATIVES = 12
# Continuous settings closer than this share of their range do not count as different wells.
DISTINCT = 1e-3
# A parameter with more values than this is shared at about so many, evenly spaced.
CHOICES = 12


def sharing(region: Region, shared: list[str], row: Array) -> Region:
    settings = dict(zip(region.space.names, row.tolist(), strict=True))
    return region.fixing({name: settings[name] for name in shared})


def limited(study: Study, region: Region, name: str, used: list[float], most: int) -> Region:
    """The region once a shared parameter has taken these values, and may take so many in all."""
    index = region.space.names.index(name)
    axis, parameter = region.space.axes[index], study.parameters[name]
    if most == 1:
        return region.fixing({name: used[0]})
    if not region.free[index] or (axis.size or np.inf) <= len(used):
        return region
    if len(used) >= most:
        if axis.ordered:
            return region.among(index, used)
        return region.requiring([study.restriction(name, list(map(parameter.setting, used)))])
    if not axis.ordered or (axis.size or np.inf) <= CHOICES or region.candidates is not None:
        return region
    # A further value is not to be spent right beside one that the batch has.
    positions = np.linspace(0, 1, CHOICES + most)
    gaps = np.abs(positions[:, None] - axis.position(np.array(used))).min(axis=1)
    apart = axis.code(positions[gaps > positions[1] / 2])
    return region.among(index, sorted({*used, *apart.tolist()}))


def with_room(region: Region, shared: Mapping[str, int], count: int) -> Region:
    """A list of points without the shared values that have too few left."""
    if not region.is_listed or region.listing is None:
        return region
    rows = region.listing[region.tried.lacks(region.listing)]
    if not len(rows):
        return region
    group = np.zeros(len(rows), dtype=int)
    for codes in rows.T[np.isin(region.space.names, list(shared))]:
        levels = np.unique(codes, return_inverse=True)[1]
        group = np.unique(group * len(rows) + levels, return_inverse=True)[1]
    sizes, slots = np.bincount(group), min(math.prod(shared.values()), count)
    roomy = sizes >= min(count / slots, int(np.sort(sizes)[-slots:][0]))
    return region if roomy.all() else region.only(rows[roomy[group]])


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
