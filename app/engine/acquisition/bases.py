"""The base of each acquisition: from a posterior to objective columns, all minimised."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.domain import algorithm as options
from app.domain.values import Array
from app.engine.acquisition.boxes import improving_boxes
from app.engine.acquisition.improvement import ExpectedImprovement
from app.engine.acquisition.situation import Situation
from app.engine.models.posterior import Posterior

# Expected improvement takes this share of the standard deviation. Tuned. A context that keeps
# changing gives no second go at this one, so there every run counts.
STD_SCALE = 0.82
STD_SCALE_UNDER_CONTEXT = 0.5
# An improvement counts from this many standard deviations of the noise. A smaller one could not be
# told from luck, and a search for it would repeat its best point for ever.
NOISE_MARGIN = 0.3


@dataclass(frozen=True)
class Base:
    columns: Callable[[Posterior], Array]  # (rows, objectives)
    logarithmic: tuple[bool, ...]
    """For each column, whether it is minus the log of a worth, which a weight can multiply."""
    monotone: bool = True
    """A batch's earlier members only make points worse, and never reshuffle them."""
    repels: bool = False
    """It is worthless at a believed point, so a batch spreads out unaided."""


FLAT = Base(lambda posterior: np.zeros((len(posterior.rows), 1)), (True,))


def base_of(chosen: options.Acquisition, situation: Situation) -> Base:
    goals = len(situation.model.goals)
    match chosen:
        case options.Mean():
            return _confidence_bound(0, goals)
        case options.Lcb(kappa=kappa):
            return _confidence_bound(kappa, goals)
        case options.GpUcb(beta=beta, schedule=schedule):  # Srinivas et al., 2010
            growth = np.sqrt(2 * np.log(max(situation.results, 2))) if schedule == "log" else 1
            return _confidence_bound(beta * growth, goals)
        case options.Sigma():
            return Base(lambda posterior: -posterior.stds, (False,) * goals, goals == 1, True)
        case options.Thompson():
            return _thompson(situation)
        case options.Ei(xi=xi):
            return _expected_improvement(xi, situation)
        case options.Pi(xi=xi):
            level = situation.incumbents.best - xi
            return Base(lambda posterior: -posterior.scores[0].log_below(level), (True,))
        case options.Ehvi():
            return _expected_hypervolume_improvement(situation)
        case options.Mace():
            return _mace(chosen, situation)


def _confidence_bound(kappa: float, goals: int) -> Base:
    """mean - κ std."""
    return Base(lambda p: p.expected - kappa * p.stds, (False,) * goals, monotone=goals == 1)


def _thompson(situation: Situation) -> Base:
    drawn = situation.model.drawn(situation.support(), situation.rng)
    goals = len(drawn.goals)

    def columns(posterior: Posterior) -> Array:
        draw, explore = Posterior(drawn, posterior.rows).expected, situation.explore
        return draw if explore == 1 else draw + (explore - 1) * (draw - posterior.expected_alone)

    return Base(columns, (False,) * goals, monotone=False)


def _expected_improvement(xi: float, situation: Situation) -> Base:
    """-log E[max(best - margin - score, 0)] (Jones et al., 1998; Ament et al., 2023)."""
    model = situation.model
    level = situation.incumbents.best - xi - NOISE_MARGIN * model.noise_stds
    scale = STD_SCALE_UNDER_CONTEXT if model.study.has_context else STD_SCALE
    return Base(lambda p: -p.scores[0].scaled(scale).log_improvement(level), (True,), repels=True)


def _expected_hypervolume_improvement(situation: Situation) -> Base:
    incumbents, margins = situation.incumbents, NOISE_MARGIN * situation.model.noise_stds
    boxes = improving_boxes(incumbents.front - margins, incumbents.reference, situation.rng)
    gain = ExpectedImprovement(*boxes)
    return Base(lambda posterior: -gain(posterior.scores)[:, None], (True,), repels=True)


def _mace(chosen: options.Mace, situation: Situation) -> Base:
    """The bound, -log EI and -log PI as three objectives (Lyu et al., 2018)."""
    # An improvement is a difference of two results, so it has twice the variance of their noise.
    level = situation.incumbents.best - chosen.xi - np.sqrt(2) * situation.model.noise_stds

    def columns(posterior: Posterior) -> Array:
        (score,) = posterior.scores
        bound = posterior.expected - chosen.kappa * posterior.stds
        return np.hstack([bound, -score.log_improvement(level), -score.log_below(level)])

    return Base(columns, (False, True, True), monotone=False)
