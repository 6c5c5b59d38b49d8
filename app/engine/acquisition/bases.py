"""The acquisitions. Each maps an outlook to objective columns, all minimised."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from app.domain import algorithm as options
from app.domain.values import Array
from app.engine.acquisition.boxes import improving_boxes
from app.engine.acquisition.improvement import ExpectedImprovement
from app.engine.acquisition.whereabouts import remoteness
from app.engine.models.model import Model
from app.engine.models.posterior import Outlook

# The share of the uncertainty that expected improvement heeds. A context that keeps changing gives
# no second go at this one, so there every run counts.
DOUBT = 0.82
DRIFTING_DOUBT = 0.5
# The power of the uncertainty that stands for what a result teaches about other points.
CURIOSITY = 0.3


@dataclass(frozen=True)
class Standing:
    """What there is to improve on, as scores."""

    front: Array  # (points, goals)
    reference: Array
    """Beyond this, a point adds nothing to the front."""
    results: int
    best_row: Array
    """Of the incumbent, in this context."""
    limited: bool
    """Whether measured constraints apply."""

    @property
    def incumbent(self) -> Array:
        """With one goal, the score to beat, shape (1,)."""
        return self.front[0] if len(self.front) else self.reference


@dataclass(frozen=True)
class Acquisition:
    columns: Callable[[Outlook], Array]  # (rows, objectives)
    logarithmic: tuple[bool, ...]
    """For each column, whether it is minus the log of a worth, which a probability can multiply."""
    steady: bool = True
    """A batch's earlier members only make points worse, and never reshuffle them."""
    repels: bool = False
    """It is worthless at a believed point, so a batch spreads out unaided."""


def build(
    chosen: options.Acquisition, model: Model, standing: Standing, rng: np.random.Generator
) -> Acquisition:
    goals = len(model.goals)
    match chosen:
        case options.Mean():
            return _bound(0, goals)
        case options.Lcb(kappa=kappa):
            return _bound(kappa, goals)
        case options.GpUcb(beta=beta, schedule=schedule):
            growth = np.sqrt(2 * np.log(max(standing.results, 2))) if schedule == "log" else 1
            return _bound(beta * growth, goals)
        case options.Sigma():
            return Acquisition(
                lambda outlook: -outlook.stds, (False,) * goals, goals == 1, repels=True
            )
        case options.Thompson():
            drawn = model.drawn(rng)
            return Acquisition(
                lambda outlook: Outlook(drawn, outlook.rows).expected,
                (False,) * goals,
                steady=False,
            )
        case options.Ei(xi=xi):
            return _improvement(standing.incumbent - xi, model, standing)
        case options.Pi(xi=xi):
            level = standing.incumbent - xi
            return Acquisition(lambda outlook: -outlook.goals[0].log_below(level), (True,))
        case options.Ehvi():
            gain = ExpectedImprovement(*improving_boxes(standing.front, standing.reference, rng))
            return Acquisition(lambda outlook: -gain(outlook.goals)[:, None], (True,), repels=True)
        case options.Mace():
            return _mace(chosen, model, standing)


def _bound(weight: float, goals: int) -> Acquisition:
    return Acquisition(
        lambda outlook: outlook.expected - weight * outlook.stds, (False,) * goals, goals == 1
    )


def _improvement(level: Array, model: Model, standing: Standing) -> Acquisition:
    noise, drifting = _noise_variance(model), model.study.has_context
    doubt = DRIFTING_DOUBT if drifting else 1 if standing.limited else DOUBT
    cost = remoteness(model.space, standing.best_row, standing.results)

    def columns(outlook: Outlook) -> Array:
        (goal,) = outlook.goals
        heeded = goal.heeding(doubt)
        # Distance counts against a gamble, but not against an improvement that is certain.
        unsure = ndtr(1 - (level - goal.expected) / heeded.std)
        worth = heeded.log_improvement(level)[:, 0] - unsure * cost(outlook.features)
        # At a measured limit there is much to learn, however well the goal is known.
        if not (drifting or standing.limited):
            # Where the model is surer than one measurement, another teaches little. Without this
            # factor (Huang et al., 2006), a noisy search lingers around its incumbent.
            informative = 1 - np.sqrt(noise / (noise + goal.std**2))
            worth += np.log(informative * goal.std**CURIOSITY + 1e-12)
        return -worth[:, None]

    return Acquisition(columns, (True,), repels=True)


def _noise_variance(model: Model) -> float:
    """Of the one goal, in latent units. A formula's is not known, and counts as none."""
    return getattr(model.posteriors.get(model.goals[0].name), "noise_variance", 0.0)


def _mace(chosen: options.Mace, model: Model, standing: Standing) -> Acquisition:
    # An improvement is a difference of two results, so it has twice the variance of their noise.
    level = standing.incumbent - chosen.xi - np.sqrt(2 * _noise_variance(model))

    def columns(outlook: Outlook) -> Array:
        (goal,) = outlook.goals
        bound = outlook.expected - chosen.kappa * outlook.stds
        return np.hstack([bound, -goal.log_improvement(level), -goal.log_below(level)])

    return Acquisition(columns, (False, True, True), steady=False)
