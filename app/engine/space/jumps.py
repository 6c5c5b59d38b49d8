"""Meet a comparison that has no slope to follow. Both functions change the rows in place.

`allowed` has the shape of the rows, and says which of their parameters may change.
"""

import numpy as np

from app.domain.expressions.evaluate import Leeway, holds, value
from app.domain.expressions.tree import Compare
from app.domain.values import Array, Indices, Mask
from app.engine.space.space import Space

# Values tried for a parameter that has more: enough to find a few per cent of its range.
OPTIONS = 64
# Amounts are compared after shrinking each by a random factor down to this, so that the
# ingredients dropped are mostly, but not always, the smallest.
LEAST_FACTOR = 0.3


def drop_ingredients(
    space: Space,
    rows: Array,
    comparison: Compare,
    variables: Indices,
    allowed: Mask,
    leeway: Leeway,
    rng: np.random.Generator,
) -> None:
    """Set parameters to zero, small ones mostly first, while that brings the count closer."""
    if not len(variables):
        return
    zeros = np.clip(0, space.low, space.high)
    zeros = np.where(space.continuous, zeros, space.rows(space.positions(zeros[None]))[0])
    sizes = (np.abs(rows - zeros) / (space.high - space.low))[:, variables]
    sizes = np.where(allowed[:, variables] & (sizes > 0), sizes, np.inf)
    order = np.argsort(sizes * rng.uniform(LEAST_FACTOR, 1, sizes.shape), axis=1)
    columns = space.columns(rows)
    misses, over = np.abs(value(comparison.gap, columns)), np.arange(len(rows))
    over = over[~holds(comparison, columns, leeway)]
    for places in order.T:
        over = over[np.isfinite(sizes[over, places[over]])]
        if not len(over):
            break
        dropped, chosen = rows[over], variables[places[over]]
        dropped[np.arange(len(over)), chosen] = zeros[chosen]
        columns = space.columns(dropped)
        after, met = np.abs(value(comparison.gap, columns)), holds(comparison, columns, leeway)
        closer = met | (after < misses[over])
        rows[over[closer]], misses[over[closer]] = dropped[closer], after[closer]
        over = over[~met]


def jump(
    space: Space,
    rows: Array,
    comparison: Compare,
    variables: Indices,
    allowed: Mask,
    leeway: Leeway,
    rng: np.random.Generator,
) -> None:
    """Give one parameter after another a value that meets the comparison, or else any value."""
    broken = np.flatnonzero(allowed[:, variables].any(axis=1))
    for variable in variables:
        broken = broken[~holds(comparison, space.columns(rows[broken]), leeway)]
        if not len(broken):
            break
        axis, changed = space.axes[variable], broken[allowed[broken, variable]]
        if axis.size and (axis.size <= OPTIONS or not axis.ordered):
            options = axis.at_level(np.arange(axis.size, dtype=float))
        else:
            options = axis.code(np.append(rng.random(OPTIONS), [0.0, 1.0]))
        columns = space.columns(rows[changed])
        columns[space.names[variable]] = options[:, None]
        preference = holds(comparison, columns, leeway) + rng.random((len(options), len(changed)))
        rows[changed, variable] = options[preference.argmax(axis=0)]
