"""Points chosen without a model: spread out, and even over the levels of each category."""

import numpy as np
from scipy.stats import qmc

from app.domain.values import Array
from app.engine.space.belief import Belief
from app.engine.space.region import Region
from app.engine.space.space import Space
from app.engine.strategy.pool import Pool, has_new_branches, label_uses, new_branches

# A model's initial design of so few points keeps to this share of each range, where it tells most.
FEW_POINTS = 8
INNER_SHARE = 0.7
PRIOR_SAMPLES = 1024


class Design:
    """The centre, then a scrambled Sobol sequence; where that is not allowed, spread-out points.

    With a user's prior, its mode comes before the centre, and every third point is drawn from it.
    """

    def __init__(
        self, space: Space, belief: Belief, rng: np.random.Generator, issued: int, inner: bool
    ) -> None:
        self.rng, self._belief, self._issued, self._inner = rng, belief, issued, inner
        self._sequence = qmc.Sobol(len(space.axes), seed=np.random.default_rng(space.seed))
        if issued > 1:
            self._sequence.fast_forward(issued - 1)
        self._pool: Pool | None = None

    def next(self, region: Region) -> Array | None:
        space, place = region.space, self._issued
        self._issued += 1
        centre = np.full((1, len(space.axes)), 0.5)
        positions = self._sequence.random(1) if place else centre
        if self._belief and place % 3 == 0:
            return self._expected(region, place == 0)
        if self._belief and place == 1:
            positions = centre
        if self._inner:
            positions = np.where(space.continuous, 0.5 + INNER_SHARE * (positions - 0.5), positions)
        if region.candidates is None:
            row = region.pinned(self._with_rare_labels(region, space.rows(positions)))
            if region.admits(row)[0] and (
                new_branches(region, row)[0] or not has_new_branches(region, self.rng)
            ):
                return row[0]
        if self._pool is None or self._pool.region is not region:
            self._pool = Pool(region, self.rng)
        return self._pool.take()

    def _expected(self, region: Region, likeliest: bool) -> Array | None:
        """The likeliest row under the user's prior, or a draw from it by Gumbel's trick."""
        mode = region.pinned(self._belief.mode())
        if likeliest and region.candidates is None and region.admits(mode)[0]:
            return mode[0]
        if not len(rows := region.sample(PRIOR_SAMPLES, self.rng)):
            return None
        luck = 0 if likeliest else self.rng.gumbel(size=len(rows))
        return rows[np.argmax(self._belief.log_density(rows) + luck)]

    def _with_rare_labels(self, region: Region, row: Array) -> Array:
        for index, uses in label_uses(region).items():
            rarest = np.argmin(uses + self.rng.random(len(uses)), keepdims=True)
            row[:, index] = region.space.axes[index].at_level(rarest.astype(float))
        return row
