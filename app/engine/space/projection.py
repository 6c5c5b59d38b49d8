"""Move rows onto smooth constraints by Gauss-Newton steps of least length, all rows at once."""

from dataclasses import dataclass

import numpy as np

from app.domain.expressions.evaluate import value
from app.domain.expressions.tree import Compare
from app.domain.values import Array, Indices, Mask
from app.engine.space.space import Space

MAX_STEPS = 40
# Shares of a parameter's range.
DIFFERENCE = 1e-7
ARRIVED = 2e-14


@dataclass(frozen=True)
class Surface:
    """A comparison as a boundary to move to."""

    comparison: Compare
    variables: Indices
    """The free parameters that it depends on smoothly."""
    applies: Mask
    """For each row. Under an `or`, rows aim at different comparisons."""
    depth: float
    """How far inside an inequality to aim, as a share of the ranges."""


def project(space: Space, rows: Array, surfaces: list[Surface], movable: Mask) -> Array:
    """Rows within the bounds, but not on the grids. `movable` has the shape of `rows`."""
    rows = rows.copy()
    equality = np.array([surface.comparison.relation == "==" for surface in surfaces])
    applies = np.column_stack([surface.applies for surface in surfaces])
    depths = np.array([surface.depth for surface in surfaces])
    logs = np.array([axis.log for axis in space.axes])
    spans = np.where(logs, np.log(space.high / space.low), space.high - space.low)
    moving = np.flatnonzero(movable.any(axis=1))
    for _ in range(MAX_STEPS):
        if not len(moving):
            break
        here = rows[moving]
        scale = np.where(logs, here * spans, spans)
        distance, normals = _linearise(space, here, scale, surfaces)
        # Far from zero, floats are coarser than the depths and the test of arrival assume.
        grain = 4e-16 * np.einsum(
            "mkd,md->mk", np.abs(normals), np.abs(np.nan_to_num(here / scale))
        )
        distance += np.where(equality, 0, depths + 4 * grain * (depths > 0))
        missed = applies[moving] & (
            np.where(equality, np.abs(distance), distance) > ARRIVED + grain
        )
        active = applies[moving] & (equality | (distance > -1e-9))
        walls = (here <= space.low) * -1.0 + (here >= space.high)
        step = _least_step(distance, normals * movable[moving, None], active, equality, walls)
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        step *= missed.any(axis=1, keepdims=True)
        moved = np.clip(here + step * scale, space.low, space.high)
        rows[moving] = np.where(step != 0, moved, here)
        moving = moving[
            np.abs(np.nan_to_num((rows[moving] - here) / scale)).max(axis=1) > ARRIVED / 8
        ]
    return rows


def _linearise(
    space: Space, rows: Array, scale: Array, surfaces: list[Surface]
) -> tuple[Array, Array]:
    """Signed distances (m, surfaces), and unit normals (m, surfaces, parameters)."""
    distance = np.zeros((len(rows), len(surfaces)))
    normals = np.zeros((len(rows), len(surfaces), rows.shape[1]))
    nudge = np.maximum(DIFFERENCE * scale, 1e-13 * np.abs(rows))
    nudge = np.where(rows + nudge > space.high, -nudge, nudge)
    for index, surface in enumerate(surfaces):
        columns, variables = space.columns(rows), surface.variables
        for offset, variable in enumerate(variables, start=1):
            nudged = np.arange(len(variables) + 1)[:, None] == offset
            columns[space.names[variable]] = rows[:, variable] + nudged * nudge[:, variable]
        gaps = value(surface.comparison.gap, columns)  # (1 + variables, m)
        slopes = (gaps[1:] - gaps[0]).T * (scale / nudge)[:, variables]
        slopes = np.where(np.isfinite(slopes), slopes, 0)
        length = np.linalg.norm(slopes, axis=1)
        usable = (length > 0) & np.isfinite(length)
        distance[usable, index] = (gaps[0] / length)[usable]
        normals[:, index, variables] = np.where(usable[:, None], slopes / length[:, None], 0)
    return distance.clip(-1e6, 1e6), normals


def _least_step(
    distance: Array, normals: Array, active: Mask, equality: Mask, walls: Array
) -> Array:
    """The shortest step to the active surfaces: a few rounds of an active-set method."""
    used = active.any(axis=0)
    distance, normals, active = distance[:, used], normals[:, used], active[:, used]
    blocked = np.zeros(walls.shape, dtype=bool)
    for _ in range(4):
        jacobian = normals * active[:, :, None] * ~blocked[:, None, :]
        gram = jacobian @ jacobian.transpose(0, 2, 1)
        ridge = 1e-11 * np.einsum("mkk->mk", gram) + 1e-30
        gram += ridge[:, :, None] * np.eye(gram.shape[1])
        reachable = jacobian.any(axis=2)
        pull = np.linalg.solve(gram, (distance * reachable)[:, :, None])[:, :, 0]
        step: Array = -np.einsum("mk,mkd->md", pull, jacobian)
        released, outward = active & ~equality[used] & (pull < 0), step * walls > 0
        if not (released.any() or outward.any()):
            break
        active = active & ~released
        blocked |= outward & ~released.any(axis=1, keepdims=True)
    return step
