"""Feasible rows for a design to choose from, where constraints or a list rule out Sobol points."""

import numpy as np
from scipy.spatial.distance import cdist

from app.domain.values import Array, Indices
from app.engine.space.region import Region

# Rows drawn at once: repairing so many takes hardly longer than repairing one.
DRAWN = 256
# Rows drawn with a label before it counts as ruled out, if there are many labels to look for.
FEWEST_DRAWS = 8
# Taking the farthest of only a few keeps points apart without driving them all into corners.
CONTENDERS = 8
# Distances are to so many of the newest rows, which bounds the time of a pick.
RECENT = 2000
# The random walk: its length, its shortest step as a power of ten of the ranges, and the share of
# parameters in a step. Thin regions accept only short steps in few parameters.
WALK_STEPS = 30
SHORTEST_STEP = -2
STEPPING_SHARE = 0.3


def label_uses(region: Region) -> dict[int, Indices]:
    """For each free category, by its index: how often each of its levels has been tried."""
    space, tried = region.space, region.tried.rows
    active = space.conditions.active(tried)
    return {
        index: np.bincount(
            _levels(region, tried[active[:, index]], index), minlength=int(space.sizes[index])
        )
        for index in np.flatnonzero(region.free & ~space.ordered).tolist()
    }


def new_branches(region: Region, rows: Array) -> Indices:
    """For each row: how many parameters it is the first to make active, or to make inactive."""
    here, tried = map(region.space.conditions.active, (rows, region.tried.rows))
    return np.where(here, ~tried.any(axis=0), tried.all(axis=0)).sum(axis=1)


def has_new_branches(region: Region, rng: np.random.Generator) -> bool:
    return bool(region.space.conditions and new_branches(region, region.sample(DRAWN, rng)).any())


class Pool:
    """Hands out rows on new branches, then with the least used labels, then far from others."""

    def __init__(self, region: Region, rng: np.random.Generator) -> None:
        self.region, self.rng = region, rng
        uses = label_uses(region)
        self._ruled_out = {index: np.zeros(len(uses[index]), dtype=bool) for index in uses}
        self._rows, self._left = region.tried.rows[:0], np.empty(0, dtype=bool)
        self._levels = {index: np.empty(0, dtype=int) for index in uses}
        if region.listing is not None:
            self._add(region.listing[region.tried.lacks(region.listing)])

    def take(self) -> Array | None:
        region, uses = self.region, label_uses(self.region)
        while True:
            if region.listing is None:
                self._replenish(uses)
            if not self._left.any():
                return None
            rarest = self._rarest(uses)
            contenders = self.rng.choice(rarest, min(len(rarest), CONTENDERS), replace=False)
            self._left[contenders] = untried = region.tried.lacks(self._rows[contenders])
            if untried.any():
                chosen = contenders[untried][self._gaps(self._rows[contenders[untried]]).argmax()]
                self._left[chosen] = False
                return np.array(self._rows[chosen])

    def _add(self, rows: Array) -> None:
        self._rows = np.vstack([self._rows, rows])
        self._left = np.append(self._left, np.ones(len(rows), dtype=bool))
        for index, levels in self._levels.items():
            self._levels[index] = np.append(levels, _levels(self.region, rows, index))

    def _replenish(self, uses: dict[int, Indices]) -> None:
        """Draw more if few rows are left, and look for any label that is rarer than theirs."""
        region = self.region
        if self._left.sum() < CONTENDERS:
            self._add(self._walked(region.sample(DRAWN, self.rng)))
        if not self._left.any():
            return
        for index, counts in uses.items():
            rarer = counts < counts[self._levels[index][self._left]].min()
            if len(wanted := np.flatnonzero(rarer & ~self._ruled_out[index])):
                levels = np.tile(wanted, max(FEWEST_DRAWS, DRAWN // len(wanted)))
                codes = region.space.axes[index].at_level(levels.astype(float))
                rows = region.sample_with(index, codes, self.rng)
                self._ruled_out[index][np.setdiff1d(wanted, _levels(region, rows, index))] = True
                self._add(self._walked(rows))

    def _rarest(self, uses: dict[int, Indices]) -> Indices:
        """The rows left that cover most new labels and, of those, keep the counts most even.

        A new label counts for more in a category that has more of them still to cover.
        """
        novelty, crowding = np.zeros((2, len(self._rows)))
        for index, counts in uses.items():
            levels = self._levels[index]
            new = (counts == 0) & (np.bincount(levels[self._left], minlength=len(counts)) > 0)
            novelty += (new * new.sum())[levels]
            crowding += (counts * len(counts))[levels]
        keys: list[Array | Indices] = [novelty, -crowding]
        if self.region.space.conditions:
            keys.insert(0, new_branches(self.region, self._rows))
        best = np.flatnonzero(self._left)
        for key in keys:
            best = best[key[best] == key[best].max()]
        return best

    def _gaps(self, rows: Array) -> Array:
        """Squared distances to the nearest tried row, in positions. Unequal labels are 1 apart."""
        space = self.region.space
        here, tried = space.positions(rows), space.positions(self.region.tried.rows[-RECENT:])
        squares = cdist(here[:, space.ordered], tried[:, space.ordered], "sqeuclidean")
        for index in np.flatnonzero(~space.ordered):
            squares += here[:, [index]] != tried[:, index]
        return np.array(squares.min(axis=1, initial=np.inf))

    def _walked(self, rows: Array) -> Array:
        """Repair leaves rows on the boundary. A random walk carries them into the interior.

        Labels stay, or the walk would drift to those whose part of the region has most volume.
        """
        region, space, rng = self.region, self.region.space, self.rng
        if not (region.constrained and len(rows)):
            return rows
        walkers = rows.copy()
        for step in range(WALK_STEPS):
            scales = 10 ** rng.uniform(SHORTEST_STEP, 0, (len(rows), 1))
            if step % 2:
                # A difference of two walkers lies along every linear equality (ter Braak, 2006).
                shift = scales * (rng.permutation(walkers) - rng.permutation(walkers))
                moved = np.where(space.continuous, walkers + shift, walkers)
            else:
                stepping = space.ordered & (rng.random(rows.shape) < STEPPING_SHARE)
                positions = space.positions(walkers) + scales * rng.normal(size=rows.shape)
                moved = np.where(stepping, space.rows(positions), walkers)
            moved = region.pinned(moved)
            inside = ((space.low < moved) & (moved < space.high) | (moved == walkers)).all(axis=1)
            accepted = np.flatnonzero(inside)[region.repair.holds(moved[inside])]
            walkers[accepted] = moved[accepted]
        return np.where(region.tried.lacks(walkers)[:, None], walkers, rows)


def _levels(region: Region, rows: Array, index: int) -> Indices:
    return region.space.axes[index].level(rows[:, index]).astype(int)
