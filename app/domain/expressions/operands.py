"""What may be combined with what. Text can only be compared, and becomes numbers there."""

from dataclasses import dataclass

from app.domain.errors import not_among, shown
from app.domain.expressions.tree import (
    AllOf,
    AnyOf,
    Column,
    Compare,
    Condition,
    Indicator,
    Lookup,
    Number,
    Relation,
    Term,
    negated,
)


class Mismatch(Exception):
    """An operand of the wrong kind. The parser adds the place."""


@dataclass(frozen=True)
class Category:
    """A parameter whose values are text."""

    name: str
    values: tuple[str, ...]
    ordered: bool

    def ranks(self, scale: tuple[str, ...]) -> Lookup:
        """Each value as its place in `scale`, or -1."""
        places = {value: float(place) for place, value in enumerate(scale)}
        return Lookup(Column(self.name), tuple(places.get(value, -1.0) for value in self.values))

    def rank(self, text: str) -> int:
        if text not in self.values:
            raise Mismatch(not_among(text, f"a value of {shown(self.name)}", self.values))
        return self.values.index(text)


Operand = Term | Condition | Category | str


def as_term(operand: Operand) -> Term:
    if isinstance(operand, str):
        raise Mismatch(f"{shown(operand)} is text, not a number; a name goes in backticks")
    if isinstance(operand, Category):
        raise Mismatch(f"{shown(operand.name)} holds text: compare it with a quoted value")
    return Indicator(operand) if isinstance(operand, Condition) else operand


def as_condition(operand: Operand) -> Condition:
    if not isinstance(operand, Condition):
        raise Mismatch("expected a comparison, such as x <= 5")
    return operand


def compare(symbol: str, left: Operand, right: Operand) -> Condition:
    if symbol in (">", ">="):
        return compare(symbol.replace(">", "<"), right, left)
    relations: dict[str, Relation] = {"<=": "<=", "<": "<", "==": "==", "!=": "!="}
    category = next((side for side in (left, right) if isinstance(side, Category)), None)
    if category is None:
        return Compare(relations[symbol], as_term(left), as_term(right))

    def ranked(side: Operand) -> Term:
        if isinstance(side, str):
            return Number(category.rank(side))
        if not isinstance(side, Category):
            raise Mismatch(f"{shown(category.name)} holds text: put the value in quotes")
        if "<" in symbol and not (side.ordered and side.values == category.values):
            raise Mismatch(f"{shown(side.name)} has no order to compare by; use ==, != or in")
        return side.ranks(category.values)

    return Compare(relations[symbol], ranked(left), ranked(right))


def membership(member: Operand, options: list[Operand], wanted: bool) -> Condition:
    found: Condition
    texts = [option for option in options if isinstance(option, str)]
    if isinstance(member, Category) and len(texts) == len(options):
        chosen = set(map(member.rank, texts))
        table = tuple(float(rank in chosen) for rank in range(len(member.values)))
        found = Compare("==", Lookup(Column(member.name), table), Number(1))
    else:
        found = AnyOf(tuple(compare("==", member, option) for option in options))
    return found if wanted else negated(found)


def joined(kind: type[AllOf | AnyOf], parts: list[Operand]) -> Operand:
    return parts[0] if len(parts) == 1 else kind(tuple(map(as_condition, parts)))
