"""Predictions along one parameter, or over two, with the others held at a point."""

import asyncio
import itertools
import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from app.domain.errors import invalid, within
from app.domain.open_ranges import closed
from app.domain.parameters import BoolParameter, IntParameter, ListParameter, Parameter
from app.domain.study import Study
from app.domain.trials import Prediction
from app.domain.validity import keeps
from app.domain.values import FIRST_FAULT, Array, Point, Setting, Value
from app.engine.jobs import Predict, Snapshot
from app.studies.advising import ask
from app.studies.idempotency import Reply
from app.studies.service import Service

MAX_SLICES = 20
SAMPLES = 33
# Of a list's values: so many in a slice along it, and so many in one over two parameters.
MOST_VALUES = (2000, 40)

Axes = Annotated[list[str], Field(min_length=1, max_length=2)]


class SliceRequest(Value):
    point: Point
    """Where the other parameters are held."""
    along: Annotated[list[Axes], Field(min_length=1, max_length=MAX_SLICES), FIRST_FAULT]
    """For each slice, the one or two parameters that vary."""


class Slice(Value):
    along: list[str]
    values: list[list[Setting]]
    """For each of those parameters, values across its range, with the point's own among them."""
    predictions: list[Prediction]
    """For each combination of the values. The last parameter varies fastest."""
    allowed: list[bool]
    """Whether that combination meets the constraints that need no measurement."""


class Slices(Value):
    slices: list[Slice]


class _Grid(NamedTuple):
    along: list[str]
    values: list[list[Setting]]
    rows: Array
    allowed: list[bool]


async def read(service: Service, name: str, request: SliceRequest) -> Reply:
    async with service.questions[name]:
        found = await slices(service, await service.snapshot(name), request)
    return await asyncio.to_thread(Reply.of, Slices(slices=found))


async def slices(service: Service, snapshot: Snapshot, request: SliceRequest) -> list[Slice]:
    study = closed(snapshot.study, snapshot.table)
    grids = await asyncio.to_thread(_grids, study, request)
    job = Predict(snapshot, np.vstack([grid.rows for grid in grids]))
    predictions = iter((await ask(service, snapshot.study.name, job)).predictions)
    return [
        Slice.model_construct(
            along=along,
            values=values,
            predictions=list(itertools.islice(predictions, len(rows))),
            allowed=allowed,
        )
        for along, values, rows, allowed in grids
    ]


def _grids(study: Study, request: SliceRequest) -> list[_Grid]:
    with within("point"):
        point = study.read_whole(request.point)
    grids = []
    for index, along in enumerate(request.along):
        with within("along", index):
            grids.append(_grid(study, point, along))
    return grids


def _grid(study: Study, point: Point, along: list[str]) -> _Grid:
    if len(set(along)) < len(along):
        raise invalid("the two parameters of a slice must differ")
    most = MOST_VALUES[len(along) - 1]
    values = [_values(study.parameter(name), point[name], most) for name in along]
    rows = np.repeat(study.rows([point]), math.prod(map(len, values)), axis=0)
    codes = [map(study.parameters[n].code, v) for n, v in zip(along, values, strict=True)]
    rows[:, [list(study.parameters).index(name) for name in along]] = [*itertools.product(*codes)]
    allowed = np.ones(len(rows), dtype=bool)
    for constraint in (each for each in study.constraints if not each.measured):
        allowed &= keeps(study, constraint, rows)
    return _Grid(along, values, rows, allowed.tolist())


def _values(parameter: Parameter, own: Setting | None, most: int) -> list[Setting]:
    values: list[Setting]
    if isinstance(parameter, BoolParameter):
        return [False, True]
    if isinstance(parameter, ListParameter):
        listed = sorted(parameter.values) if parameter.limits else parameter.values
        values = [*listed[:: math.ceil(len(listed) / most)]]
    else:
        ends = parameter.limits
        spaced = np.geomspace(*ends, SAMPLES) if parameter.log else np.linspace(*ends, SAMPLES)
        whole = isinstance(parameter, IntParameter)
        values = [round(code) if whole else code for code in spaced.tolist()]
    return sorted({*values, *([] if own is None else [own])}, key=parameter.code)
