"""Recognise a number after a spreadsheet has saved it with fewer digits."""

from collections.abc import Iterable

import numpy as np

from app.domain.values import Array

# A spreadsheet keeps 15 digits, and cuts off the rest.
KEPT = 2e-14


def representatives(numbers: Iterable[float]) -> dict[float, float]:
    """For each number that is another one of them but for such rounding, one to stand for both."""
    values = np.unique(np.fromiter(numbers, float))
    if len(values) < 2:
        return {}
    with np.errstate(all="ignore"):
        gaps = np.diff(values)
        starts = np.append(True, (gaps > KEPT * np.abs(values[1:])) | (gaps >= 1))
        leaders = values[starts][np.cumsum(starts) - 1]
        short = _as_in_csv(values)
        margin = np.minimum(KEPT * np.abs(short), 0.5)
        places = np.searchsorted(values, short - margin).clip(max=len(values) - 1)
        leaders = np.where(np.abs(values[places] - short) <= margin, leaders[places], leaders)
    moved = leaders != values
    return dict(zip(values[moved].tolist(), leaders[moved].tolist(), strict=True))


def _as_in_csv(values: Array) -> Array:
    """Excel writes what fits in 11 characters: 822.1854333, 0.001984691 or 1.23457E-05."""
    power = np.floor(np.log10(np.abs(values)))
    unit = 10.0 ** np.where(power < -4, power - 5, np.maximum(power, 0) - 9)
    return np.where(power < 9, np.round(values / unit) * unit, values)
