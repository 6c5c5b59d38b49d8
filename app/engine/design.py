"""Points chosen without a model: spread out, and even over the levels of each category."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import qmc

from app.domain.values import Array
from app.engine.region import Region

POOL = 256
MIXING_STEPS = 30
# Taking the farthest of only a few keeps points apart without driving them all into corners.
CONTENDERS = 8


class Design:
    """The centre, then a scrambled Sobol sequence; where that is not allowed, spread-out points."""

    def __init__(self, region: Region, seed: int, rng: np.random.Generator, issued: int) -> None:
        self.rng, self.issued = rng, issued
        self._sequence = qmc.Sobol(len(region.free), seed=np.random.default_rng(seed))
        if issued > 1:
            self._sequence.fast_forward(issued - 1)
        self.restrict(region)

    def restrict(self, region: Region) -> None:
        self.region, self._pool = region, region.tried[:0]

    def next(self) -> Array | None:
        region, space = self.region, self.region.space
        centred = self.issued == 0
        self.issued += 1
        positions = np.full((1, len(space.axes)), 0.5) if centred else self._sequence.random(1)
        if region.candidates is None:
            row = region.pinned(self._with_rare_labels(space.rows(positions)))
            if region.repair.holds(row)[0] and region.untried(row)[0]:
                return row[0]
        return self._from_pool()

    def _with_rare_labels(self, row: Array) -> Array:
        space = self.region.space
        for index in np.flatnonzero(~space.ordered):
            axis, size = space.axes[index], int(space.sizes[index])
            uses = np.bincount(axis.level(self.region.tried[:, index]).astype(int), minlength=size)
            rarest = np.argmin(uses + self.rng.random(size), keepdims=True)
            row[:, index] = axis.at_level(rarest.astype(float))
        return row

    def _from_pool(self) -> Array | None:
        region = self.region
        self._pool = self._pool[region.untried(self._pool)]
        if len(self._pool) < CONTENDERS:
            self._pool = region.sample(POOL, self.rng)
            if not len(self._pool):
                return None
            if region.listing is None and region.constrained:
                self._pool = self._mixed(self._pool)
        contenders = self.rng.permutation(self._pool)[:CONTENDERS]
        gaps = cdist(*map(region.space.features, (contenders, region.tried[-2000:])))
        return np.array(contenders[gaps.min(axis=1, initial=np.inf).argmax()])

    def _mixed(self, rows: Array) -> Array:
        """Repair leaves rows on the boundary. A random walk carries them into the interior."""
        region, space, rng = self.region, self.region.space, self.rng
        stride = np.flatnonzero(space.continuous)
        walkers = rows.copy()
        for step in range(MIXING_STEPS):
            scales = 10 ** rng.uniform(-2, 0, (len(rows), 1))
            if step % 2:
                # A difference of two walkers lies along every linear equality (ter Braak, 2006).
                shift = scales * (rng.permutation(walkers) - rng.permutation(walkers))
                moved = walkers.copy()
                moved[:, stride] += shift[:, stride]
            else:
                noise = scales * rng.normal(size=rows.shape) * (rng.random(rows.shape) < 0.3)
                moved = np.where(noise != 0, space.rows(space.positions(walkers) + noise), walkers)
            moved = region.pinned(moved)
            inside = ((space.low < moved) & (moved < space.high) | (moved == walkers)).all(axis=1)
            accepted = inside & region.repair.holds(moved)
            walkers[accepted] = moved[accepted]
        return np.where(region.untried(walkers)[:, None], walkers, rows)
