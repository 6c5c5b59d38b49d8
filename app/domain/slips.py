"""Settings that deserve a second look, as against those that normal use brings."""

from collections.abc import Iterator

import numpy as np

from app.domain.errors import shown
from app.domain.parameters import Parameter
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.validity import admissible, keeps
from app.domain.values import Array, Mask, Point

# Weather may leave a context's stated range, but hardly by this share of it.
CONTEXT_MARGIN = 0.25
ENOUGH_SEEN = 3


def breaches(study: Study, table: Table) -> Iterator[tuple[Parameter | Constraint, Mask]]:
    """The trials that break each parameter's range, and each known constraint.

    A suggestion that is yet to be run must keep to them exactly. What was run may lie between
    steps, and miss by what an instrument does.
    """
    unmoved = np.isclose(table.rows, table.suggested, rtol=0, atol=0, equal_nan=True).all(axis=1)
    unrun = table.having("pending") & table.issued & unmoved
    astray = ~admissible(study, table, [])
    rows = study.conditions.canonical(table.rows)
    for parameter, codes in zip(study.parameters.values(), rows.T, strict=True):
        if not parameter.context:
            low, high = parameter.limits or (-np.inf, np.inf)
            beyond = (codes < low) | (codes > high) | (parameter.name in study.past_levels)
            yield parameter, ~parameter.allows(codes) & (unrun | (astray & beyond))
    for constraint in (each for each in study.constraints if not each.measured):
        broken = ~keeps(study, constraint, table.rows)
        if (broken & ~unrun).any():
            broken &= unrun | ~admissible(study, table, [constraint])
        yield constraint, broken


@np.errstate(all="ignore")
def far_outside(parameter: Parameter, codes: Array) -> Mask:
    """Context values that are likelier to be mistyped than measured."""
    if not (parameter.context and parameter.limits and parameter.span):
        return np.zeros(len(codes), dtype=bool)
    scale = np.log if getattr(parameter, "log", False) else np.asarray
    (low, high), values = scale(parameter.limits), scale(codes)
    margin = CONTEXT_MARGIN * (high - low)
    return ~((low - margin <= values) & (values <= high + margin)) & ~np.isnan(codes)


def doubt(parameter: Parameter, setting: object) -> str:
    low, high = parameter.limits or (0, 0)
    return f"{shown(parameter.name)} is {shown(setting)}, far outside {low:g} to {high:g}; check it"


def context_warnings(study: Study, context: Point, earlier: Table) -> list[str]:
    found, columns = [], study.columns(earlier.rows[earlier.having("completed", "failed")])
    for name, parameter in study.parameters.items():
        if not parameter.context or (setting := context.get(name)) is None:
            continue
        code = parameter.code(setting)
        if far_outside(parameter, np.array([code])):
            found.append(doubt(parameter, setting))
        elif name in study.open_ranges and _is_unheard_of(code, columns[name]):
            found.append(f"{shown(name)} is {shown(setting)}, far from its values so far; check it")
    return found


def _is_unheard_of(code: float, seen: Array) -> bool:
    """With no range to go by: further out than drift explains, as after a lost decimal point."""
    if len(seen) < ENOUGH_SEEN:
        return False
    low, high = seen.min(), seen.max()
    return bool(max(low - code, code - high) > max(3 * (high - low), 0.8 * np.abs(seen).max()))
