"""How each goal's score follows from the outcomes that are modelled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.domain.definition import Outcome
from app.domain.expressions.evaluate import value
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array
from app.engine.models.data import Data
from app.engine.models.formulas import Formula
from app.engine.models.marginals import FoldedNormal, Normal
from app.engine.models.outcome import OutcomeModel
from app.engine.models.shape import curvatures
from app.engine.models.warp import LARGEST, Link, Warp

# A pass that is this likely leaves nothing to improve.
SURE = 0.99
# A formula is monotone in an outcome if it is so over the results, and so many of their ranges on.
MONOTONE_REACH = 3.0


@dataclass(frozen=True)
class Goal:
    outcome: Outcome
    formula: Formula
    source: str | None
    """The measured outcome whose latent value is the goal's, if there is one."""
    link: Link
    """From the source's units, or else from the formula's."""
    sign: int
    """What turns the latent value so that less is better."""
    least: float
    """The best score that is possible."""
    span: tuple[float, float]
    """Of the results' latent values."""

    @classmethod
    def of(
        cls, study: Study, table: Table, outcome: Outcome, models: dict[str, OutcomeModel]
    ) -> Self | None:
        """None while nothing is known of it."""
        formula = Formula.of(study, table, study.terms[outcome.name])
        sign = -1 if outcome.goal == "maximize" else 1
        if not formula.measured <= models.keys():
            return None
        if slope := _slope(outcome, formula, models):
            (source,) = formula.measured
            model, sign = models[source], sign * slope
            limits = (1 - SURE, SURE) if model.shape.binary else study.outcomes[source].limits
            link, values = model.surrogate.link, model.data.summary.extremes
        else:
            doubted = [trial for name in formula.measured for trial in models[name].doubted]
            values = table.values(study, outcome.name)[~np.isin(table.ids, doubted)]
            if np.isnan(values).all():
                return None
            summary = Data.of(values[:, None], values).summary
            bounds = curvatures(study, sign * (outcome.target is None))
            link = Warp.most_normal(summary.scale, summary.quantiles, bounds)
            source, limits, values = None, outcome.limits, summary.extremes
        best = limits[sign < 0]
        least = sign * link(np.array([best])).item() if np.isfinite(best) else -np.inf
        return cls(outcome, formula, source, link, sign, least, tuple(link(values).tolist()))

    @property
    def is_linear(self) -> bool:
        """Whether the score is the source's latent value, but for its sign."""
        return bool(self.source) and self.outcome.target is None and self.least == -np.inf

    def score(self, mean: Array, std: Array) -> Normal:
        """From the latent value's."""
        if self.outcome.target is not None:
            return FoldedNormal(mean - self.link(np.array([self.outcome.target])), std)
        return Normal(self.sign * mean, std, self.least)

    def latent(self, samples: Array) -> Array:
        """Of a formula's samples. It grows slowly past the results, lest a pole rule the mean."""
        latent = self.link(samples)
        inner = latent.clip(*self.span)
        return inner + np.arcsinh(latent - inner)


def _slope(outcome: Outcome, formula: Formula, models: dict[str, OutcomeModel]) -> int:
    """1 or -1 if the goal only rises or falls with one outcome, and so is that outcome. Else 0."""
    if outcome.name in models:
        return 1
    if outcome.target is not None or len(formula.term.names) != 1 or not formula.measured:
        return 0
    (name,) = formula.measured
    low, high = models[name].data.summary.extremes / 8
    shares = np.linspace(-MONOTONE_REACH, 1 + MONOTONE_REACH, 256)
    grid = (8 * (low + shares * ((high - low) or 1))).clip(-LARGEST, LARGEST)
    steps = np.diff(value(formula.term, {name: grid}))
    return int((steps > 0).all()) - int((steps < 0).all())
