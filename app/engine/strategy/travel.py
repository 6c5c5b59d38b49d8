"""Under `max_move`: what the rig can reach, the steps towards what it cannot, and a short path."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from app.domain import moves
from app.domain.errors import OutOfReach, shown
from app.domain.study import Study
from app.domain.values import Array, Indices, Point
from app.engine.space.region import Region
from app.engine.space.space import Space

# A continuum keeps this share of a move clear of the limit, however the caller subtracts.
CLEARANCE = 1e-9
# Without a model, so many goals are compared with so many of the newest points.
HEADINGS, RECENT = 128, 500


class Travel:
    def __init__(self, study: Study, before: list[Point]) -> None:
        """`before` has the points where the rig may be: none if that is not known."""
        self._study = study
        self._stops, self._lengths = partial(moves.stops, study), partial(moves.lengths, study)
        continuous = Space.of(study).continuous
        self._moves = moves.limits(study) * np.where(
            continuous, 1 - CLEARANCE, 1 + moves.ROUNDING / 2
        )
        self._limited = np.isfinite(self._moves)
        self._start = self._before = self._stops(study.rows(before))
        self.refusal: OutOfReach | None = None
        """Once no step was left."""

    def go(self, row: Array) -> None:
        self._before = self._stops(row[None])

    def distances(self, rows: Array) -> Array:
        """About how many experiments it takes to get to each row."""
        return self._lengths(self._before, self._stops(rows)).max(axis=0, initial=1)

    def reaches(self, row: Array) -> bool:
        return bool(self.distances(row[None])[0] <= 1)

    def reach(self, region: Region) -> Region:
        return region.between(*self._box(self._before, 1))

    def step[Why](
        self, pick: Callable[[Region], tuple[Array | None, Why]], region: Region
    ) -> tuple[Array | None, Why]:
        """The pick in this region, or the best step on the way there."""
        row, why = pick(region)
        if row is None or self.reaches(row):
            return row, why
        for step, why in map(pick, self._towards(region, row)):
            if step is not None and self.reaches(step):
                return step, why
        self.refusal = self._out_of_reach()
        return None, why

    def spreading(
        self, region: Region, design: Callable[[Region], Array | None], rng: np.random.Generator
    ) -> Array | None:
        """A point of the design on the way to where there are few."""
        if not len(self._before):
            return design(region)
        heading = self._emptiest(region, rng)
        steps = () if heading is None else self._towards(region, heading)
        return next((row for row in map(design, steps) if row is not None), heading)

    def order(self, rows: Array) -> Indices:
        """A short path through rows that are valid as they stand, by 2-opt (Croes, 1958).

        It turns a stretch around wherever that is shorter, and leaves no move too long.
        """
        stops, count = self._stops(rows), len(rows)
        # The start is stop 0, and the last stop is an end that costs nothing to reach.
        lengths = np.zeros((count + 2, count + 2))
        lengths[1:-1, 1:-1] = self._lengths(stops, stops)
        lengths[0, 1:-1] = self._lengths(self._start, stops).max(axis=0, initial=0)
        lengths[lengths > 1] = np.inf
        path, improved = np.arange(count + 2), True
        while improved:
            improved = False
            for i in range(1, count):
                ends, after = path[i + 1 : -1], path[i + 2 :]
                gains = lengths[path[i - 1], path[i]] + lengths[ends, after]
                gains -= lengths[path[i - 1], ends] + lengths[path[i], after]
                if gains.max() > moves.ROUNDING:
                    stretch = slice(i, i + 2 + gains.argmax())
                    path[stretch], improved = path[stretch][::-1], True
        return path[1:-1] - 1

    def _towards(self, region: Region, row: Array) -> Iterator[Region]:
        """First the points that leave that row one step nearer, and then all within reach."""
        (low, high), left = self._box(self._before, 1), np.ceil(self.distances(row[None])[0]) - 1
        near_low, near_high = self._box(self._stops(row[None]), left + 0.1)
        yield region.between(np.maximum(low, near_low), np.minimum(high, near_high))
        yield self.reach(region)

    def _emptiest(self, region: Region, rng: np.random.Generator) -> Array | None:
        """Where to go without a model. A random goal for each step would lead nowhere."""
        if not len(rows := region.sample(HEADINGS, rng)):
            return None
        here, tried = (
            region.space.positions(each)[:, self._limited]
            for each in (rows, region.tried.rows[-RECENT:])
        )
        gaps = np.linalg.norm(here[:, None] - tried, axis=2).min(axis=1, initial=1)
        return rows[np.argmax(gaps**2 / self.distances(rows))]

    def _out_of_reach(self) -> OutOfReach:
        pairs = zip(self._study.parameters, self._before[0].tolist(), self._limited, strict=True)
        where = {name: code for name, code, limited in pairs if limited and np.isfinite(code)}
        return OutOfReach(
            f"no valid, untried point lies within max_move of {shown(where, 300)}. Hold no setting "
            "further away, raise max_move, or move the rig and observe a result there"
        )

    def _box(self, centres: Array, steps: float) -> tuple[Array, Array]:
        """The bounds of what is within so many moves of every centre."""
        reach = steps * self._moves
        return (
            np.fmax.reduce(centres - reach, initial=-np.inf),
            np.fmin.reduce(centres + reach, initial=np.inf),
        )
