"""The problem that every search solves."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pymoo.core.problem import Problem

from app.domain.values import Array
from app.engine.region import Region

# Rows scored at once: enough to hide Python's overhead, few enough to stay in the CPU's cache.
CHUNK = 1024
PENALTY = 1e3


class ContextualProblem(Problem):  # type: ignore[misc]
    """An acquisition over the free parameters, under the context and the known constraints.

    The acquisition maps rows to objective columns and then constraint columns, all minimised.
    Variables are the positions of the free parameters.
    """

    def __init__(
        self,
        acquisition: Callable[[Array], Array],
        region: Region,
        objectives: int = 1,
        constraints: int = 0,
    ) -> None:
        free = int(region.free.sum())
        super().__init__(n_var=free, n_obj=objectives, n_ieq_constr=constraints + 1, xl=0.0, xu=1.0)
        self.acquisition, self.region = acquisition, region

    def rows(self, variables: Array) -> Array:
        positions = np.zeros((len(variables), len(self.region.free)))
        positions[:, self.region.free] = variables
        return self.region.pinned(self.region.space.rows(positions))

    def variables(self, rows: Array) -> Array:
        return self.region.space.positions(rows)[:, self.region.free]

    def columns(self, rows: Array) -> Array:
        starts = range(0, len(rows), CHUNK)
        columns = np.vstack([self.acquisition(rows[start : start + CHUNK]) for start in starts])
        if np.isnan(columns).any():
            raise FloatingPointError("the acquisition is not a number")
        return columns

    def score(self, rows: Array) -> Array:
        """One number for each row: the first objective, with a steep penalty on constraints."""
        columns = self.columns(rows)
        return columns[:, 0] + PENALTY * columns[:, self.n_obj :].clip(0).sum(axis=1)

    def _evaluate(self, x: Array, out: dict[str, Array], *_: Any, **__: Any) -> None:
        rows = self.rows(x)
        columns = self.columns(rows)
        out["F"] = columns[:, : self.n_obj]
        out["G"] = np.column_stack([columns[:, self.n_obj :], ~self.region.repair.holds(rows)])
