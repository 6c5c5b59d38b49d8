"""Move rows onto smooth constraints by Gauss-Newton steps of least length, all rows at once.

A step costs the square of the number of active constraints. So a row that breaks many first takes
over-relaxed subgradient steps (Polyak, 1969), which are cheap and soon leave only a few broken.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from app.domain.values import Array, Indices, Mask
from app.engine.space.space import Space
from app.engine.space.system import ConstraintSystem

# Gauss-Newton converges quadratically, so a row still moving after so many steps is circling.
MAX_STEPS = 40
# The active set need not settle within a step, since the next step corrects it.
ACTIVE_SET_ROUNDS = 4
# Shares of a parameter's range: the precision of arrival, and how near a boundary is on it.
ARRIVED = 2e-14
ACTIVE = 1e-9
# A gap further below zero than this share of its summands is not worth a gradient.
NEAR = 1e-6
# Up to so many active inequalities, a Gauss-Newton step costs little more than its gradients.
FEW_ACTIVE = 32
# Subgradient steps converge for any factor below 2, and above 1 they end inside the region.
RELAXATION = 1.8
# They are given up after so many, since they crawl where the region is thin.
SUBGRADIENT_STEPS = 15
# The most numbers that one step evaluates, and the most multiplications in its linear systems.
# They bound its time to tens of ms. Rows past them stay where they are, but a few always move.
MAX_EVALUATED = 3_000_000
MAX_MULTIPLIED = 50_000_000
FEWEST_ROWS = 4


@dataclass(frozen=True)
class Targets:
    """The boundaries to move to."""

    system: ConstraintSystem
    applies: Mask
    """Shape (rows, comparisons). Under an `or`, rows aim at different comparisons."""
    depths: Array
    """How far inside each inequality to aim, as a share of the ranges of the free parameters."""
    free: Mask


@dataclass(frozen=True)
class _Active:
    """The linearised constraints that rows break or touch: an entry for each pair, by row."""

    rows: Indices
    distances: Array
    normals: Array
    """Shape (entries, parameters)."""
    equality: Mask

    def of(self, chosen: Mask) -> _Active:
        """The entries of some rows, which are numbered anew."""
        if chosen.all():
            return self
        kept, numbers = chosen[self.rows], np.cumsum(chosen) - 1
        return _Active(
            numbers[self.rows[kept]], self.distances[kept], self.normals[kept], self.equality[kept]
        )


def project(space: Space, rows: Array, targets: Targets, movable: Mask) -> Array:
    """Rows within the bounds, but not on the grids. `movable` has the shape of `rows`."""
    rows = rows.copy()
    logs = np.array([axis.log for axis in space.axes])
    spans = np.where(logs, np.log(space.high / space.low), space.high - space.low) * targets.free
    moving = np.flatnonzero(movable.any(axis=1) & targets.applies.any(axis=1))
    moving = moving[_affordable(np.full(len(moving), targets.system.size), MAX_EVALUATED)]
    for number in range(MAX_STEPS):
        if not len(moving):
            break
        here = rows[moving]
        scale = np.where(logs, here * spans, spans)
        active, missed = _linearise(targets, moving, here, scale, movable[moving])
        walls = (here <= space.low) * -1.0 + (here >= space.high)
        step = _step(active, missed, walls, early=number < SUBGRADIENT_STEPS)
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        moved = np.clip(here + step * scale, space.low, space.high)
        rows[moving] = np.where(step != 0, moved, here)
        moving = moving[(np.abs(rows[moving] - here) > ARRIVED / 8 * scale).any(axis=1)]
    return rows


def _linearise(
    targets: Targets, indices: Indices, rows: Array, scale: Array, movable: Mask
) -> tuple[_Active, Mask]:
    """The active constraints, and which rows have yet to arrive."""
    system = targets.system
    gaps, magnitudes = system.gaps(rows)
    equalities = system.relations == "=="
    near = equalities | (targets.depths > ACTIVE) | (gaps > -NEAR * magnitudes)
    near &= targets.applies[indices] & np.isfinite(gaps)
    near &= _affordable(near.sum(axis=1) * rows.shape[1], MAX_EVALUATED)[:, None]
    owners, numbers = np.nonzero(near)
    normals = system.gradients(rows, near)
    # Far from zero, floats are coarser than the depths and the test of arrival assume.
    grain = 4e-16 * np.vecdot(np.abs(normals), (np.abs(rows) * (scale > 0))[owners])
    normals *= scale[owners]
    lengths = np.sqrt(np.vecdot(normals, normals))
    usable = (lengths > 0) & np.isfinite(lengths)
    grain /= lengths
    equality, depths = equalities[numbers], targets.depths[numbers]
    distances = (gaps[near] / lengths).clip(-1e6, 1e6)
    distances += np.where(equality, 0, depths + 4 * grain * (depths > 0))
    missed = usable & (np.where(equality, np.abs(distances), distances) > ARRIVED + grain)
    normals /= lengths[:, None]
    normals *= movable[owners]
    kept = usable & (equality | (distances > -ACTIVE))
    active = _Active(owners[kept], distances[kept], normals[kept], equality[kept])
    return active, np.bincount(owners[missed], minlength=len(rows)) > 0


def _step(active: _Active, missed: Mask, walls: Array, early: bool) -> Array:
    """`walls` is -1 where a parameter is at its lower bound, and 1 at its upper."""
    step, (count, width) = np.zeros(walls.shape), walls.shape
    inequalities = np.bincount(active.rows[~active.equality], minlength=count)
    crowded = missed & early & (inequalities > FEW_ACTIVE)
    if crowded.any():
        step[crowded] = _subgradient_step(active.of(crowded), walls[crowded])

    sizes, exact = np.bincount(active.rows, minlength=count), missed & ~crowded
    exact[exact] = _affordable(sizes[exact] ** 2 * width, MAX_MULTIPLIED)
    if exact.any():
        step[exact] = _least_step(active.of(exact), walls[exact])
    return step


def _affordable(costs: Indices, budget: int) -> Mask:
    """The cheapest rows that fit the budget, if each costs as much as the dearest of them."""
    ranks = np.argsort(np.argsort(costs, kind="stable"))
    return np.array((ranks < FEWEST_ROWS) | (ranks * costs <= budget))


def _subgradient_step(active: _Active, walls: Array) -> Array:
    """Along g = -sum(distance * normal), by sum(distance^2) / |g|^2."""
    entries = np.arange(len(active.rows))
    weights = csr_array((active.distances, (active.rows, entries)), (len(walls), len(entries)))
    direction: Array = -(weights @ active.normals)
    direction[direction * walls > 0] = 0
    length = (weights @ active.distances) / np.maximum(np.vecdot(direction, direction), 1e-300)
    return np.array(RELAXATION * length[:, None] * direction)


def _least_step(entries: _Active, walls: Array) -> Array:
    """The shortest step to the active boundaries: a few rounds of an active-set method."""
    places = entries.rows, np.arange(len(entries.rows)) - entries.rows.searchsorted(entries.rows)
    shape = len(walls), places[1].max() + 1
    distances, normals = np.zeros(shape), np.zeros((*shape, walls.shape[1]))
    inequality = np.zeros(shape, dtype=bool)
    distances[places], normals[places] = entries.distances, entries.normals
    inequality[places] = ~entries.equality
    steps, unsettled = np.zeros(walls.shape), np.arange(len(walls))
    for _ in range(ACTIVE_SET_ROUNDS):
        gram = normals @ normals.transpose(0, 2, 1)
        diagonal = np.einsum("mkk->mk", gram)  # a view, so that the ridge is added in place
        reachable = diagonal > 0
        diagonal += 1e-11 * diagonal + 1e-30
        multipliers = np.linalg.solve(gram, (distances[unsettled] * reachable)[:, :, None])
        steps[unsettled] = step = -(multipliers.transpose(0, 2, 1) @ normals)[:, 0]
        released = inequality[unsettled] & (multipliers[:, :, 0] < 0)
        blocked = (step * walls[unsettled] > 0) & ~released.any(axis=1, keepdims=True)
        again = released.any(axis=1) | blocked.any(axis=1)
        if not again.any():
            break
        unsettled, normals = unsettled[again], normals[again]
        normals[released[again]] = 0
        normals *= ~blocked[again, None, :]
    return steps
