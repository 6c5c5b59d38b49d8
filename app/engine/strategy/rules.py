"""Rules over a whole batch. Each narrows the region as the members are picked."""

from collections import Counter
from collections.abc import Callable
from itertools import compress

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
    """The first members decide the `shared` values, where these leave room for the rest."""

    def before(self, region: Region) -> Region:
        target = self.job.snapshot.study.target
        self._most = {name: 1 if name in target else n for name, n in self.job.shared.items()}
        self._used = {name: Counter[float]() for name in self._most}
        self._left = len(self.job.ahead) + self.job.count
        self._line = 1 if self._left % self.job.line else self.job.line
        if not self.job.ahead:
            return sharing.with_room(region, self._most, self.job.count)
        for row in self.job.ahead:
            region = self.after(region, [row])
        return region

    def instead(self, region: Region, row: Array) -> Region | None:
        single = [name for name, most in self._most.items() if most == 1]
        return sharing.roomier(region, single, row, self.job.count, self.rng)

    def after(self, region: Region, batch: list[Array]) -> Region:
        study, row = self.job.snapshot.study, batch[-1]
        active = study.conditions.active(row[None])[0]
        self._left -= 1
        for name, code in compress(zip(study.parameters, row.tolist(), strict=True), active):
            if (used := self._used.get(name)) is None:
                continue
            used[code] += 1
            if used[code] == 1:
                region = sharing.limited(study, region, name, list(used), self._most[name])
            # The last members fill up the lines of the plate that have been begun.
            gaps = {value: gap for value, count in used.items() if (gap := -count % self._line)}
            turning = self._most[name] > 1 and used[code] % self._line < 2
            if turning and gaps and sum(gaps.values()) == self._left:
                region = sharing.limited(study, region, name, list(gaps), len(gaps))
        return region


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
