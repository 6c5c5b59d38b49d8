"""Random steps from rows to their neighbours, over every kind of parameter."""

import numpy as np

from app.domain.values import Array
from app.engine.space.region import Region

# Labels change less often than quantities: each such change is a long step.
LABEL_RATE = 0.3
# Step lengths span so many powers of ten below the reach, so that one round both moves and refines.
DECADES = 1.3
# Among several changes, this share of the steps shorter than a level become a whole one.
WHOLE_STEP_RATE = 0.3
# Random steps would miss most values of a category with more than so many.
MANY_LABELS = 48


def neighbours(region: Region, rows: Array, reach: float, rng: np.random.Generator) -> Array:
    """One neighbour of each row, up to about `reach` of the ranges away. It may be infeasible."""
    space, (count, width) = region.space, rows.shape
    free = np.flatnonzero(region.free)
    # Some steps change one parameter and some change all: the first kind finds a better label or
    # copes with many dimensions, the second follows a ridge.
    share = np.exp(rng.uniform(-np.log(2 * len(free)), 0, (count, 1)))
    changed = rng.random((count, width)) < share * np.where(space.ordered, 1, LABEL_RATE)
    changed[np.arange(count), rng.choice(free, count)] = True

    shift = reach * 10 ** rng.uniform(-DECADES, 0, (count, 1)) * rng.normal(size=rows.shape)
    # A step shorter than a level becomes a whole one: always if it is the only change.
    level = 1 / space.sizes
    whole = (changed.sum(axis=1, keepdims=True) == 1) | (rng.random(rows.shape) < WHOLE_STEP_RATE)
    shift = np.where(whole & (np.abs(shift) < level), np.sign(shift) * level, shift)
    positions = np.where(space.ordered, space.positions(rows) + shift, rng.random(rows.shape))
    return np.where(changed, space.rows(positions), rows)


def sweeps(region: Region, row: Array) -> list[Array]:
    """The row with every value of each large category in turn. They may be infeasible."""
    space, found = region.space, []
    for index in np.flatnonzero(region.free & ~space.ordered & (space.sizes > MANY_LABELS)):
        found.append(np.tile(row, (int(space.sizes[index]), 1)))
        found[-1][:, index] = space.axes[index].at_level(np.arange(space.sizes[index]))
    return found
