"""The problem that every search solves."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pymoo.core.problem import Problem

from app.domain.values import Array
from app.engine.space.region import Region

# Rows scored at once: enough to hide Python's overhead, few enough to stay in the CPU's cache.
CHUNK = 1024
PENALTY = 1e3
# Gains that are worth no further step: of a score on the latent scale, and of a log worth.
FINE, COARSE = 1e-4, 3e-3

# From rows to objective columns and one constraint column, all minimised.
Columns = Callable[[Array], Array]


class ContextualProblem(Problem):  # type: ignore[misc]
    """An acquisition over the free parameters, under the context and the known constraints.

    Variables are the positions of the free parameters. `weights`, one for each objective, serve a
    search that needs a single score; `monotone` says that no row scores better than it did under
    the batch's previous problem.
    """

    def __init__(
        self,
        acquisition: Columns,
        region: Region,
        weights: Array,
        monotone: bool,
        tolerance: float = FINE,
    ) -> None:
        super().__init__(
            n_var=int(region.free.sum()), n_obj=len(weights), n_ieq_constr=2, xl=0.0, xu=1.0
        )
        self.acquisition, self.region, self.weights = acquisition, region, weights
        self.monotone, self.tolerance = monotone, tolerance
        self._frame: tuple[Array, Array] | None = None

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
        """One number for each row, with a steep penalty on the constraint."""
        columns = self.columns(rows)
        objectives, penalty = columns[:, :-1], PENALTY * columns[:, -1]
        if self.n_obj == 1:
            return objectives[:, 0] + penalty
        # Augmented Chebyshev scalarisation, on scales set by the first rows that were scored.
        if self._frame is None:
            ideal = objectives.min(axis=0)
            self._frame = ideal, np.median(objectives, axis=0) - ideal + 1e-9
        weighted = self.weights * (objectives - self._frame[0]) / self._frame[1]
        return weighted.max(axis=1) + 0.05 * weighted.sum(axis=1) + penalty

    def _evaluate(self, x: Array, out: dict[str, Array], *_: Any, **__: Any) -> None:
        rows = self.rows(x)
        columns = self.columns(rows)
        out["F"] = columns[:, :-1]
        out["G"] = np.column_stack([columns[:, -1], 1e9 * ~self.region.admits(rows)])
