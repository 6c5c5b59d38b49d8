"""All of a study's axes, and the conversions between rows and positions."""

import numpy as np

from app.domain.study import Study
from app.domain.values import Array, Mask
from app.engine.space.axes import FARTHEST, Axis, axis_of


class Space:
    @classmethod
    def of(cls, study: Study) -> "Space":
        return cls(list(study.parameters), [axis_of(p) for p in study.parameters.values()])

    def __init__(self, names: list[str], axes: list[Axis]) -> None:
        self.names, self.axes = names, axes
        self.continuous = np.array([axis.size is None for axis in self.axes])
        self.ordered = np.array([axis.ordered for axis in self.axes])
        self.sizes = np.array([axis.size or np.inf for axis in self.axes], dtype=float)
        self.low = np.array([axis.low for axis in self.axes])
        self.high = np.array([axis.high for axis in self.axes])
        # Plain floats are converted all at once, which matters in a search's many small steps.
        self._spans = np.where(self.high > self.low, self.high - self.low, 1)
        self._special = [index for index, axis in enumerate(axes) if axis.size or axis.log]

    def narrowed(self, chosen: Mask, low: Array, high: Array) -> "Space":
        limits = zip(self.axes, chosen, low.tolist(), high.tolist(), strict=True)
        return Space(
            self.names, [axis.between(a, b) if cut else axis for axis, cut, a, b in limits]
        )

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
