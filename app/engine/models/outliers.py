"""Leave out of a model the rare result that is far likelier a mistake than part of the response."""

from dataclasses import dataclass

import numpy as np

from app.domain.values import Indices, Mask
from app.engine.jobs import State
from app.engine.models.data import Data
from app.engine.models.gp.conditioned import GaussianProcess
from app.engine.models.gp.fitting import fit, log_density
from app.engine.models.gp.training import FIT_CAPACITY, Trainer
from app.engine.models.subset import reduced

LEAST_RESULTS = 6
# A result is examined if it lies this many standard deviations from what the others predict, or
# this many of their ranges beyond them.
SURPRISE = 3.0
GAP = 2.0
# The log of the prior odds that a result is a mistake.
LOG_ODDS = -6.0
# A result that beats all others may be a discovery. It stands until so many of its neighbours,
# run in answer to it or this close to it, have failed to bear it out.
WITNESSES = 2
CLOSE = 0.1


@dataclass(frozen=True)
class Robust:
    trainer: Trainer
    bends: tuple[float, float]
    ids: Indices
    """The trial of each result."""
    chosen: Mask
    """Whether the model chose it."""

    def __call__(self, data: Data, state: State) -> GaussianProcess:
        """Updates `state`, whose "doubted" lists the trials left out, each with its value."""
        doubted = np.zeros(len(data), dtype=bool)
        for trial, value in state.get("doubted", []):
            doubted |= (self.ids == trial) & (data.values == value)
        fitting = state.setdefault("fit", {})
        before = fitting.get("vector")
        gp = self.trainer(data.without(doubted), self.bends, fitting)
        if (
            fitting.get("vector") is not before
            and (changed := self._reviewed(data, doubted, gp)).any()
        ):
            doubted ^= changed
            fitting.clear()
            gp = self.trainer(data.without(doubted), self.bends, fitting)
        state["doubted"] = list(
            zip(self.ids[doubted].tolist(), data.values[doubted].tolist(), strict=True)
        )
        return gp

    def _reviewed(self, data: Data, doubted: Mask, gp: GaussianProcess) -> Mask:
        """The results to take back or, if there is none, the one to leave out."""
        changed = np.zeros(len(data), dtype=bool)
        if doubted.any():
            mean, std = gp.predict(data.features[doubted])
            spread = np.sqrt(std**2 + gp.noise_variance)
            changed[doubted] = np.abs(gp.warp(data.values[doubted]) - mean) < SURPRISE * spread
        room = doubted.sum() <= len(data) // 25 and len(data) >= LEAST_RESULTS
        if room and not changed.any() and data.operator is None:
            kept = np.flatnonzero(~doubted)
            changed[kept] = self._mistake(data.without(doubted), self.chosen[kept], gp)
        return changed

    def _mistake(self, data: Data, chosen: Mask, gp: GaussianProcess) -> Mask:
        nobody = np.zeros(len(data), dtype=bool)
        some = reduced(data, FIT_CAPACITY, self.trainer.focus, np.random.default_rng(len(data)))
        local = _suspect(some, gp if len(some) == len(data) else gp.conditioned_on(some), len(data))
        if local is None or not np.isnan(some.noise[local]):
            return nobody
        suspect = (data.values == some.values[local]) & (data.features == some.features[local]).all(
            axis=1
        )
        others = data.without(suspect)
        if suspect.sum() > 1 or others.landmarks[0] == others.landmarks[-1]:
            return nobody
        if self._is_promising(some.values[local], others) and not _contradicted(
            data, int(suspect.argmax()), chosen
        ):
            return nobody

        family, prior = self.trainer.family, self.trainer.prior(data, self.bends)
        rest = some.without(np.arange(len(some)) == local, others.landmarks)
        vector = gp.hyperparameters.vector()
        refitted = fit(rest, family, prior, [prior.centre], self.trainer.refit.max_iterations)
        # A mistake may be of any size: its density is one over its distance from the rest.
        low, high = others.landmarks[[0, -1]] / 2
        as_mistake = LOG_ODDS - np.log(20) - np.log(high - low + abs(some.values[local] / 2 - low))
        without = log_density(refitted, rest, family, prior) + as_mistake
        return suspect if without > log_density(vector, some, family, prior) else nobody

    def _is_promising(self, value: float, others: Data) -> bool:
        lean = sum(self.bends)  # positive if low values are good; 0 leaves both ends open
        return bool(
            (lean >= 0 and value < others.landmarks[0])
            or (lean <= 0 and value > others.landmarks[-1])
        )


def _suspect(data: Data, gp: GaussianProcess, total: int) -> int | None:
    order = np.argsort(data.values)
    lowest, low, high, highest = data.values[order[[0, 1, -2, -1]]] / 2
    if highest - high > GAP * (high - lowest):
        return int(order[-1])
    if low - lowest > GAP * (highest - low):
        return int(order[0])
    excess, spread = gp.leave_one_out()
    surprise = np.abs(excess / spread)
    # Among many results, some are that far out by chance alone.
    return int(surprise.argmax()) if surprise.max() > max(SURPRISE, np.log(total) - 0.5) else None


def _contradicted(data: Data, index: int, chosen: Mask) -> bool:
    distances = np.linalg.norm(data.features - data.features[index], axis=1)
    distances[index] = np.inf
    nearest = np.argsort(distances)[: 2 * WITNESSES]
    witnesses = (chosen[nearest] & (nearest > index)) | (distances[nearest] < CLOSE)
    return bool(witnesses.sum() >= WITNESSES)
