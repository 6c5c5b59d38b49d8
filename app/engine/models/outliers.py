"""The rare result that the others cannot explain: a narrow peak, a hole, or a mistake.

Such a result is *isolated*: it stands, but the model does not spread it over its surroundings. It
is *doubted*, and left out, only if a repeat contradicts it, or if it is not the best result and a
slipped decimal point explains it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from app.domain.values import Array, Mask
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import ConditionedGP
from app.engine.models.gp.fitting import fit
from app.engine.models.gp.process import GaussianProcess, Problem
from app.engine.models.gp.training import Trainer

LEAST_RESULTS = 6
# There is room for one outlier, and for one more in so many results.
RESULTS_PER_OUTLIER = 25
# A result is examined if it lies this many standard deviations from what the others predict, or
# this many of their ranges beyond them.
SURPRISE = 3.0
GAP = 2.0
# The log of the prior odds of an outlier, spread over the decades of size that it may have.
LOG_ODDS = -8.0
# An experiment this close to another, in positions, is a repeat of it.
REPEAT = 0.004
SLIPS = 10.0 ** np.array([-3, -2, -1, 1, 2, 3])
# Some slip fits almost any value, so one counts only if the others predict the result to this
# share of its size, or are all so many times larger or smaller.
PRECISELY = 0.1
OTHER_MAGNITUDE = 3.0


@dataclass(frozen=True)
class Screened:
    trainer: Trainer
    """With the isolated results in its setting."""
    process: GaussianProcess
    data: Data
    """Without the doubted results."""
    doubted: list[int]
    isolated: list[int]


@dataclass(frozen=True)
class OutlierFilter:
    trainer: Trainer
    is_best: Callable[[int], bool]
    """Whether a trial is the best for some goal thanks to its value of this outcome."""

    def __call__(self, data: Data, state: State) -> Screened:
        """Updates `state`, whose "outliers" are [trial, value, whether a slip explains it].

        They are reviewed with each refit, so the same results always give the same model.
        """
        fitting = state.setdefault("fit", {})
        state["outliers"] = [
            entry
            for entry in state.get("outliers", [])
            if ((data.trials == entry[0]) & (data.values == entry[1])).any()
        ]
        before = fitting.get("hyperparameters")
        screened = self._screened(data, state["outliers"], fitting)
        if fitting.get("hyperparameters") is not before and len(data) >= LEAST_RESULTS:
            outliers = self._reviewed(data, state["outliers"], screened, fitting["log_density"])
            if outliers != state["outliers"]:
                state["outliers"] = outliers
                fitting.clear()
                screened = self._screened(data, outliers, fitting)
        return screened

    def _screened(self, data: Data, outliers: list[list[float]], fitting: State) -> Screened:
        doubted = np.zeros(len(data), dtype=bool)
        isolated = doubted.copy()
        for trial, _, slipped in outliers:
            index = int(np.searchsorted(data.trials, trial))
            (doubted if self._is_mistake(data, index, bool(slipped)) else isolated)[index] = True
        centres = data.features[isolated] if isolated.any() else None
        trainer = replace(self.trainer, setting=replace(self.trainer.setting, isolated=centres))
        kept = data.without(doubted)
        trials = (data.trials[which].tolist() for which in (doubted, isolated))
        return Screened(trainer, trainer.process(kept, fitting), kept, *trials)

    def _is_mistake(self, data: Data, index: int, slipped: bool) -> bool:
        repeats, agreeing = self._repeats(data, index)
        if agreeing.any() or not np.isnan(data.noise[index]):
            return False
        return bool(repeats.any()) or (slipped and not self.is_best(int(data.trials[index])))

    def _repeats(self, data: Data, index: int) -> tuple[Mask, Mask]:
        """A result's repeats, and those that are nearer to it than to the results around it."""
        distances = self.trainer.setting.encoding.distances(data.features[[index]], data.features)[
            0
        ]
        others = np.arange(len(data)) != index
        repeats, halves = others & (distances < REPEAT), data.values / 2
        around = np.argsort(np.where(distances < REPEAT, np.inf, distances))[:3]
        gap = abs(halves[index] - np.median(halves[around]))
        return repeats, repeats & (np.abs(halves - halves[index]) < gap / 2)

    def _reviewed(
        self, data: Data, outliers: list[list[float]], screened: Screened, log_density: float
    ) -> list[list[float]]:
        """Without the outliers that the others now explain or, if there is none, with a new one."""
        if outliers:
            marked = np.isin(data.trials, [trial for trial, _, _ in outliers])
            process = GaussianProcess(self.trainer.setting, data).load(screened.process.saved())
            others, _ = self.trainer.conditioned(
                process, screened.data.subset(~np.isin(screened.data.trials, screened.isolated))
            )
            explained = _deviations(others, data.features[marked], data.values[marked]) < SURPRISE
            if explained.any():
                gone = data.trials[marked][explained]
                return [entry for entry in outliers if entry[0] not in gone]
        if len(outliers) > len(data) // RESULTS_PER_OUTLIER:
            return outliers
        return outliers + self._new(screened, log_density)

    def _new(self, screened: Screened, log_density: float) -> list[list[float]]:
        """The most suspect result, if the evidence is greater with it as an outlier."""
        data, trainer = screened.data, screened.trainer
        some = trainer.for_fitting(data)
        index = _suspect(ConditionedGP.of(screened.process, some), screened.isolated, len(data))
        if index is None or self._repeats(some, index)[1].any():
            return []
        trial, value = int(some.trials[index]), float(some.values[index])
        summary = data.without(data.trials == trial).summary
        low, high = summary.extremes / 2
        if low == high:
            return []
        rest = replace(some.subset(some.trials != trial), summary=summary)
        process = GaussianProcess(trainer.setting, rest)
        without = fit(process, Problem(rest), [{}])

        # Both densities are turned from their unit scales into those of the halved values.
        count = (some.censoring == 0).sum() + some.derivative_count
        beyond = not low <= value / 2 <= high
        within = log_density - count * np.log(data.summary.scale.half_range)
        within += np.log(data.summary.scale.narrowing) if beyond else 0
        without -= ((rest.censoring == 0).sum() + rest.derivative_count) * np.log(
            summary.scale.half_range
        )
        # An outlier may be of any size: its density is one over its distance from the rest.
        lost = count - (rest.censoring == 0).sum() - rest.derivative_count
        without += LOG_ODDS - lost * np.log(high - low + abs(value / 2 - low))
        if without < within:
            return []
        others = ConditionedGP.of(process, rest)
        return [[trial, value, _is_slip(value, some.features[index], others)]]


def _suspect(gp: ConditionedGP, known: list[int], total: int) -> int | None:
    data = gp.data
    eligible = (data.censoring == 0) & ~np.isin(data.trials, known)
    order = np.argsort(data.values)
    lowest, low, high, highest = data.values[order[[0, 1, -2, -1]]] / 2
    if highest - high > GAP * (high - lowest) and eligible[order[-1]]:
        return int(order[-1])
    if low - lowest > GAP * (highest - low) and eligible[order[0]]:
        return int(order[0])
    mean, std = gp.leave_one_out()
    surprise = eligible * np.abs(gp.link(data.values) - mean) / std
    # Among many results, some are that far out by chance alone.
    return int(surprise.argmax()) if surprise.max() > max(SURPRISE, np.log(total) - 0.5) else None


def _deviations(gp: ConditionedGP, features: Array, values: Array) -> Array:
    mean, std = gp.predict(features)
    return np.abs(gp.link(values) - mean) / np.hypot(std, gp.noise_std)


def _is_slip(value: float, features: Array, others: ConditionedGP) -> bool:
    mean, std = others.predict(features[None])
    low, high = others.link.inverse(mean + np.hypot(std, others.noise_std) * np.array([-1, 1]))
    sizes, size = np.abs(others.data.values), abs(value)
    precise = high - low < PRECISELY * abs(high + low)
    apart = not sizes.min() / OTHER_MAGNITUDE <= size <= sizes.max() * OTHER_MAGNITUDE
    if not value or not (precise or apart):
        return False
    return bool(_deviations(others, features[None], value * SLIPS).min() < SURPRISE + apart)
