"""All of a study's axes, and the conversions between rows and positions."""

import numpy as np

from app.domain.conditions import Conditions
from app.domain.study import Study
from app.domain.values import Array, Mask
from app.engine.space.axes import FARTHEST, Axis, axis_of

# 2**64 over the golden ratio, as in Knuth's multiplicative hashing.
HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Space:
    @classmethod
    def of(cls, study: Study) -> Space:
        axes = [axis_of(parameter, study.seed) for parameter in study.parameters.values()]
        return cls(list(study.parameters), axes, study.seed, study.conditions)

    def __init__(
        self,
        names: list[str],
        axes: list[Axis],
        seed: int = 0,
        conditions: Conditions | None = None,
    ) -> None:
        self.names, self.axes, self.seed = names, axes, seed
        self.conditions = conditions or Conditions({}, {})
        self.continuous = np.array([axis.size is None for axis in self.axes])
        self.ordered = np.array([axis.ordered for axis in self.axes])
        self.sizes = np.array([axis.size or np.inf for axis in self.axes], dtype=float)
        self.low = np.array([axis.low for axis in self.axes])
        self.high = np.array([axis.high for axis in self.axes])
        # Plain floats are converted all at once, which matters in a search's many small steps.
        self._spans = np.where(self.high > self.low, self.high - self.low, 1)
        self._special = [index for index, axis in enumerate(axes) if axis.size or axis.log]

    def narrowed(self, chosen: Mask, low: Array, high: Array) -> Space:
        limits = zip(self.axes, chosen, low.tolist(), high.tolist(), strict=True)
        axes = [axis.between(a, b) if cut else axis for axis, cut, a, b in limits]
        return self.with_axes(axes)

    def with_axes(self, axes: list[Axis]) -> Space:
        return Space(self.names, axes, self.seed, self.conditions)

    def contains(self, rows: Array) -> Mask:
        """Which codes are valid or inactive, in the shape of the rows."""
        valid = (self.low <= rows) & (rows <= self.high)
        for index in np.flatnonzero(self.ordered & ~self.continuous):
            axis, codes = self.axes[index], rows[:, index]
            valid[:, index] &= axis.at_level(np.rint(axis.level(codes))) == codes
        return valid | ~self.conditions.active(rows)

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
