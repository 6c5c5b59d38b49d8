"""Whether a point is worth the real experiment yet, or a cheaper stand-in should run first.

The point is chosen for the target. A stand-in runs there first if it removes more of the target's
variance for its cost (after Kandasamy et al., 2017). Failing that, it runs elsewhere if it promises
more for its cost there than the real experiment does here. A stand-in that has proved unrelated
removes no variance, so it is no longer bought.
"""

from functools import partial

import numpy as np
from scipy.special import expit

from app.domain import algorithm as options
from app.domain.costs import costs
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.models.model import Model
from app.engine.models.sources import Source
from app.engine.space.fidelity import Fidelities
from app.engine.space.region import Region
from app.engine.strategy.planner import Planner

# A stand-in with no model yet is hoped to remove this share, until so many of its runs have ended.
HOPED, TRIAL_RUNS = 0.5, 12
# The log odds that its results are more than noise gain so much at first, and lose so much for each
# real experiment's worth that is spent on it. A true signal outgrows that loss, and noise does not.
BENEFIT_OF_DOUBT, IMPATIENCE = 5.0, 3.0


class StandIns:
    def __init__(
        self, study: Study, table: Table, planner: Planner | None, chosen: options.Acquisition
    ) -> None:
        self._study, self._fidelities = study, Fidelities(study)
        self._planner, self._chosen = planner, chosen
        self._ended = self._fidelities.nearest(table.rows[table.having("completed", "failed")])

    def cheaper(self, row: Array, region: Region, budget: float) -> Array:
        """The row, or a run of a stand-in that is worth more and leaves enough for it to follow."""
        (real,), offers = costs(self._study, row[None]), [(row, 0.0)]
        for place, code in enumerate(self._fidelities.stand_ins):
            there = region.fixing({self._fidelities.name: code})
            offers += self._offers(row, there, code, int((self._ended == place).sum()))
        affordable = [
            (each, worth)
            for each, worth in offers
            if each is row or costs(self._study, each[None]).item() + real <= budget
        ]
        return max(affordable, key=lambda offer: offer[1])[0]

    def _offers(
        self, row: Array, region: Region, code: float, ended: int
    ) -> list[tuple[Array, float]]:
        """A stand-in's row, if any, with the log of its worth for its cost over the real row's."""
        planner, moved = self._planner, self._fidelities.moved(row[None], code)
        ratio = (costs(self._study, moved) / costs(self._study, row[None])).item()
        sources = planner.model.sources.stand_ins if planner else []
        source = next((each for each in sources if each.fidelity == code), None)
        if not (planner and source):
            worth = np.log(HOPED * (ended < TRIAL_RUNS) / ratio)
            return [(moved[0], worth)] if region.admits(moved)[0] else []
        benefit = BENEFIT_OF_DOUBT - IMPATIENCE * ended * ratio
        share = partial(_share, planner.model, source, benefit)
        if region.admits(moved)[0] and (worth := np.log(share(moved).item() / ratio)) > 0:
            return [(moved[0], worth)]
        # The other acquisitions give no worth that could be set against a cost.
        if not isinstance(self._chosen, options.Ei | options.Pi | options.Ehvi):
            return []
        rival = planner.rival_of(row, region, self._chosen, share)
        return [rival] if rival else []


def _share(model: Model, source: Source, benefit: float, rows: Array) -> Array:
    """What one result of the stand-in would remove, over what a real one would: at most 1."""
    features, shares = model.encoding.features(rows), np.zeros(len(rows))
    for place, (other, name) in enumerate(model.sources.columns):
        if other is source and name in model.outcomes:
            target, cheap = model.outcomes[name].surrogate, source.processes[name]
            # The mean is linear in each source's, so this difference is that source's weight.
            nudged = features + (np.arange(features.shape[1]) == model.encoding.width + place)
            (mean, std), moved = target.predict(features), target.mean(nudged)
            removed = _removed(cheap.predict(source.features(rows))[1], cheap.noise_std)
            share = np.minimum((moved - mean) ** 2 * removed / _removed(std, target.noise_std), 1)
            credence = expit(source.outcomes[name].log_odds_of_signal + benefit)
            shares = np.maximum(shares, share * credence)
    return shares


def _removed(std: Array, noise: float) -> Array:
    """Of a variance, by one measurement."""
    return std**4 / (std**2 + noise**2)
