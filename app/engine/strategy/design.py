"""Points chosen without a model: spread out, and even over the levels of each category."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import qmc

from app.domain.values import Array
from app.engine.space.region import Region

POOL = 256
MIXING_STEPS = 30
# Taking the farthest of only a few keeps points apart without driving them all into corners.
CONTENDERS = 8
# A model's initial design of so few points keeps to this share of each range, where it tells most.
FEW_POINTS = 8
INNER_SHARE = 0.7


class Design:
    """The centre, then a scrambled Sobol sequence; where that is not allowed, spread-out points."""

    def __init__(
        self, width: int, seed: int, rng: np.random.Generator, issued: int, inner: bool
    ) -> None:
        self.rng, self._issued, self._inner = rng, issued, inner
        self._sequence = qmc.Sobol(width, seed=np.random.default_rng(seed))
        if issued > 1:
            self._sequence.fast_forward(issued - 1)
        self._pool = np.empty((0, width))

    def next(self, region: Region) -> Array | None:
        space, centred = region.space, self._issued == 0
        self._issued += 1
        positions = np.full((1, len(space.axes)), 0.5) if centred else self._sequence.random(1)
        if self._inner:
            positions = np.where(space.continuous, 0.5 + INNER_SHARE * (positions - 0.5), positions)
        if region.candidates is None:
            row = region.pinned(self._with_rare_labels(region, space.rows(positions)))
            if region.admits(row)[0]:
                return row[0]
        return self._from_pool(region)

    def _with_rare_labels(self, region: Region, row: Array) -> Array:
        space = region.space
        for index in np.flatnonzero(~space.ordered):
            axis, size = space.axes[index], int(space.sizes[index])
            uses = np.bincount(axis.level(region.tried.rows[:, index]).astype(int), minlength=size)
            rarest = np.argmin(uses + self.rng.random(size), keepdims=True)
            row[:, index] = axis.at_level(rarest.astype(float))
        return row

    def _from_pool(self, region: Region) -> Array | None:
        self._pool = self._pool[region.admits(self._pool)]
        if len(self._pool) < CONTENDERS:
            self._pool = region.sample(POOL, self.rng)
            if not len(self._pool):
                return None
            if region.listing is None and region.constrained:
                self._pool = self._mixed(region, self._pool)
        contenders = self.rng.permutation(self._pool)[:CONTENDERS]
        from app.engine.space.encoding import Encoding

        gaps = cdist(*map(Encoding(region.space).features, (contenders, region.tried.rows[-2000:])))
        return np.array(contenders[gaps.min(axis=1, initial=np.inf).argmax()])

    def _mixed(self, region: Region, rows: Array) -> Array:
        """Repair leaves rows on the boundary. A random walk carries them into the interior."""
        space, rng = region.space, self.rng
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
        return np.where(region.tried.lacks(walkers)[:, None], walkers, rows)
