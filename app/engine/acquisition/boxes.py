"""The part of score space that would improve on a Pareto front, as boxes."""

import numpy as np

from app.domain.values import Array

MAX_EXACT_GOALS = 4
MAX_BOXES = 600
DIRECTIONS = 16


def improving_boxes(
    front: Array, reference: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Lower and upper corners, each of shape (boxes, goals). Lower corners may be -inf."""
    front = front[(front < reference).all(axis=1)]
    exact = _partition(front, reference) if len(reference) <= MAX_EXACT_GOALS else None
    return exact or _chebyshev(front, reference, rng)


def _partition(front: Array, reference: Array) -> tuple[Array, Array] | None:
    """Disjoint boxes that fill what the front does not dominate, unless they are too many."""
    goals = len(reference)
    lower, upper = np.full((1, goals), -np.inf), reference[None]
    for point in front[np.argsort(front[:, 0])]:
        cut = (upper > point).all(axis=1)
        lowers, uppers, low, high = [lower[~cut]], [upper[~cut]], lower[cut], upper[cut]
        # Keep the slab that beats the point in one goal, and carry the rest on to the next.
        for goal in range(goals):
            beats = low[:, goal] < point[goal]
            lowers.append(low[beats])
            uppers.append(np.where(np.arange(goals) == goal, point, high[beats]))
            low[:, goal] = np.maximum(low[:, goal], point[goal])
        lower, upper = np.vstack(lowers), np.vstack(uppers)
        if len(lower) > MAX_BOXES:
            return None
    return lower, upper


def _chebyshev(front: Array, reference: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """For random weights, the scores whose Chebyshev scalarisation beats the whole front's."""
    if not len(front):
        return np.full((1, len(reference)), -np.inf), reference[None]
    directions = rng.dirichlet(np.ones(len(reference)), DIRECTIONS) * (
        reference - front.min(axis=0)
    )
    reach = ((reference - front)[None] / directions[:, None]).min(axis=2).max(axis=1)
    upper = reference - reach[:, None] * directions
    return np.full_like(upper, -np.inf), upper
