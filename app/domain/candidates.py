"""A study's list of candidates, as one array."""

from collections.abc import Sequence

import numpy as np

from app.domain.errors import Invalid, invalid, shown, within
from app.domain.parameters import RangeParameter
from app.domain.study import Study, disallowed
from app.domain.values import Array, Point


def read_candidates(study: Study, points: Sequence[Point] | None) -> Array | None:
    """Distinct rows in the order given, shape (candidates, parameters). Context is NaN."""
    if points is None:
        return None
    settable = {name for name, parameter in study.parameters.items() if not parameter.context}
    for index, point in enumerate(points):
        if point.keys() != settable:
            with within("candidates", index):
                name = next(
                    n for n in study.read_point(point, sorted(settable)) if n not in settable
                )
                raise invalid(f"{shown(name)} is context: each suggest gives it", name)

    rows = np.zeros((len(points), len(study.parameters)))
    for column, (name, parameter) in enumerate(study.parameters.items()):
        if parameter.context:
            continue
        codes = []
        try:
            for point in points:
                codes.append(parameter.code(parameter.read(point[name])))
        except Invalid as error:
            raise invalid(error.detail, "candidates", len(codes), name) from None
        rows[:, column] = codes
        for index in np.flatnonzero(~parameter.allows(rows[:, column]))[:1].tolist():
            raise invalid(disallowed(parameter, points[index][name]), "candidates", index, name)
        if isinstance(parameter, RangeParameter) and parameter.grid:
            rows[:, column] = parameter.grid.nearest(rows[:, column])
    rows = rows[np.sort(np.unique(rows + 0.0, axis=0, return_index=True)[1])]
    rows[:, [parameter.context for parameter in study.parameters.values()]] = np.nan
    return rows
