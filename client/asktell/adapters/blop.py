"""An optimiser for the plans of Blop, the Bluesky package. `blop_ax` has the whole agent."""

from collections.abc import Mapping, Sequence
from typing import Any

from asktell.adapters.rows import ID, Row, Rows
from asktell.answers import Point
from asktell.loop import Context
from asktell.study import Study


class Optimizer:
    """Goes into an `OptimizationProblem`. The study's parameters are named as the actuators are.

    `context` is a dict, or a function that measures it before each suggestion.
    """

    def __init__(
        self, study: Study, *, context: Context | None = None, until_converged: bool = False
    ) -> None:
        self.study, self.until_converged = study, until_converged
        self.fixed_parameters: Mapping[str, Any] | None = None
        self._context, self.rows = context, Rows(study, self._scope)

    def suggest(self, num_points: int | None = None) -> list[dict[str, Any]]:
        """As in Ax, a parameter that is inactive is left out."""
        return [
            {ID: trial.id} | {n: v for n, v in trial.parameters.items() if v is not None}
            for trial in self.rows.ask(1 if num_points is None else num_points)
        ]

    def ingest(self, points: Sequence[Row]) -> None:
        self.rows.tell(map(self._row, points))

    def register_suggestions(self, suggestions: Sequence[Row]) -> list[dict[str, Any]]:
        """The user's own points, as pending trials."""
        points = [{n: v for n, v in point.items() if n != ID} for point in suggestions]
        trials = self.study.observe_all({"parameters": self._whole(point)} for point in points)
        return [{ID: trial.id} | point for trial, point in zip(trials, points, strict=True)]

    def register_failures(self, suggestions: Sequence[Row]) -> None:
        """Blop calls this after any exception, such as a lost beam, so no point is blamed."""
        self.rows.abandon(point[ID] for point in suggestions)

    def get_best_points(self) -> list[tuple[int, Point, dict[str, float]]]:
        return [(trial.id, trial.parameters, trial.outcomes) for trial in self.study.best()]

    def should_stop(self) -> tuple[bool, str | None]:
        advice = self.rows.stop if self.until_converged else None
        return (True, advice.detail) if advice else (False, None)

    def checkpoint(self) -> None:
        """Nothing is left to save: each result was on the service's disk when `ingest` returned."""

    def _scope(self) -> Point:
        context = self._context() if callable(self._context) else self._context or {}
        return {**context, **(self.fixed_parameters or {})}

    def _whole(self, point: Row) -> Point:
        """A point of the user's has only the actuators' positions."""
        lacking = [name for name in self.rows.unsettable if name not in point]
        known = self.rows.latest | self._scope() if lacking else {}
        return {**{name: known[name] for name in lacking if name in known}, **point}

    def _row(self, point: Row) -> Row:
        if point.get(ID) == "baseline":
            point = {**point, ID: None, "baseline": True}
        return self._whole(point) if point.get(ID) is None else point
