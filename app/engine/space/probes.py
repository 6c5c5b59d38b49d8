"""Central differences, for a lab that cannot measure gradients."""

import numpy as np

from app.domain.table import Table
from app.domain.values import Array, Indices
from app.engine.space.axes import Range
from app.engine.space.space import Space

# Probes are owed for at most so many of the newest points.
RECENT = 400


def probes(space: Space, rows: Array, step: float) -> Array:
    """Shape (rows, parameters, 2, parameters): a step down and up along each axis, within bounds.

    Along an axis that has no derivative, both are the row itself.
    """
    around = np.tile(rows[:, None, None], (1, len(space.axes), 2, 1))
    for index, axis in enumerate(space.axes):
        if isinstance(axis, Range):
            codes = rows[:, index]
            for side, sign in enumerate((-1, 1)):
                moved = axis.code(axis.position(codes) + sign * step)
                if axis.size:
                    moved = np.where(
                        moved == codes, axis.at_level(np.rint(axis.level(codes)) + sign), moved
                    )
                around[:, index, side, index] = moved
    return around


def anchors(table: Table) -> Indices:
    """The indices of the trials that get probes."""
    wanted = table.coming_from("initial", "model") & table.having("pending", "completed")
    return np.flatnonzero(wanted)[-RECENT:]


def differences(space: Space, table: Table, outcome: str, step: float) -> Array:
    """Gradients from the probes that have results, shape (trials, parameters). NaN where none."""
    values, gradients = table.outcomes[outcome], np.full(table.rows.shape, np.nan)
    known = {table.suggested[i].tobytes(): i for i in np.flatnonzero(~np.isnan(values))}
    indices = anchors(table)
    for anchor, around in zip(indices, probes(space, table.suggested[indices], step), strict=True):
        for axis, pair in enumerate(around):
            low, high = (known.get(row.tobytes(), anchor) for row in pair)
            if run := table.rows[high, axis] - table.rows[low, axis]:
                gradients[anchor, axis] = (values[high] - values[low]) / run
    return gradients
