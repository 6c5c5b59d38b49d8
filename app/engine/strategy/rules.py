"""Rules over a whole batch. Each narrows the region as the members are picked."""

from collections.abc import Callable

import numpy as np

from app.domain import costs
from app.domain.errors import BudgetSpent, Refusal
from app.domain.values import Array
from app.engine.jobs import Suggest
from app.engine.space.region import Region
from app.engine.strategy import sharing


class Rule:
    """Override any of the three steps. A region that holds no point ends the batch early."""

    def __init__(self, job: Suggest, rng: np.random.Generator) -> None:
        self.job, self.rng = job, rng
        self.refusal: Refusal | None = None
        """Set this to say why, if the batch should end early."""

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


class Budget(Rule):
    """No member costs more than is left of `stop.max_cost`."""

    def before(self, region: Region) -> Region:
        return self.after(region, [])

    def instead(self, region: Region, row: Array) -> Region | None:
        study = self.job.snapshot.study
        if costs.costs(study, row[None])[0] <= self._left + costs.ROUNDING * abs(self._left):
            return None
        self.refusal = BudgetSpent(
            f"stop.max_cost leaves {max(round(self._left, 9), 0):g}, too little for another trial"
        )
        return region.requiring([costs.at_most(study, self._left)])

    def after(self, region: Region, batch: list[Array]) -> Region:
        self._left = costs.left(self.job.snapshot.study, self.job.snapshot.table, batch)
        return region


# Each rule, and the calls that it applies to.
RULES: dict[type[Rule], Callable[[Suggest], bool]] = {
    SharedSettings: lambda job: bool(job.shared),
    Budget: lambda job: bool(job.snapshot.study.definition.stop.max_cost),
}
