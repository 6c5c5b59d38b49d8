"""How far apart points are for safety, on log scales, uneven levels and ranges without bounds."""

import numpy as np

from app.domain.open_ranges import trimmed_range
from app.domain.study import Study
from app.domain.values import Array
from app.engine.space.axes import Axis, Levels
from app.engine.space.encoding import Encoding

# On a log scale, each such factor counts as a whole range. A hazard grows with the amount, and so
# ever more steeply with its logarithm. Tuned.
WIDEST_RATIO = 10
# Without bounds, the range is that of the results, and at least this share of their size.
LEAST_OPEN_RANGE = 0.1


class Spacing:
    def __init__(self, study: Study, encoding: Encoding, results: Array) -> None:
        self._encoding, space = encoding, encoding.space
        self._scales: list[tuple[Axis, float]] = []
        active = study.conditions.active(results)
        for index in np.flatnonzero(space.ordered):
            is_open = space.names[index] in study.open_ranges
            seen = results[active[:, index], index] if is_open else np.empty(0)
            self._scales.append((space.axes[index], _ranges(space.axes[index], seen)))

    def features(self, rows: Array) -> Array:
        features = self._encoding.features(rows)
        # The ordered parameters come first, with one feature each.
        for positions, (axis, factor) in zip(features.T, self._scales, strict=False):
            positions += _wide_gaps(axis, positions)
            positions *= factor
        return features


def _ranges(axis: Axis, seen: Array) -> float:
    """As how many whole ranges the axis counts. `seen` has the results of one without bounds."""
    if axis.log:
        return max(np.log(axis.high / axis.low) / np.log(WIDEST_RATIO), 1)
    if not len(seen):
        return 1
    low, high = trimmed_range(seen)
    return (axis.high - axis.low) / (max(high - low, LEAST_OPEN_RANGE * abs(high)) or 1)


def _wide_gaps(axis: Axis, positions: Array) -> Array | float:
    """Levels stand at equal distances. This adds what the gaps below each exceed the average by."""
    if not isinstance(axis, Levels) or axis.size < 3:
        return 0
    gaps = np.diff(axis.codes)
    excess = np.maximum(gaps / gaps.mean() - 1, 0).cumsum() / axis.size
    return np.interp(positions, axis.position(axis.codes), np.append(0, excess))
