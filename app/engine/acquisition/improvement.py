"""Expected improvement, of one goal or of the hypervolume of several."""

import numpy as np

from app.domain.values import Array
from app.engine.models.marginals import Normal


class ExpectedImprovement:
    """log Σ_boxes Π_goals (G(upper) - G(lower)), where G(level) = E[max(level - score, 0)].

    For independent goals this is the expected hypervolume improvement (Yang et al., 2019). With one
    goal there is one box, from -inf to the incumbent, and it is log EI.
    """

    def __init__(self, lower: Array, upper: Array) -> None:
        self._sides = []
        for low, high in zip(lower.T, upper.T, strict=True):
            # Boxes share their corners, so G is computed once for each level. Index 0 is -inf.
            levels, indices = np.unique(np.concatenate([[-np.inf], low, high]), return_inverse=True)
            self._sides.append((levels[1:], *indices[1:].reshape(2, -1)))

    def __call__(self, goals: list[Normal]) -> Array:
        log_scale, volumes = np.zeros(len(goals[0].mean)), np.ones(1)
        for goal, (levels, low, high) in zip(goals, self._sides, strict=True):
            logs = goal.log_improvement(levels)
            log_scale += logs[:, -1]
            if len(low) > 1:
                shares = np.zeros((len(logs), len(levels) + 1))
                shares[:, 1:] = np.exp(logs - logs[:, -1:])
                volumes = volumes * np.maximum(shares[:, high] - shares[:, low], 0)
        return log_scale + np.log(volumes.sum(axis=-1) + 1e-300)
