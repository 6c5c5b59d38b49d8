"""The cheaper stand-ins among which the optimiser chooses."""

import numpy as np

from app.domain.study import Study
from app.domain.values import Array, Indices
from app.engine.space.axes import axis_of

# Of an ordered fidelity with more levels, so many are used: the furthest from the target, and
# others at equal steps towards it. Each gets a model of its own.
ORDERED_LEVELS = 3


class Fidelities:
    def __init__(self, study: Study) -> None:
        ((self.name, target),) = study.target.items()
        self.index = list(study.parameters).index(self.name)
        self._study, self._axis = study, axis_of(study.parameters[self.name])
        axis, start = self._axis, self._axis.position(np.array([target])).item()
        if axis.size and (axis.size <= ORDERED_LEVELS + 1 or not axis.ordered):
            codes = axis.at_level(np.arange(axis.size, dtype=float))
        else:
            codes = axis.code(np.linspace(float(start < 0.5), start, ORDERED_LEVELS + 1)[:-1])
        self.stand_ins: list[float] = [code for code in np.unique(codes).tolist() if code != target]

    def moved(self, rows: Array, code: float) -> Array:
        return np.where(np.arange(rows.shape[1]) == self.index, code, rows)

    def nearest(self, rows: Array) -> Indices:
        """For each row, the place of its stand-in in `stand_ins`, or -1 at the target."""
        if not self.stand_ins:
            return np.full(len(rows), -1)
        positions = self._axis.position(np.array(self.stand_ins))
        edges = (positions[1:] + positions[:-1]) / 2
        places = np.searchsorted(edges, self._axis.position(rows[:, self.index]))
        return np.where(self._study.is_at_target(rows), -1, places)
