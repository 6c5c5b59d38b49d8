"""What experiments cost, and what is left of `stop.max_cost`."""

from collections.abc import Sequence

import numpy as np

from app.domain.expressions.evaluate import value
from app.domain.expressions.tree import Compare, Number
from app.domain.study import Constraint, Study
from app.domain.table import Table
from app.domain.values import Array

# Ten costs of 0.1 fit a budget of 1, though their binary sum may pass it.
ROUNDING = 1e-12


def costs(study: Study, rows: Array) -> Array:
    """Where a context beyond its bounds makes one negative or undefined, it counts as nothing."""
    assert study.cost
    return np.fmax(np.broadcast_to(value(study.cost, study.columns(rows)), len(rows)), 0)


def spent(study: Study, table: Table) -> float:
    """On the trials that the service issued, as they were run."""
    return float(costs(study, table.rows[table.issued & table.live]).sum())


def left(study: Study, table: Table, more: Sequence[Array] = ()) -> float:
    """Of the budget, after the table's trials and further rows."""
    if (budget := study.definition.stop.max_cost) is None:
        return np.inf
    planned = costs(study, np.reshape(more, (-1, len(study.parameters)))).sum()
    return float(budget * (1 + ROUNDING) - spent(study, table) - planned)


def at_most(study: Study, amount: float) -> Constraint:
    assert study.cost
    return Constraint(f"cost <= {amount:g}", Compare("<=", study.cost, Number(amount)), False, None)
