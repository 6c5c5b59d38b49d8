"""Whether a point is worth the real experiment yet, or a cheaper stand-in first.

The point is chosen for the target. Its fidelity is the one that removes most of the target's
variance there for its cost (after Kandasamy et al., 2017). Once a stand-in has been measured at a
point, or has proved unrelated, it removes none, and the real experiment follows.
"""

import numpy as np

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
# A stand-in must be so many times the better buy, since only the real experiment gives a result.
MARGIN = 1.0


class StandIns:
    def __init__(self, study: Study, table: Table) -> None:
        self._study, self._fidelities = study, Fidelities(study)
        self._ended = self._fidelities.nearest(table.rows[table.having("completed", "failed")])

    def cheaper(self, row: Array, region: Region, model: Model | None, budget: float) -> Array:
        """The row at the best fidelity. A stand-in must leave enough for the real one to follow."""
        fidelities, (real,) = self._fidelities, costs(self._study, row[None])
        modelled = {source.fidelity: source for source in model.sources.stand_ins} if model else {}
        best, best_worth = row, MARGIN / real
        for place, code in enumerate(fidelities.stand_ins):
            moved = fidelities.moved(row[None], code)
            (cost,) = costs(self._study, moved)
            if model and code in modelled:
                share = _share(model, modelled[code], row[None])
            else:
                share = HOPED * ((self._ended == place).sum() < TRIAL_RUNS)
            worthwhile = share > best_worth * cost and cost + real <= budget
            if worthwhile and region.fixing({fidelities.name: code}).admits(moved)[0]:
                best, best_worth = moved[0], share / cost
        return best


def _share(model: Model, source: Source, rows: Array) -> float:
    """What one result of the stand-in would remove, over what a real one would: at most 1."""
    features, shares = model.encoding.features(rows), [0.0]
    for place, (other, name) in enumerate(model.sources.columns):
        if other is source and name in model.outcomes:
            target, cheap = model.outcomes[name].surrogate, source.processes[name]
            # The mean is linear in each source's, so this difference is that source's weight.
            nudged = features + (np.arange(features.shape[1]) == model.encoding.width + place)
            (mean, moved), (std, _) = target.predict(np.vstack([features, nudged]))
            removed = _removed(cheap.predict(source.features(rows))[1].item(), cheap.noise_std)
            shares.append((moved - mean) ** 2 * removed / _removed(std, target.noise_std))
    return min(max(shares), 1)


def _removed(std: float, noise: float) -> float:
    """Of a variance, by one measurement."""
    return std**4 / (std**2 + noise**2)
