"""Whether a point is worth the real experiment yet, or a cheaper stand-in first.

The point is chosen for the target. Its fidelity is the one that removes most of the target's
variance there for its cost (after Kandasamy et al., 2017). Once a stand-in has been measured at a
point, or has proved unrelated, it removes none, and the real experiment follows.
"""

import numpy as np
from scipy.special import expit

from app.domain.costs import costs
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.models.model import Model
from app.engine.models.sources import Source
from app.engine.space.fidelity import Fidelities
from app.engine.space.region import Region

# A stand-in with no model yet is hoped to remove this share, until so many of its runs have ended.
HOPED, TRIAL_RUNS = 0.5, 12
# The log odds that its results are more than noise gain so much at first, and lose so much for each
# real experiment's worth that is spent on it. A true signal outgrows that loss, and noise does not.
BENEFIT_OF_DOUBT, IMPATIENCE = 5.0, 3.0


class StandIns:
    def __init__(self, study: Study, table: Table) -> None:
        self._study, self._fidelities = study, Fidelities(study)
        self._ended = self._fidelities.nearest(table.rows[table.having("completed", "failed")])

    def cheaper(self, row: Array, region: Region, model: Model | None, budget: float) -> Array:
        """The row at the best fidelity. A stand-in must leave enough for the real one to follow."""
        fidelities, (real,) = self._fidelities, costs(self._study, row[None])
        modelled = {source.fidelity: source for source in model.sources.stand_ins} if model else {}
        best, best_worth = row, 1 / real
        for place, code in enumerate(fidelities.stand_ins):
            moved = fidelities.moved(row[None], code)
            (cost,) = costs(self._study, moved)
            ended = (self._ended == place).sum()
            if model and code in modelled:
                benefit = BENEFIT_OF_DOUBT - IMPATIENCE * ended * cost / real
                share = _share(model, modelled[code], row[None], benefit)
            else:
                share = HOPED * (ended < TRIAL_RUNS)
            worthwhile = share > best_worth * cost and cost + real <= budget
            if worthwhile and region.fixing({fidelities.name: code}).admits(moved)[0]:
                best, best_worth = moved[0], share / cost
        return best


def _share(model: Model, source: Source, rows: Array, benefit: float) -> float:
    """What one result of the stand-in would remove, over what a real one would: at most 1."""
    features, shares = model.encoding.features(rows), [0.0]
    for place, (other, name) in enumerate(model.sources.columns):
        if other is source and name in model.outcomes:
            target, cheap = model.outcomes[name].surrogate, source.processes[name]
            # The mean is linear in each source's, so this difference is that source's weight.
            nudged = features + (np.arange(features.shape[1]) == model.encoding.width + place)
            (mean, moved), (std, _) = target.predict(np.vstack([features, nudged]))
            removed = _removed(cheap.predict(source.features(rows))[1].item(), cheap.noise_std)
            share = min((moved - mean) ** 2 * removed / _removed(std, target.noise_std), 1)
            shares.append(share * expit(source.outcomes[name].log_odds_of_signal + benefit))
    return max(shares)


def _removed(std: float, noise: float) -> float:
    """Of a variance, by one measurement."""
    return std**4 / (std**2 + noise**2)
