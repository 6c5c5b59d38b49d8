"""A parameter that is counted when it is not zero is absent, or present in a real amount."""

from collections.abc import Iterable

import numpy as np

from app.domain.expressions.tree import Call, Column, Compare, Indicator, Node, Number
from app.domain.values import Array, Mask
from app.engine.space.space import Space

# The least amount is one of so many parts of the range. Without it, a search meets "exactly three
# ingredients" with two and a trace of a third that nobody can weigh.
PARTS = 1000


def least_amounts(space: Space, expressions: Iterable[Node]) -> Array:
    """For each parameter. It is 0 where steps or a logarithmic range already say what is least."""
    names = {
        name for tree in expressions for node in tree.walk() for name in _counted_if_nonzero(node)
    }
    pairs = zip(space.names, space.axes, strict=True)
    counted = [name in names and not axis.size and not axis.log for name, axis in pairs]
    return np.where(counted, (space.high - space.low) / PARTS, 0)


def traces(rows: Array, least: Array) -> Mask:
    """Of the same shape as the rows."""
    return np.array((rows != 0) & (np.abs(rows) < least))


def _counted_if_nonzero(node: Node) -> frozenset[str]:
    match node:
        case Call("nonzero", _):
            return node.names
        case Indicator(Compare(_, Column(), Number(0)) | Compare(_, Number(0), Column())):
            return node.names
    return frozenset()
