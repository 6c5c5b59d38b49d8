"""The nodes of a parsed expression.

A *term* is a number and a *condition* is true or false. Conditions hold no `not`, `>` or `in`:
the parser rewrites them, so that whatever reads a tree has three kinds of condition to know.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal


class Node:
    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def names(self) -> frozenset[str]:
        """The parameters and measured outcomes that the value depends on."""
        return frozenset(node.name for node in self.walk() if isinstance(node, Column))

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)


@dataclass(frozen=True)
class Number(Node):
    value: float


@dataclass(frozen=True)
class Column(Node):
    name: str


@dataclass(frozen=True)
class Lookup(Node):
    """`table[i]` where a text parameter has its i-th value."""

    column: Column
    table: tuple[float, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.column,)


@dataclass(frozen=True)
class Call(Node):
    function: str
    arguments: tuple[Term, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Formula(Node):
    """A computed outcome. It keeps its name because it may have a tolerance of its own."""

    name: str
    body: Term

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)


@dataclass(frozen=True)
class Indicator(Node):
    """1 where the condition holds, else 0."""

    condition: Condition
    in_floats: tuple[str, ...] = ()
    """Inequalities on these names are judged in plain float arithmetic, and not as decimals."""

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.condition,)


Relation = Literal["<=", "<", "==", "!="]


@dataclass(frozen=True)
class Compare(Node):
    relation: Relation
    left: Term
    right: Term

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right

    @cached_property
    def gap(self) -> Term:
        """left - right."""
        return Call("+", (self.left, Call("negate", (self.right,))))


@dataclass(frozen=True)
class Junction(Node):
    parts: tuple[Condition, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.parts


class AllOf(Junction):
    pass


class AnyOf(Junction):
    pass


Term = Number | Column | Lookup | Call | Formula | Indicator
Condition = Compare | AllOf | AnyOf


def negated(condition: Condition) -> Condition:
    match condition:
        case AllOf(parts):
            return AnyOf(tuple(map(negated, parts)))
        case AnyOf(parts):
            return AllOf(tuple(map(negated, parts)))
        case Compare(relation, left, right):
            opposite: dict[Relation, Relation] = {"<=": "<", "<": "<=", "==": "!=", "!=": "=="}
            sides = (right, left) if relation in ("<=", "<") else (left, right)
            return Compare(opposite[relation], *sides)


def conjuncts(condition: Condition) -> Iterator[Condition]:
    """The parts that must each hold."""
    if isinstance(condition, AllOf):
        for part in condition.parts:
            yield from conjuncts(part)
    else:
        yield condition
