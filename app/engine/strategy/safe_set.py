"""The safe part of a region. It can be far too small to hit at random, so it is listed outwards
from the safe results."""

import numpy as np

from app.domain.errors import NoSafePoint, shown
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array, Mask
from app.engine.models.safety import Safety
from app.engine.search.moves import neighbours
from app.engine.space.region import Region
from app.engine.space.space import Space

# Rays from safe rows, each of which gives its last safe point and one on the way there.
RAYS = 384
REACH = 0.3
BISECTIONS = 5
# Half of the rays start at about so many of the best results.
LEADERS = 4
NEARBY = 256
# A refusal names so many of the newest trials that were not safe.
NAMED = 5


class SafeSet:
    def __init__(self, study: Study, table: Table, rng: np.random.Generator) -> None:
        self._study, self._safety, self._rng = study, Safety(study, table, rng), rng
        self._whole = Space.of(study)

    def holds(self, rows: Array) -> Mask:
        return self._safety.holds(rows)

    def rows_in(self, region: Region) -> Array:
        """Most are on the edge of the safe set, which is where a result widens it."""
        space, rng = region.space, self._rng
        # The newest rows too, since under `max_move` or `shared` the region lies around them.
        known = np.vstack([self._safety.results[:RAYS], region.tried.rows[-LEADERS:]])
        inside = np.where(
            space.contains(known) & space.conditions.active(known),
            known,
            space.rows(space.positions(known)),
        )
        if not len(anchors := self._kept(region, inside)):
            return anchors
        leading = np.minimum(rng.geometric(1 / LEADERS, RAYS), len(anchors)) - 1
        starts = anchors[np.where(rng.random(RAYS) < 0.5, leading, rng.choice(len(anchors), RAYS))]
        ends = neighbours(region, starts, REACH, rng)
        first, last = space.positions(starts), space.positions(ends)
        last = first + (last - first) * self._stretch((last - first) * space.ordered, space)

        def along(shares: Array) -> Array:
            moved = space.rows(first + shares[:, None] * (last - first))
            return region.pinned(np.where(space.ordered & (ends != starts), moved, ends))

        reached = np.zeros(RAYS)
        for step in 0.5 ** np.arange(1, BISECTIONS + 1):
            reached += step * self.holds(along(reached + step))
        nearby = neighbours(region, anchors[leading[:NEARBY]], REACH / 4, rng)
        found = np.vstack([along(reached), along(reached * rng.random(RAYS)), nearby])
        return np.vstack([anchors, self._kept(region, found)])

    def refusal(self) -> NoSafePoint:
        limits = shown(list(dict.fromkeys(each.text for each in self._study.safe)), 300)
        if not len(self._safety.results):
            return NoSafePoint(
                f"no result meets {limits} yet. Observe or queue a point that you know to be safe"
            )
        doubts = ""
        if breaches := ", ".join(map(str, self._safety.breaches[-NAMED:])):
            doubts += (
                f". It was broken, or the run failed, in trial {breaches}: correct any mistake"
            )
        if unbounded := sorted(self._study.open_ranges):
            doubts += f". Give {shown(unbounded, 300)} a low and a high, which say what is far"
        return NoSafePoint(
            f"no further point is sure enough to meet {limits} here. Report pending trials, "
            "observe or queue a point that you know to be safe under this context, allow "
            f"finer steps, or lower safe.confidence{doubts}"
        )

    def _kept(self, region: Region, rows: Array) -> Array:
        rows = region.valid(rows, self._rng)
        return rows[self.holds(rows)]

    def _stretch(self, shifts: Array, space: Space) -> Array:
        """What makes each ray `REACH` long in the study's space, or as long as this one is wide."""
        corners = np.array([space.low, space.high])
        widths, own = (np.ptp(each.positions(corners), axis=0) for each in (self._whole, space))
        in_whole = shifts * np.divide(widths, own, out=np.ones_like(own), where=own > 0)
        lengths = np.linalg.norm([in_whole / REACH, shifts], axis=2, keepdims=True).max(axis=0)
        return 1 / np.maximum(lengths, 1e-12)
