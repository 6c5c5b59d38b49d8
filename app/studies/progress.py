"""Where a study stands, compact enough to chart and cheap enough to poll."""

import hashlib

import numpy as np
from pydantic import ConfigDict

from app.domain import judging
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import STATUSES, Status
from app.domain.values import Indices, Mask, Value
from app.storage.store import Head, Store
from app.studies.service import Service


class Progress(Value):
    """Every trial, by rising id. `ids`, `statuses`, `feasible` and each goal are equally long."""

    model_config = ConfigDict(allow_inf_nan=True)  # what is missing is NaN here, and null in JSON

    version: str
    """Changes with every write to the study or its trials."""
    results_version: str
    """Changes with the definition or a result, and so tells when to ask the model again."""
    ids: list[int]
    statuses: list[Status]
    feasible: list[bool]
    """Completed, and within the bounds and constraints, as `/best` judges it."""
    goals: dict[str, list[float | None]]
    """The value of each outcome that has a goal; null unless it is there and counts."""
    best: list[int]
    """The ids that `/best` returns."""
    improvements: list[int]
    """With one goal, the ids of the feasible trials that beat all before them."""
    spent: int
    """How much of `stop.max_trials` is used."""


async def read(service: Service, name: str, known: str | None) -> Progress | None:
    """None, without reading any trial, if the `known` version still holds."""

    def work(store: Store) -> Progress | None:
        head, study = service.cache.open(store, name)
        if (version := _digest(repr(head).encode())) == known:
            return None
        table = service.cache.snapshot(store, head).table
        feasible = judging.feasible(study, table, study.constraints)
        return Progress(
            version=version,
            results_version=_results_version(head, table),
            ids=table.ids.tolist(),
            statuses=np.array(STATUSES)[table.statuses].tolist(),
            feasible=feasible.tolist(),
            goals={goal.name: table.values(study, goal.name).tolist() for goal in study.goals},
            best=table.ids[judging.best(study, table)].tolist(),
            improvements=table.ids[_improvements(study, table, feasible)].tolist(),
            spent=table.spent(),
        )

    return await service.database.read(work)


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
    definition = repr(head.definition).encode()
    return _digest(definition + b"".join(column[told].tobytes() for column in columns))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
