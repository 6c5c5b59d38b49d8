"""Where an improvement is expected before the model is asked (after πBO, Hvarfner et al., 2022).

A Gaussian process is most in doubt in the far corners, and expected improvement alone spends many
experiments there. Better points lie more often near the best one, and inside the box.
"""

from collections.abc import Callable

import numpy as np

from app.domain.values import Array
from app.engine.space.space import Space

# What a unit of squared distance costs, in log worth. From the incumbent, it is the mean over the
# parameters. From the centre it is their sum, and is divided by the number of results.
NEAR_INCUMBENT = 17.0
NEAR_CENTRE = 6.0


def remoteness(space: Space, incumbent: Array, results: int) -> Callable[[Array], Array]:
    """Minus the log weight of features. Parameters with few levels have no inside, and no say."""
    placed = np.flatnonzero(space.placed)
    best = space.features(incumbent[None])[0, placed]

    def cost(features: Array) -> Array:
        positions = features[:, placed]
        away, outward = positions - best, positions - 0.5
        return NEAR_INCUMBENT / len(space.axes) * np.vecdot(away, away) + NEAR_CENTRE / max(
            results, 1
        ) * np.vecdot(outward, outward)

    return cost
