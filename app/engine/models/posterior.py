"""A model's posterior at some rows, as the search sees it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr

from app.domain.expressions.tree import Condition, Term
from app.domain.values import Array
from app.engine.models.formulas import moments, standard_normals
from app.engine.models.goals import Goal
from app.engine.models.input_noise import expected_latents
from app.engine.models.marginals import Normal
from app.engine.models.model import Model
from app.engine.models.surrogate import CERTAIN

HOPELESS = 1e3  # the score, or minus the log probability, of what is undefined or ruled out


class Posterior:
    def __init__(self, model: Model, rows: Array, spread: float = 1.0) -> None:
        """`spread` is a factor on the scores' standard deviations."""
        self.model, self.rows, self._spread = model, rows, spread
        self.features = model.encoding.features(rows)

    @cached_property
    def columns(self) -> dict[str, Array]:
        return self.model.study.columns(self.rows)

    @cached_property
    def latent(self) -> dict[str, Normal]:
        outcomes = self.model.outcomes.items()
        return {name: Normal(*each.surrogate.predict(self.features)) for name, each in outcomes}

    @cached_property
    def scores(self) -> list[Normal]:
        """One for each goal."""
        goals = self.model.goals
        latents = list(map(self._latent, goals))
        means = [each.mean for each in latents]
        if goals and self.model.study.has_input_noise:
            # The doubt stays that of the point itself, which is what a run there would remove.
            means = list(expected_latents(self.model, self.rows))
        return [
            goal.score(
                np.where(np.isnan(mean), goal.sign * HOPELESS, mean), self._spread * each.std
            )
            for goal, mean, each in zip(goals, means, latents, strict=True)
        ]

    @cached_property
    def expected(self) -> Array:
        """Scores, shape (rows, goals)."""
        expected = [score.expected for score in self.scores]
        return np.reshape(expected, (len(expected), len(self.rows))).T

    @cached_property
    def expected_alone(self) -> Array:
        """The same, for a caller that needs no deviations, which take most of the time."""
        goals, outcomes = self.model.goals, self.model.outcomes
        if self.model.study.has_input_noise or not (goals and all(g.is_linear for g in goals)):
            return self.expected
        means = [
            g.sign * outcomes[g.source].surrogate.mean(self.features) for g in goals if g.source
        ]
        return np.column_stack(means)

    @cached_property
    def stds(self) -> Array:
        return np.column_stack([score.std for score in self.scores])

    def log_success(self) -> Array:
        """The log probability that a trial does not fail: Φ(-f) averaged over f."""
        if self.model.failure is None:
            return np.zeros(len(self.rows))
        mean, std = self.model.failure.predict(self.features)
        return log_ndtr(-mean / np.sqrt(1 + std**2))

    def knows(self, expression: Term | Condition) -> bool:
        return all(name in self.columns or name in self.model.outcomes for name in expression.names)

    def sampled(self, term: Term) -> Array:
        """Shape (samples, rows)."""
        formula = self.model.formula(term)
        return formula(self.columns, self.samples if formula.measured else {})

    @cached_property
    def samples(self) -> dict[str, Array]:
        return outcome_samples(self.model, self.latent)

    def _latent(self, goal: Goal) -> Normal:
        if goal.source:
            return self.latent[goal.source]
        mean, std = moments(goal.latent(self.sampled(goal.formula.term)))
        return Normal(mean, np.fmax(std, CERTAIN))


def outcome_samples(model: Model, latent: Mapping[str, Normal]) -> dict[str, Array]:
    """Of each measured outcome, in its own units and within its limits: shape (samples, rows).

    An outcome gets the same normals whichever others are modelled.
    """
    measured = model.study.measured
    normals = dict(zip(measured, standard_normals(len(measured)), strict=True))
    return {
        name: model.outcomes[name].values(each.mean + each.std * normals[name][:, None])
        for name, each in latent.items()
    }
