"""Whether a point keeps to today's bounds and known constraints.

A point that is handed out keeps to them exactly. One that was run may miss them by what an
instrument misses its set point by.
"""

from collections.abc import Sequence

import numpy as np

from app.domain.errors import Invalid, invalid, shown
from app.domain.expressions.evaluate import Leeway, holds
from app.domain.parameters import FloatParameter, Parameter
from app.domain.study import Constraint, Study, disallowed, known
from app.domain.table import Table
from app.domain.values import Array, Mask, Point

# Shares of a float's range.
EQUALITY_SLACK = 1e-9
MEASUREMENT_SLACK = 0.01  # pumps and balances miss by about so much
SET_POINT_SLACK = 0.03  # more, where the set point is known to have been valid
ZERO_SLACK = 0.001  # what a reading of nothing may show
# A share of the value, and of the limit that it misses. The excess lets 5 % itself pass.
RELATIVE_SLACK = 0.05 + 1e-12


def keeps(study: Study, constraint: Constraint, rows: Array) -> Mask:
    """Exactly: in floats, as the engine's points do, or as the decimals that a person wrote."""
    continuous = {
        name: EQUALITY_SLACK * parameter.span
        for name in constraint.condition.names
        if isinstance(parameter := study.parameters[name], FloatParameter) and not parameter.step
    }
    met = np.zeros(len(rows), dtype=bool)
    met |= holds(constraint.condition, study.columns(rows), Leeway(continuous=continuous))
    if continuous and not met.all():
        met[~met] = holds(constraint.condition, study.columns(rows[~met]))
    return met


def objections(
    study: Study, points: Sequence[Point], constraints: Sequence[Constraint]
) -> dict[int, Invalid]:
    """The first reason against each point that may not be handed out, by its index."""
    found: dict[int, Invalid] = {}
    for index, point in enumerate(points if study.conditions else ()):
        for name in study.conditions.lacking(point):
            found[index] = invalid(f"{shown(name)} is active, but has no value", name)
        for name in sorted(n for n in study.conditions.inactive(point) if point.get(n) is not None):
            found[index] = invalid(f"{shown(name)} is inactive, but has a value", name)
    rows = study.rows(points)
    for (name, parameter), codes in zip(study.parameters.items(), rows.T, strict=True):
        for index in np.flatnonzero(~(parameter.context | parameter.allows(codes))).tolist():
            if index not in found:
                found[index] = invalid(disallowed(parameter, points[index][name]), name)
    for constraint in (each for each in constraints if not each.measured):
        for index in np.flatnonzero(~keeps(study, constraint, rows)).tolist():
            # Where a queued point leaves its context open, the call that takes it decides.
            if index not in found and constraint.condition.names <= points[index].keys():
                found[index] = invalid(f"the point breaks {shown(constraint.text, 300)}")
    return found


def admissible(study: Study, table: Table, constraints: Sequence[Constraint]) -> Mask:
    """Trials whose point could be run again, and is no cheaper stand-in."""
    result = _nearly_valid(study, table.rows, constraints, MEASUREMENT_SLACK)
    if (moved := ~result & table.issued & (table.rows != table.suggested).any(axis=1)).any():
        run, meant = table.rows[moved], table.suggested[moved]
        run = np.where((meant == 0) & (np.abs(run) <= _zero_slack(study)), 0, run)
        result[moved] = _nearly_valid(study, meant, constraints, EQUALITY_SLACK) & _nearly_valid(
            study, run, constraints, SET_POINT_SLACK
        )
    return result & study.is_at_target(table.rows)


def _nearly_valid(
    study: Study, rows: Array, constraints: Sequence[Constraint], share: float
) -> Mask:
    valid, rows = np.ones(len(rows), dtype=bool), study.conditions.canonical(rows)
    columns = zip(study.parameters.values(), rows.T, _zero_slack(study), strict=True)
    for parameter, codes, at_zero in columns:
        if parameter.limits and not parameter.context:
            nearest = codes.clip(*parameter.limits)
            margin = np.where(nearest == 0, at_zero, _miss(parameter, nearest, share))
            valid &= np.abs(codes - nearest) <= margin
            valid &= ~_at_removed_level(study, parameter, codes)
    for constraint in (each for each in constraints if not each.measured):
        # Interval arithmetic is slow, so only the rows that need slack get it.
        if (missed := valid & ~keeps(study, constraint, rows)).any():
            values = study.columns(rows[missed])
            radii = {
                name: _miss(study.parameters[name], values[name], share)
                for name in constraint.condition.names
            }
            leeway = Leeway(radii, share_of_limit=RELATIVE_SLACK)
            valid[missed] = holds(known([constraint]), values, leeway)
    return valid


def _miss(parameter: Parameter, values: Array, share: float) -> Array:
    """How far an instrument may be off at these values. Counts and listed values are exact."""
    if not isinstance(parameter, FloatParameter):
        return np.zeros(len(values))
    absolute, relative = share * parameter.span, RELATIVE_SLACK
    if parameter.log and parameter.low and parameter.high:  # 1 % of the linear range may be decades
        relative = min(relative, np.expm1(share * np.log(parameter.high / parameter.low)))
    if parameter.step:  # a whole step away is another setting
        absolute = min(absolute, parameter.step / 2)
    return np.minimum(absolute, relative * np.abs(values))


def _zero_slack(study: Study) -> Array:
    """Shape (parameters,)."""
    return ZERO_SLACK * np.array(
        [p.span if isinstance(p, FloatParameter) else 0 for p in study.parameters.values()]
    )


def _at_removed_level(study: Study, parameter: Parameter, codes: Array) -> Mask:
    """A run between the levels of an ordinal counts as a run at the nearest that it has had."""
    if (levels := study.past_levels.get(parameter.name)) is None:
        return np.zeros(len(codes), dtype=bool)
    nearest = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, codes)]
    return ~parameter.allows(nearest)
