"""What a model says about some rows: of each goal, of the measured constraints, and to the user."""

from functools import cache, cached_property, reduce

import numpy as np
from scipy.special import log_ndtr, ndtri
from scipy.stats import qmc

from app.domain.definition import Outcome
from app.domain.expressions.evaluate import bounds, holds, value
from app.domain.expressions.tree import AllOf, AnyOf, Column, Compare, Condition, Term
from app.domain.trials import Estimate, Prediction
from app.domain.values import Array
from app.engine.models.marginals import Distance, Normal, log_between
from app.engine.models.model import Model
from app.engine.models.surrogate import CERTAIN
from app.engine.models.warp import LARGEST

SAMPLES = 64
# The hyperparameters are taken as known, and come from results that crowd around the best point.
# So the model is too sure elsewhere, and users are told a wider uncertainty.
CAUTION = 1.3
HOPELESS = 1e3  # the score, or minus the log probability, of what is undefined or ruled out


class Outlook:
    def __init__(self, model: Model, rows: Array) -> None:
        self.model, self.rows = model, rows
        self.features = model.space.features(rows)
        self.columns = model.space.columns(rows)

    @cached_property
    def latent(self) -> dict[str, Normal]:
        return {
            name: Normal(*p.predict(self.features)) for name, p in self.model.posteriors.items()
        }

    @cached_property
    def goals(self) -> list[Normal]:
        return [self._score(goal) for goal in self.model.goals]

    @cached_property
    def expected(self) -> Array:
        """Scores, shape (rows, goals)."""
        return np.reshape([goal.expected for goal in self.goals], (-1, len(self.rows))).T

    @cached_property
    def stds(self) -> Array:
        return np.column_stack([goal.std for goal in self.goals])

    def log_success(self) -> Array:
        """The log probability that a trial does not fail."""
        if self.model.failure is None:
            return np.zeros(len(self.rows))
        mean, std = self.model.failure.predict(self.features)
        return log_ndtr((self.model.failure.warp(np.zeros(1)) - mean) / std)

    def log_probability(self, condition: Condition) -> Array:
        """That a measured condition holds, taking its comparisons as independent."""
        match condition:
            case AllOf(parts):
                return sum(map(self.log_probability, parts), np.zeros(len(self.rows)))
            case AnyOf(parts):
                each = [self.log_probability(part) for part in parts]
                none = sum(np.log1p(-np.exp(np.minimum(part, -1e-15))) for part in each)
                rare = reduce(np.logaddexp, each)
                return np.where(rare < -20, rare, np.log(-np.expm1(np.minimum(none, -1e-300))))
            case Compare():
                return log_between(*self.window(condition))

    def deviations_from(self, condition: Condition) -> Array:
        """By how many standard deviations the predictions miss a condition, if positive."""
        match condition:
            case AllOf(parts):
                return reduce(
                    np.maximum, map(self.deviations_from, parts), np.full(len(self.rows), -HOPELESS)
                )
            case AnyOf(parts):
                return reduce(np.minimum, map(self.deviations_from, parts))
            case Compare():
                low, high = self.window(condition)
                return np.maximum(low, -high)

    def window(self, comparison: Compare) -> tuple[Array, Array]:
        """The values of a standard normal variable at which the comparison holds."""
        study, everywhere = self.model.study, np.full(len(self.rows), HOPELESS)
        if not study.is_measured(comparison):
            edge = np.where(holds(comparison, self.columns), everywhere, -np.sqrt(2 * HOPELESS))
            return -everywhere, edge
        if comparison.relation == "!=" or not self._knows(comparison):
            return -everywhere, everywhere

        for side, limit, sign in (
            (comparison.left, comparison.right, 1),
            (comparison.right, comparison.left, -1),
        ):
            if (
                isinstance(side, Column)
                and side.name in self.latent
                and not study.is_measured(limit)
            ):
                # A bare outcome is exactly normal on its latent scale, so move the limit there.
                belief, warp = self.latent[side.name], self.model.posteriors[side.name].warp
                centre, slack = (
                    value(limit, self.columns),
                    study.tolerances.get(side.name, 0) * sign,
                )
                low, high = (
                    sign * (warp(centre + s) - belief.mean) / belief.std for s in (-slack, slack)
                )
                break
        else:
            mean, std = moments(self._sampled(comparison.gap))
            middle = {name: samples.mean(axis=0) for name, samples in self._samples.items()}
            least, most = bounds(comparison.gap, self.columns | middle, study.tolerances)
            std = np.maximum(std, 1e-9 * np.abs(mean) + 1e-300)
            low, high = ((slack - mean) / std for slack in ((least - most) / 2, (most - least) / 2))
        high = np.nan_to_num(high, nan=-np.sqrt(2 * HOPELESS)).clip(-1e6, 1e6)
        floor = np.minimum(high, 0) - HOPELESS
        return (np.fmax(low, floor) if comparison.relation == "==" else floor), high

    def predictions(self) -> list[Prediction]:
        """Every outcome that can be predicted, in the user's units."""
        predictions: list[Prediction] = [{} for _ in self.rows]
        wide = self._draws(CAUTION)
        for name, term in self.model.study.terms.items():
            if self._knows(term):
                means, stds = moments(self._sampled(term))[0], moments(self._sampled(term, wide))[1]
                for prediction, mean, std in zip(
                    predictions, means.tolist(), stds.tolist(), strict=True
                ):
                    if np.isfinite(mean):
                        prediction[name] = Estimate(mean=mean, std=std)
        return predictions

    def _score(self, goal: Outcome) -> Normal:
        scale = self.model.scales[goal.name]
        belief = self.latent.get(goal.name)
        if belief is None:
            mean, std = moments(scale(self._sampled(self.model.study.terms[goal.name])))
            worst = -HOPELESS if goal.goal == "maximize" else HOPELESS
            belief = Normal(np.nan_to_num(mean, nan=worst), np.fmax(std, CERTAIN))
        if goal.target is not None:
            return Distance(belief.mean - scale(np.array([goal.target])), belief.std)
        return Normal(-belief.mean, belief.std) if goal.goal == "maximize" else belief

    def _knows(self, expression: Term | Condition) -> bool:
        return all(name in self.columns or name in self.latent for name in expression.names)

    def _sampled(self, term: Term, samples: dict[str, Array] | None = None) -> Array:
        """Shape (samples, rows), with a single sample if nothing measured takes part."""
        if self.model.study.is_measured(term):
            return value(term, self.columns | (samples or self._samples))
        return np.broadcast_to(value(term, self.columns), (1, len(self.rows)))

    @cached_property
    def _samples(self) -> dict[str, Array]:
        return self._draws(1)

    def _draws(self, widening: float) -> dict[str, Array]:
        """Draws of each measured outcome in its own units, shape (samples, rows)."""
        normals = standard_normals(len(self.latent))
        return {
            name: self.model.posteriors[name].warp.inverse(
                belief.mean + widening * belief.std * draws[:, None]
            )
            for (name, belief), draws in zip(self.latent.items(), normals, strict=True)
        }


@cache
def standard_normals(count: int) -> Array:
    """Fixed quantiles with exactly zero mean and unit variance, paired by a Sobol sequence."""
    quantiles = ndtri((np.arange(SAMPLES) + 0.5) / SAMPLES)
    ranks = qmc.Sobol(max(count, 1), seed=0).random(SAMPLES).argsort(axis=0).argsort(axis=0)
    return quantiles[ranks.T[:count]] / quantiles.std()


def moments(samples: Array) -> tuple[Array, Array]:
    """The mean and standard deviation of the defined samples in each column, without overflow."""
    defined = ~np.isnan(samples)
    samples, count = np.where(defined, samples, 0), defined.sum(axis=0)
    unit = np.maximum(np.abs(samples).max(axis=0), 1e-300)
    mean = (samples / unit).sum(axis=0) / count
    variance = ((samples / unit - mean) ** 2 * defined).sum(axis=0) / count
    return mean * unit, np.minimum(np.sqrt(variance) * unit, LARGEST)
