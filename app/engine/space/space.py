"""All of a study's axes, and the conversions between rows, positions and features."""

import numpy as np

from app.domain.study import Study
from app.domain.values import Array, Mask
from app.engine.space.axes import FARTHEST, Axis, Levels, Range, axis_of

FEW_LEVELS = 6
# 2**64 over the golden ratio, as in Knuth's multiplicative hashing.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Space:
    @classmethod
    def of(cls, study: Study) -> "Space":
        axes = [axis_of(parameter, study.seed) for parameter in study.parameters.values()]
        return cls(list(study.parameters), axes, study.seed)

    def __init__(self, names: list[str], axes: list[Axis], seed: int = 0) -> None:
        self.names, self.axes, self.seed = names, axes, seed
        self.continuous = np.array([axis.size is None for axis in self.axes])
        self.ordered = np.array([axis.ordered for axis in self.axes])
        self.sizes = np.array([axis.size or np.inf for axis in self.axes], dtype=float)
        self.low = np.array([axis.low for axis in self.axes])
        self.high = np.array([axis.high for axis in self.axes])
        # Plain floats are converted all at once, which matters in a search's many small steps.
        self._spans = np.where(self.high > self.low, self.high - self.low, 1)
        self._special = [index for index, axis in enumerate(axes) if axis.size or axis.log]
        self._labels = {
            index: axis
            for index, axis in enumerate(self.axes)
            if isinstance(axis, Levels) and not axis.ordered
        }

        # Features come in groups that share a lengthscale: a position, a one-hot block, or one
        # descriptor. `groups` gives the group of each feature, `owners` each group's parameter.
        layout = [
            (int(index), "position" if self.sizes[index] > FEW_LEVELS else "level", 1)
            for index in np.flatnonzero(self.ordered)
        ]
        for index, axis in self._labels.items():
            described = axis.descriptors.shape[1]
            layout.append((index, "described label" if described else "label", axis.size))
            layout += [(index, "descriptor", 1)] * described
        self.owners = np.array([owner for owner, _, _ in layout])
        self.kinds = [kind for _, kind, _ in layout]
        self.groups = np.repeat(np.arange(len(layout)), [width for _, _, width in layout])

    @property
    def placed(self) -> Mask:
        """The features that are positions on a continuum, or among many levels."""
        return np.array([self.kinds[group] == "position" for group in self.groups])

    def narrowed(self, chosen: Mask, low: Array, high: Array) -> "Space":
        limits = zip(self.axes, chosen, low.tolist(), high.tolist(), strict=True)
        axes = [axis.between(a, b) if cut else axis for axis, cut, a, b in limits]
        return Space(self.names, axes, self.seed)

    def units_per_position(self, rows: Array) -> Array:
        """What turns a derivative by a parameter into one by its position. NaN if there is none."""
        scales = np.full(rows.shape, np.nan)
        for index, axis in enumerate(self.axes):
            if isinstance(axis, Range):
                scales[:, index] = axis.units_per_position(rows[:, index])
        return scales

    def columns(self, rows: Array) -> dict[str, Array]:
        return dict(zip(self.names, rows.T, strict=True))

    def positions(self, rows: Array) -> Array:
        positions = (rows - self.low) / self._spans
        for index in self._special:
            positions[:, index] = self.axes[index].position(rows[:, index])
        return np.minimum(np.maximum(positions, -FARTHEST), FARTHEST)

    def rows(self, positions: Array) -> Array:
        """The nearest valid rows."""
        rows = np.minimum(np.maximum(self.low + self._spans * positions, self.low), self.high)
        rows = np.where(positions >= 1, self.high, rows)
        for index in self._special:
            rows[:, index] = self.axes[index].code(positions[:, index])
        return rows

    def shuffled(self, rows: Array) -> Array:
        """The rows in the order of a seeded hash, which is the same however they were ordered."""
        hashes = np.full(len(rows), np.random.default_rng(self.seed).integers(2**63), np.uint64)
        for column in self.positions(rows).view(np.uint64).T:
            hashes ^= column
            for _ in range(2):  # a shift carries high bits down, and a product low bits up
                hashes ^= hashes >> np.uint64(32)
                hashes *= HASH_MULTIPLIER
        return rows[np.argsort(hashes)]

    def features(self, rows: Array) -> Array:
        positions = self.positions(rows)
        if not self._labels:
            return positions
        blocks = [positions[:, self.ordered]]
        for index, axis in self._labels.items():
            levels = (positions[:, index] * axis.size).astype(int)
            # Scaled so that two different labels are a distance of 1 apart.
            blocks.append((levels[:, None] == np.arange(axis.size)) * np.sqrt(0.5))
            blocks.append(axis.descriptors[levels])
        return np.hstack(blocks)
