"""Points chosen without a model: spread out, and even over the levels of each category."""

import numpy as np
from scipy.stats import qmc

from app.domain.values import Array
from app.engine.space.region import Region
from app.engine.strategy.pool import Pool, label_uses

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
        self._pool: Pool | None = None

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
        if self._pool is None or self._pool.region is not region:
            self._pool = Pool(region, self.rng)
        return self._pool.take()

    def _with_rare_labels(self, region: Region, row: Array) -> Array:
        for index, uses in label_uses(region).items():
            rarest = np.argmin(uses + self.rng.random(len(uses)), keepdims=True)
            row[:, index] = region.space.axes[index].at_level(rarest.astype(float))
        return row
