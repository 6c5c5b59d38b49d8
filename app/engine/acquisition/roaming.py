"""What to look for once the best point's basin has nothing left to give.

Expected improvement then repeats the best point, and never follows up a fair result elsewhere,
since that is far from beating it. So on a detour, a point need only beat the results around it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from app.domain.values import Array, Indices
from app.engine.acquisition.bases import DOUBT, Acquisition
from app.engine.models.gp.kernels import Correlation
from app.engine.models.posterior import Outlook

# A point that promises less than this share of the progress so far is followed by so many detours.
NEGLIGIBLE = 1e-3
DETOURS = 3
# So many of the first results show what a blind choice gives.
BLIND = 5
# Points that correlate this much are neighbours.
NEIGHBOURLY = 0.3
# What it costs, in log worth, if the score to beat is a blind choice's instead of the best.
HANDICAP = 2.0


@dataclass(frozen=True)
class Terrain:
    """The results of a study with one goal, oldest first."""

    rows: Array
    features: Array
    scores: Array
    correlation: Correlation

    @classmethod
    def of(cls, outlook: Outlook, chosen: Indices, correlation: Correlation) -> Self:
        return cls(
            outlook.rows[chosen], outlook.features[chosen], outlook.expected[chosen, 0], correlation
        )

    def including(self, believed: Outlook) -> Self:
        return replace(
            self,
            rows=np.vstack([self.rows, believed.rows]),
            features=np.vstack([self.features, believed.features]),
            scores=np.append(self.scores, believed.expected),
        )

    @property
    def progress(self) -> float:
        return float(np.median(self.scores[:BLIND]) - self.scores.min())

    def is_negligible(self, choice: Outlook) -> bool:
        gain = np.exp(choice.goals[0].log_improvement(self.scores.min(keepdims=True)))
        return bool(gain.item() < NEGLIGIBLE * self.progress)

    def summits(self) -> Array:
        """The rows that no neighbour beats, best first."""
        order = np.argsort(self.scores, kind="stable")
        features = self.features[order]
        beaten = np.tril(self.correlation(features, features), -1) > NEIGHBOURLY
        return self.rows[order[~beaten.any(axis=1)]]

    def local_improvement(self) -> Acquisition:
        best, progress = self.scores.min(), max(self.progress, 1e-9)

        def columns(outlook: Outlook) -> Array:
            near = self.correlation(outlook.features, self.features) > NEIGHBOURLY
            levels = np.where(near, self.scores, np.inf).min(axis=1, keepdims=True)
            levels = np.minimum(levels, best + progress)
            worth = outlook.goals[0].heeding(DOUBT).log_improvement(levels)
            return HANDICAP * (levels - best) / progress - worth

        return Acquisition(columns, (True,), repels=True)
