"""A study's list of candidates, as one array."""

from collections.abc import Sequence

import numpy as np

from app.domain.errors import Invalid, invalid, shown, within
from app.domain.parameters import ListParameter, Parameter, RangeParameter
from app.domain.study import Study, disallowed
from app.domain.values import Array, Point


def read_candidates(study: Study, points: Sequence[Point] | None) -> Array | None:
    """Distinct rows in the order given, shape (candidates, parameters).

    Context and fidelity are NaN. The points are as the study's first definition had them, and must
    all be valid under that. Those that a later definition rules out are passed over.
    """
    if points is None:
        return None
    strict = not study.carries
    if strict:
        _check_names(study, points)
    for carry in filter(None, study.carries):
        points = [carry.point(point) for point in points]

    rows, valid = np.zeros((len(points), len(study.parameters))), np.ones(len(points), dtype=bool)
    for column, (name, parameter) in enumerate(study.parameters.items()):
        if _is_open(parameter):
            continue
        if name not in points[0]:
            detail = f'the candidates have no {shown(name)}, so it needs a "previous_value"'
            raise invalid(detail, "parameters", column, "previous_value")
        codes = np.array([_code(parameter, point) for point in points])
        valid &= ~np.isnan(codes) & parameter.allows(np.nan_to_num(codes))
        if strict and not valid.all():
            index = int(valid.argmin())
            with within("candidates", index, name):
                raise invalid(disallowed(parameter, parameter.read(points[index][name])))
        stepped = isinstance(parameter, RangeParameter) and parameter.grid
        rows[:, column] = stepped.nearest(np.nan_to_num(codes)) if stepped else codes
    if not valid.any():
        raise invalid("these parameters would leave none of the candidates", "parameters")
    rows = rows[valid] + 0.0  # so that -0.0 equals 0.0
    rows = rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]
    rows[:, list(map(_is_open, study.parameters.values()))] = np.nan
    return rows


def _check_names(study: Study, points: Sequence[Point]) -> None:
    settable = {name for name, parameter in study.parameters.items() if not _is_open(parameter)}
    for index, point in enumerate(points):
        if point.keys() != settable:
            with within("candidates", index):
                name = min(study.read_point(point, sorted(settable)).keys() - settable)
                if name in study.target:
                    raise invalid(f"{shown(name)} is the fidelity: the optimiser picks it", name)
                raise invalid(f"{shown(name)} is context: each suggest gives it", name)


def _is_open(parameter: Parameter) -> bool:
    return parameter.context or parameter.fidelity is not None


def _code(parameter: Parameter, point: Point) -> float:
    if isinstance(parameter, ListParameter) and not parameter.lists(point[parameter.name]):
        return np.nan  # without the search for a near miss that a refusal makes
    try:
        return parameter.code(parameter.read(point[parameter.name]))
    except Invalid:
        return np.nan
