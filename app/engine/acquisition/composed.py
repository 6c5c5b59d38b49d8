"""An acquisition: a base, the weights that apply, and soft constraints on where it may look."""

from dataclasses import replace

import numpy as np

from app.domain import algorithm as options
from app.domain.values import Array
from app.engine.acquisition.bases import FLAT, base_of
from app.engine.acquisition.situation import Situation
from app.engine.acquisition.weights import WEIGHTS
from app.engine.models.feasibility import deviations
from app.engine.models.posterior import Posterior

EVEN = np.log(0.5)
# How far from points under way a base that does not avoid them is kept, in positions.
SPACING = 0.03


class Acquisition:
    def __init__(self, chosen: options.Acquisition, situation: Situation) -> None:
        nothing_feasible = situation.limits.parts and not len(situation.incumbents.front)
        sought = None if nothing_feasible or not situation.model.goals else chosen
        if sought is None:
            situation = replace(situation, feasibility=options.Probability())
        self.situation, self.base = situation, base_of(sought, situation) if sought else FLAT
        uses = [use for use in WEIGHTS.values() if use.when(situation, sought)]
        self._chances = [use.weight(situation) for use in uses if use.is_chance]
        self._preferences = [use.weight(situation) for use in uses if not use.is_chance]
        self._logarithmic = np.array(self.base.logarithmic)
        avoided = situation.pending[: 0 if self.base.repels else None]
        self._avoided = situation.model.encoding.features(avoided)

    @property
    def objectives(self) -> int:
        return len(self._logarithmic)

    def __call__(self, rows: Array) -> Array:
        """The objective columns, then by how much the soft constraints are broken."""
        posterior = Posterior(self.situation.model, rows, self.situation.explore or 1)
        zeros = np.zeros(len(rows))
        chance = sum((weight(posterior) for weight in self._chances), zeros)
        weight = sum((weight(posterior) for weight in self._preferences), chance)
        objectives, violation = self.base.columns(posterior), self._violation(posterior)
        unlikely = np.maximum(EVEN - chance, 0)
        if self._logarithmic.any():
            objectives = objectives + np.where(
                self._logarithmic, -weight[:, None], unlikely[:, None]
            )
        else:
            violation += unlikely
        return np.column_stack([objectives, violation])

    def _violation(self, posterior: Posterior) -> Array:
        situation, violation = self.situation, np.zeros(len(posterior.rows))
        if isinstance(situation.feasibility, options.Optimistic):
            violation += np.maximum(
                deviations(posterior, situation.limits) - situation.feasibility.k, 0
            )
        if len(self._avoided):
            gaps = situation.model.encoding.distances(posterior.features, self._avoided)
            violation += np.maximum(1 - gaps.min(axis=1) / SPACING, 0)
        return violation
