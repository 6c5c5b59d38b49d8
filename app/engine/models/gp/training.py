"""When hyperparameters are fitted, and on which results."""

from dataclasses import dataclass

import numpy as np

from app.domain.values import Indices
from app.engine import clock
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.fitting import fit
from app.engine.models.gp.process import GaussianProcess, Problem
from app.engine.models.gp.setting import Setting
from app.engine.models.gp.signal import log_odds_of_signal
from app.engine.models.subset import merged, reduced

# The most results in one Cholesky factor, and in a fit of the hyperparameters.
CAPACITY = 500
FIT_CAPACITY = 300
# The shares by which the results must have grown for a refit, and for one from scratch as well.
# Once the hyperparameters have settled, refits can be half as frequent at no cost in experiments.
REFIT_GROWTH = 0.06
SETTLED = 40
RESTART_GROWTH = 0.25
# From here a fit can find noise that short lengthscales would explain away.
NOISY_START = {"likelihood.log_noise": [-1.0]}


@dataclass(frozen=True)
class Trainer:
    setting: Setting
    leaders: Indices
    """The trials, best first, around which a large study is modelled most closely."""

    def process(self, data: Data, state: State) -> GaussianProcess:
        """With the saved hyperparameters, after a refit into `state` if one is due."""
        count, saved = len(data), state.get("hyperparameters", {})
        process, form = GaussianProcess(self.setting, data).load(saved), self._form(data)
        if not self._is_due(data, state, form):
            return process
        restart = (
            not state
            or _corrected(data, state)
            or count >= state["restarted"] * (1 + RESTART_GROWTH)
        )
        problem = Problem(self.for_fitting(data))
        density = fit(process, problem, [saved, NOISY_START][: 1 + restart])
        state |= {
            "hyperparameters": process.saved(),
            "log_density": density,
            "signal": log_odds_of_signal(process, problem, density),
            "form": [] if clock.is_past(clock.FITTING) else form,  # a fit cut short goes on later
            "fitted": count,
            "extremes": data.summary.extremes.tolist(),
            "restarted": count if restart else state["restarted"],
        }
        return process

    def conditioned(self, process: GaussianProcess, data: Data) -> tuple[ConditionedGP, Data]:
        """On as many of the results as there is room for. The rest come with it."""
        if len(data) > CAPACITY:  # only now: the fit needed their scatter, to learn the noise
            data = merged(data)
        some = self._reduced(data, CAPACITY)
        return ConditionedGP.of(process, some), data.subset(~np.isin(data.trials, some.trials))

    def for_fitting(self, data: Data) -> Data:
        """In a large study, with the replicates of each result, since they show the noise."""
        capacity = FIT_CAPACITY // (2 if data.derivative_count else 1)
        some = self._reduced(data, capacity)
        if len(some) == len(data):
            return some
        mixer = np.random.default_rng(0).normal(size=data.features.shape[1])
        keys = (data.features * mixer).sum(axis=1)
        chosen = np.isin(data.trials, some.trials)
        twins = np.flatnonzero(~chosen & np.isin(keys, keys[chosen]))
        if not len(twins):
            return some
        chosen[twins[np.linspace(0, len(twins) - 1, capacity // 6).astype(int)]] = True
        return self._reduced(data.subset(chosen), int(chosen.sum()))

    def _reduced(self, data: Data, capacity: int) -> Data:
        return reduced(data, capacity, self.leaders, self.setting.encoding)

    def _form(self, data: Data) -> list[float]:
        """What hyperparameters are relative to. When any of it changes, they are out of date."""
        space, isolated = self.setting.encoding.space, self.setting.isolated
        kinds = [self.setting.binary, data.summary.all_stated, data.derivative_count > 0]
        spikes = 0 if isolated is None else len(isolated)
        sources = len(self.setting.borrowed.means) if self.setting.borrowed else 0
        return [
            *map(float, kinds),
            spikes,
            sources,
            *(space.high - space.low)[space.ordered].tolist(),
        ]

    def _is_due(self, data: Data, state: State, form: list[float]) -> bool:
        count, refit = len(data), self.setting.refit
        if count <= refit.skip:
            return False
        if not state:
            return True
        if refit.every:
            due = count >= state["fitted"] + refit.every
        else:
            (low, high), (was_low, was_high) = data.summary.extremes, state["extremes"]
            widened = high / 2 - low / 2 > (was_high / 2 - was_low / 2) * (1 + RESTART_GROWTH)
            growth = REFIT_GROWTH * (2 if count > SETTLED else 1)
            due = widened or count >= state["fitted"] * (1 + growth)
        outdated = _corrected(data, state) or state.get("form") != form
        return bool(due or outdated) and count <= (refit.last or count)


def _corrected(data: Data, state: State) -> bool:
    """A correction leaves the number of results as it was. The ones that matter move an extreme."""
    (low, high), (was_low, was_high) = data.summary.extremes, state["extremes"]
    return bool(low > was_low or high < was_high)
