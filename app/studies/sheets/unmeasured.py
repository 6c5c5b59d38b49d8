"""Keep a table of all possible conditions from becoming pending trials unasked."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from app.domain.errors import invalid
from app.domain.expressions.evaluate import holds
from app.domain.parameters import BoolParameter, ListParameter, Parameter, RangeParameter
from app.domain.study import Study, known
from app.domain.trials import Trial
from app.domain.values import Array

PLATE = 384
LARGEST_GRID = 2_000_000  # a plate's worth of rows is taken not to use up a larger one
_PIECE = 2**14


def check(study: Study, candidates: Array | None, blank: list[Trial], rest: list[Trial]) -> None:
    """`blank` are the new trials that have no result, and `rest` all others."""
    if len(blank) > PLATE:
        cause = f"which is more than a plate of {PLATE}"
    elif blank and _take_the_last_points(study, candidates, blank, rest):
        cause = "and as pending trials they would leave nothing to suggest"
    else:
        return
    raise invalid(
        f"{len(blank):,} of the rows have no result, {cause}. Give unmeasured=skip to leave them "
        "out, or unmeasured=pending if they are being run",
        "query",
        "unmeasured",
    )


def _take_the_last_points(
    study: Study, candidates: Array | None, blank: list[Trial], rest: list[Trial]
) -> bool:
    parameters = list(study.parameters.values())
    context = np.array([bool(p.context or p.fidelity) for p in parameters])
    sizes = [_size(parameter) for parameter in parameters]
    if candidates is None and not 0 < math.prod(sizes) <= LARGEST_GRID:
        return False

    def points(trials: list[Trial]) -> Array:
        rows = study.rows([trial.parameters for trial in trials])
        for codes, parameter in zip(rows.T, parameters, strict=True):
            if isinstance(parameter, RangeParameter) and parameter.grid:
                codes[:] = np.where(parameter.allows(codes), parameter.grid.nearest(codes), codes)
        return study.conditions.canonical(rows)

    live = [trial for trial in rest if trial.status in ("pending", "completed", "failed")]
    pending, held = points(blank), set(map(tuple, points(live).tolist()))
    planned, takes_any = set(map(tuple, pending.tolist())), False
    for rows in _grid(parameters, sizes) if candidates is None else [candidates]:
        rows = np.where(context, pending[-1], rows)  # in the context of the last row
        rows = study.conditions.canonical(rows)
        valid = np.broadcast_to(holds(known(study.constraints), study.columns(rows)), len(rows))
        for row in rows[valid]:
            if (point := tuple(row.tolist())) not in held:
                if point not in planned:
                    return False
                takes_any = True
    return takes_any


def _size(parameter: Parameter) -> int:
    """How many values can be suggested, or 0 if there is no end to them."""
    if parameter.context:
        return 1
    if isinstance(parameter, RangeParameter):
        return parameter.grid.size if parameter.grid else 0
    return 2 if isinstance(parameter, BoolParameter) else len(parameter.values)


def _grid(parameters: Sequence[Parameter], sizes: list[int]) -> Iterator[Array]:
    for start in range(0, total := math.prod(sizes), _PIECE):
        numbers, columns = np.arange(start, min(start + _PIECE, total)), []
        for parameter, size in zip(parameters, sizes, strict=True):
            numbers, levels = np.divmod(numbers, size)
            codes = levels.astype(float)
            if isinstance(parameter, ListParameter):
                codes = np.array(list(parameter.codes.values()))[levels]
            elif isinstance(parameter, RangeParameter) and parameter.grid:
                codes = parameter.grid.value(codes)
            columns.append(codes)
        yield np.array(columns, float).T
