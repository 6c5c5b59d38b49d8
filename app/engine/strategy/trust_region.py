"""Where the search is confined to: TuRBO's box (Eriksson et al., 2019), and the final polish."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.domain import judging
from app.domain.algorithm import TrustRegion
from app.domain.expressions.evaluate import Leeway, shortfall
from app.domain.study import Study, measured
from app.domain.table import Table
from app.domain.values import Array, Mask
from app.engine.jobs import State
from app.engine.models.model import Model
from app.engine.models.posterior import Posterior
from app.engine.space.region import Region

POLISH_LENGTH = 0.1
LONGEST = 1.6
# An improvement smaller than this share of the results' spread is no success.
MARGIN = 1e-3
# Under context, a trial is compared with so many before it.
RIVALS = 16


@dataclass(frozen=True)
class Epoch:
    """The trials since the last restart. The length is replayed, so it follows corrections."""

    after: int
    restarts: int
    length: float

    @classmethod
    def of(
        cls,
        study: Study,
        table: Table,
        options: TrustRegion,
        state: State,
        model: Callable[[], Model],
    ) -> Epoch:
        after, restarts = state.get("after", 0), state.get("restarts", 0)
        length, streak = options.length, 0
        failures = options.failures or max(4, sum(not p.context for p in study.parameters.values()))
        members = table.ids > after
        for success in _successes(study, table, members, model):
            streak = max(streak, 0) + 1 if success else min(streak, 0) - 1
            if streak == options.successes:
                length, streak = min(2 * length, max(LONGEST, options.length)), 0
            elif streak == -failures:
                length, streak = length / 2, 0
            if length < options.min_factor * options.length:
                return cls(int(table.ids[-1]), restarts + 1, options.length)
        return cls(after, restarts, length)

    def state(self) -> State:
        return {"after": self.after, "restarts": self.restarts, "length": self.length}


def _successes(study: Study, table: Table, members: Mask, model: Callable[[], Model]) -> list[bool]:
    """For each finished trial of the model's, whether no earlier member was as good."""
    losses = judging.losses(study, table) / 2  # halved, so that the spread is finite
    feasible = judging.feasible(study, table, study.constraints) & ~np.isnan(losses).any(axis=1)
    if feasible.any():
        losses = (losses - losses[feasible].min(axis=0)) / (
            np.ptp(losses[feasible], axis=0) + 1e-300
        )
    # Until something is feasible, coming closer to it is the success.
    columns = study.columns(table.rows, table.outcomes)
    missed = shortfall(measured(study.constraints), columns, Leeway(study.tolerances))
    missed = np.where(table.having("completed"), missed, np.inf)
    scores = np.where(feasible[:, None], losses, 2 + missed[:, None])

    finished = np.flatnonzero(members & table.having("completed", "failed"))
    front, better = scores[:0], np.zeros(len(table), dtype=bool)
    for index in finished:
        better[index] = not (front <= scores[index] + MARGIN).all(axis=1).any()
        if better[index]:
            front = np.vstack([front[(front < scores[index]).any(axis=1)], scores[index]])
    counted = finished[table.coming_from("model")[finished]]
    if study.has_context and feasible[counted].any():
        rivals = finished[feasible[finished]]
        better[rivals[1:]] = _better_in_their_context(model(), table.rows[rivals])
    return better[counted].tolist()


def _better_in_their_context(model: Model, rows: Array) -> Mask:
    """Whether each row but the first beats the settings before it, as predicted in its context."""
    context = np.array([parameter.context for parameter in model.study.parameters.values()])
    later = np.arange(1, len(rows))
    if not len(later):
        return np.zeros(0, dtype=bool)
    own, beaten = Posterior(model, rows[later]).expected, np.zeros(len(later), dtype=bool)
    for back in range(1, min(len(rows), RIVALS + 1)):
        moved = np.where(context, rows[later], rows[np.maximum(later - back, 0)])
        beaten |= (Posterior(model, moved).expected <= own + MARGIN).all(axis=1)
    return ~beaten


def box(region: Region, model: Model, centre: Array, length: float) -> Region:
    """The region around a row, with the volume of a cube but longer where the goals vary slowly."""
    space, sided = region.space, region.free & region.space.ordered
    if not sided.any():
        return region
    logs = model.log_lengthscales()[sided]
    sides = np.zeros(len(sided))
    sides[sided] = length * np.exp((logs - logs.mean()).clip(-2, 2))
    middle = space.positions(centre[None])[0].clip(0, 1)
    reach = np.maximum(sides / 2, 1 / space.sizes)  # at least to the neighbouring levels
    low, high = space.rows(np.array([middle - reach, middle + reach]))
    return region.within(space.narrowed(sided, low, high))


def slice_of(box: Region, centre: Array, moves: int, rng: np.random.Generator) -> Region:
    """The part of a box in which only so many parameters differ from the centre.

    Among many parameters, a step in all of them nearly always spoils some that were right.
    """
    held = rng.permutation(np.flatnonzero(box.free))[moves:]
    if not len(held) or box.candidates is not None:
        return box
    nearest = box.space.rows(box.space.positions(centre[None]))[0]
    return box.fixing({box.space.names[index]: nearest[index] for index in held})
