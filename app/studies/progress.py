"""Where a study stands, compact enough to chart and cheap enough to poll."""

import asyncio
import hashlib

import numpy as np
from pydantic import ConfigDict

from app.domain import judging
from app.domain.obstacles import Obstacle, counting, obstacles
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import STATUSES, Side, Status
from app.domain.values import Indices, Mask, Value
from app.storage.store import Head, Store
from app.studies.idempotency import Reply
from app.studies.presenting import bounded
from app.studies.service import Service


class Progress(Value):
    """Every trial, by rising id. From `ids` to each of the `goals`, the lists are equally long."""

    model_config = ConfigDict(allow_inf_nan=True)  # what is missing is NaN here, and null in JSON

    version: str
    """Changes with every write to the study or its trials."""
    results_version: str
    """Changes with the definition or a result, and so tells when to ask the model again."""
    ids: list[int]
    statuses: list[Status]
    batches: list[int | None]
    feasible: list[bool]
    """Completed, and within the bounds and constraints, as `/best` judges it."""
    goals: dict[str, list[float | None]]
    """The value of each outcome that has a goal; null unless it is there and counts."""
    censored: dict[str, list[Side | None]]
    """For each goal that is only a bound in any trial, the side on which its true values lie."""
    obstacles: list[Obstacle]
    """Why completed trials are not feasible, and which pending ones today's limits rule out."""
    best: list[int]
    """The ids that `/best` returns."""
    improvements: list[int]
    """With one goal, the ids of the feasible trials that beat all before them."""
    spent: int
    """How much of `stop.max_trials` is used."""


async def read(service: Service, name: str, known: str | None) -> Reply | None:
    """None, without reading any trial, if the `known` version still holds."""

    def work(store: Store) -> tuple[str, Head, Study, Table, Indices] | None:
        head, study = service.cache.open(store, name)
        if (version := _digest(repr((head, store.about(head))).encode())) == known:
            return None
        table = service.cache.snapshot(store, head).table
        return version, head, study, table, service.cache.batches(store, head)

    found = await service.database.read(work)
    return await asyncio.to_thread(lambda: Reply.of(_progress(*found))) if found else None


def _progress(version: str, head: Head, study: Study, table: Table, batches: Indices) -> Progress:
    feasible = judging.feasible(study, table, study.constraints)
    # Unvalidated, as checking columns this long would stop every thread.
    return Progress.model_construct(
        version=version,
        results_version=_results_version(head, table),
        ids=table.ids.tolist(),
        statuses=np.array(STATUSES, dtype=object)[table.statuses].tolist(),
        batches=[batch or None for batch in batches.tolist()],
        feasible=feasible.tolist(),
        goals={g.name: table.at_target(study).values(study, g.name).tolist() for g in study.goals},
        censored={g.name: sides for g in study.goals if (sides := _sides(study, table, g.name))},
        obstacles=obstacles(study, table, counting(study, table, feasible)),
        best=table.ids[judging.best_among(study, table, feasible)].tolist(),
        improvements=table.ids[_improvements(study, table, feasible)].tolist(),
        spent=table.spent(),
    )


def _sides(study: Study, table: Table, name: str) -> list[Side | None]:
    """Empty if none is a bound."""
    sides = np.full(len(table), None)
    for side, which in bounded(study, table, name).items():
        sides[which] = side
    return sides.tolist() if any(sides) else []


def _improvements(study: Study, table: Table, feasible: Mask) -> Indices:
    if len(study.goals) > 1:
        return np.array([], dtype=np.intp)
    losses = np.where(feasible, judging.losses(study, table)[:, 0], np.nan)
    to_beat = np.fmin.accumulate(np.append(np.inf, losses))[:-1]
    return np.flatnonzero(losses < to_beat)


def _results_version(head: Head, table: Table) -> str:
    told = table.having("completed", "failed")
    columns: list[np.ndarray] = [table.ids, table.statuses, table.rows]
    columns += [*table.outcomes.values(), *table.noise.values(), *table.gradients.values()]
    columns += map(table.sides, table.outcomes)
    definition = repr(head.definition).encode()
    return _digest(definition + b"".join(column[told].tobytes() for column in columns))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
