"""Rules over a whole batch. Each narrows the region as the members are picked."""

from collections.abc import Callable

import numpy as np

from app.domain.values import Array
from app.engine.jobs import Suggest
from app.engine.space.region import Region
from app.engine.strategy import sharing


class Rule:
    """Override any of the three steps. A region that holds no point ends the batch early."""

    def __init__(self, job: Suggest, rng: np.random.Generator) -> None:
        self.job, self.rng = job, rng

    def before(self, region: Region) -> Region:
        """The region for the first member."""
        return region

    def instead(self, region: Region, row: Array) -> Region | None:
        """To refuse a pick, the narrower region to pick from again."""
        return None

    def after(self, region: Region, batch: list[Array]) -> Region:
        """The region for the next member, given the rows so far."""
        return region


class SharedSettings(Rule):
    """The first member decides the `shared` parameters, where they leave room for the rest."""

    def before(self, region: Region) -> Region:
        return sharing.with_room(region, self.job.shared, self.job.count)

    def instead(self, region: Region, row: Array) -> Region | None:
        return sharing.roomier(region, self.job.shared, row, self.job.count, self.rng)

    def after(self, region: Region, batch: list[Array]) -> Region:
        return sharing.sharing(region, self.job.shared, batch[0]) if len(batch) == 1 else region


# Each rule, and the calls that it applies to.
RULES: dict[type[Rule], Callable[[Suggest], bool]] = {
    SharedSettings: lambda job: bool(job.shared),
}
