"""The engine's one entry point."""

import gc
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import torch

from app.domain.definition import Definition
from app.domain.open_ranges import closed
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.engine.jobs import (
    Check,
    Draw,
    Explain,
    Job,
    Predict,
    Recommend,
    Scope,
    Snapshot,
    Suggest,
    Vet,
)
from app.engine.tasks.check import check
from app.engine.tasks.draw import draw
from app.engine.tasks.explain import explain
from app.engine.tasks.predict import predict
from app.engine.tasks.recommend import recommend
from app.engine.tasks.suggest import suggest
from app.engine.tasks.vet import vet


# Infinities and NaN are expected on the way, as masks and as undefined terms. Results are checked.
@np.errstate(all="ignore")
def run(job: Job[Any]) -> Any:
    job = _with_bounds(job)
    match job:
        case Suggest():
            return suggest(job)
        case Recommend():
            return recommend(job)
        case Predict():
            return predict(job)
        case Vet():
            return vet(job)
        case Explain():
            return explain(job)
        case Draw():
            return draw(job)
        case Check():
            return check(job)
    raise TypeError(f"not a job: {job!r}")


def _with_bounds(job: Job[Any]) -> Job[Any]:
    """From here on, every range has both its ends."""
    match job:
        case Check(study):
            return replace(job, study=closed(study, Table.of(study, [])))
        case (
            Suggest(snapshot)
            | Recommend(snapshot)
            | Predict(snapshot)
            | Explain(snapshot)
            | Vet(snapshot)
        ):
            study = closed(snapshot.study, snapshot.table)
            return replace(job, snapshot=replace(snapshot, study=study))
    return job


def warm_up() -> None:
    """Pay for lazy imports and first calls before any user waits."""
    torch.set_num_threads(1)
    parameters = [{"name": name, "type": "float", "low": 0, "high": 1} for name in "ab"]
    outcomes = [{"name": "y", "goal": "minimize"}]
    study = Study(
        Definition.model_validate({"name": "warm", "parameters": parameters, "outcomes": outcomes})
    )
    trials = [
        Trial(
            id=number,
            status="completed",
            source="user",
            parameters={"a": a, "b": b},
            outcomes={"y": a + b},
            created_at=datetime.now(UTC),
        )
        for number, (a, b) in enumerate(np.random.default_rng(0).random((4, 2)).tolist())
    ]
    table = Table.of(study, trials)
    run(Suggest(Snapshot(study, None, table, {}, 0), Scope({}, []), count=4))
    gc.freeze()  # or a collection would now and then walk all of torch's objects
