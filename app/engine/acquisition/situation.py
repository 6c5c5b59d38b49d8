"""What an acquisition is built from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.domain.algorithm import Feasibility
from app.domain.expressions.tree import AllOf
from app.domain.values import Array
from app.engine.models.model import Model


@dataclass(frozen=True)
class Incumbents:
    """What there is to improve on in this context, as scores."""

    front: Array  # (points, goals); empty while nothing is feasible
    reference: Array
    """Beyond this, a point adds nothing to the front."""
    row: Array
    """The best settings for the first goal."""

    @property
    def best(self) -> Array:
        """With one goal, the score to beat, shape (1,)."""
        return self.front[0] if len(self.front) else self.reference


@dataclass(frozen=True)
class Situation:
    model: Model
    incumbents: Incumbents
    limits: AllOf
    """The constraints on measured outcomes."""
    feasibility: Feasibility
    pending: Array
    """The rows under way in this context, the batch's earlier members included."""
    support: Callable[[], Array]
    """Gives rows that stand for the region, for a posterior draw."""
    rng: np.random.Generator
    share: Callable[[Array], Array] | None = None
    """If rows are sought for a stand-in: how much it tells there, beside a real experiment."""
    explore: float = 1.0
    """The factor on the goals' uncertainty."""
    distances: Callable[[Array], Array] | None = None
    """Under `max_move`: how many experiments it takes to get to each row."""

    @property
    def results(self) -> int:
        return 0 if self.model.imagined else int(self.model.table.having("completed").sum())
