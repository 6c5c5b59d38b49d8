"""Bounds for the model to work in, where a context parameter leaves them out."""

import math
from copy import copy
from typing import Any

import numpy as np

from app.domain.parameters import MAX_MAGNITUDE, IntParameter, RangeParameter
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array

# So many of the values at each end may be slips of the pen.
STRAY_SHARE = 0.05


def closed(study: Study, table: Table) -> Study:
    """The study with every open range drawn around the values of its trials."""
    if not study.open_ranges:
        return study
    rows = table.rows[table.live]
    other, active = copy(study), study.conditions.active(rows)
    other.parameters, other.versions = dict(study.parameters), dict(study.versions)
    for index, (name, parameter) in enumerate(study.parameters.items()):
        if isinstance(parameter, RangeParameter) and name in study.open_ranges:
            low, high = _around(parameter, rows[active[:, index], index])
            fields: dict[str, Any] = dict(parameter) | {"low": low, "high": high}
            other.parameters[name] = type(parameter).model_construct(**fields)
            other.versions[name] = [other.parameters[name]]
    return other


def trimmed_range(codes: Array) -> Array:
    """The least and the greatest, without the strays."""
    strays = math.ceil(STRAY_SHARE * len(codes)) if len(codes) > 4 else 0
    return np.sort(codes)[[strays, -1 - strays]]


def _around(parameter: RangeParameter, codes: Array) -> tuple[float, float]:
    """On multiples of a power of two, so that they do not move with every result."""
    codes = codes.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    codes = np.log(codes[codes > 0]) if parameter.log else codes
    low, high = trimmed_range(codes).tolist() if len(codes) else (0, 0)
    span = max(high - low, 1e-9 * abs(high)) if high > low else abs(high) or 1
    unit = 2 ** np.ceil(np.log2(max(span, 1 / MAX_MAGNITUDE))) / 4
    ends = unit * np.array([np.ceil(low / unit) - 1, np.floor(high / unit) + 1])
    low, high = (np.exp(ends.clip(-700, 700)) if parameter.log else ends).tolist()
    if not isinstance(parameter, IntParameter):
        return low, high
    low, high = math.floor(low), math.floor(high) + 1
    return max(low, 1) if parameter.log else low, high
