"""Parameters that exist only where their `active_if` holds.

A point has None for an inactive one. A row has any code there, which nothing may depend on.
"""

from collections.abc import Container, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import cast

import numpy as np

from app.domain.errors import invalid, shown, within
from app.domain.expressions.evaluate import value
from app.domain.expressions.parser import MAX_SIZE, Symbols, parse_condition
from app.domain.expressions.tree import (
    AllOf,
    AnyOf,
    Call,
    Column,
    Compare,
    Condition,
    Formula,
    Indicator,
    Junction,
    Lookup,
    Number,
    Term,
    negated,
)
from app.domain.parameters import FloatParameter, Parameter
from app.domain.values import Array, Mask, Point

MAX_NESTING = 16
REMEMBERED = 10_000  # combinations of deciding values, since an import asks about every row


class Conditions:
    def __init__(self, parameters: Mapping[str, Parameter], symbols: Symbols) -> None:
        self._parameters, self._places = parameters, {n: k for k, n in enumerate(parameters)}
        stated = {}
        for name, parameter in parameters.items():
            if parameter.active_if is not None:
                with within("parameters", self._places[name], "active_if"):
                    stated[name] = _parsed(parameter.active_if, symbols, parameters)
        self.of: dict[str, Condition] = {}
        """Where each conditional parameter is active, its ancestors' conditions included."""
        nesting: dict[str, int] = {}
        for name in self._parents_first(stated):
            self.of[name] = self._with_ancestors(stated[name])
            nesting[name] = 1 + max(nesting.get(parent, 0) for parent in stated[name].names)
            if nesting[name] > MAX_NESTING or self.of[name].size > MAX_SIZE:
                detail = f"conditions nest at most {MAX_NESTING} deep, with {MAX_SIZE} terms in all"
                raise invalid(detail, "parameters", self._places[name], "active_if")
        # A rig that tests `t >= 0.5` itself must agree, also at 0.49999999999999994.
        floats = tuple(
            n for n, p in parameters.items() if isinstance(p, FloatParameter) and not p.step
        )
        self._indicators = {name: Indicator(where, floats) for name, where in self.of.items()}
        self._deciding = sorted({name for each in self.of.values() for name in each.names})
        self._seen: dict[tuple[float, ...], frozenset[str]] = {}

    def __bool__(self) -> bool:
        return bool(self.of)

    def __getstate__(self) -> dict[str, object]:
        """Each job would carry what is remembered, while another thread may be adding to it."""
        return vars(self) | {"_seen": {}}

    def active(self, rows: Array) -> Mask:
        """Of the same shape as the rows."""
        active = np.ones(rows.shape, dtype=bool)
        columns = {name: rows[:, self._places[name]] for name in self._deciding}
        verdicts: dict[str | None, Mask] = {}
        for name, indicator in self._indicators.items():
            if (text := self._parameters[name].active_if) not in verdicts:
                verdicts[text] = value(indicator, columns) == 1
            active[:, self._places[name]] = verdicts[text]
        return active

    def canonical(self, rows: Array) -> Array:
        """Rows that are equal if they are the same point."""
        if not self:
            return rows
        return np.where(self.active(rows), rows, [p.filler for p in self._parameters.values()])

    def inactive(self, point: Point) -> frozenset[str]:
        """As far as it can be told: a queued point may leave its context open."""
        if not self:
            return frozenset()
        codes = tuple(self._parameters[name].code(point.get(name)) for name in self._deciding)
        if (found := self._seen.get(codes)) is None:
            columns = dict(zip(self._deciding, map(np.array, codes), strict=True))
            found = frozenset(n for n, each in self._indicators.items() if not value(each, columns))
            if len(self._seen) < REMEMBERED:
                self._seen[codes] = found
        return frozenset(name for name in found if self._is_decided(name, point))

    def blanked(self, point: Point, kept: Container[str] = ()) -> Point:
        """With None for each inactive parameter, but for the values of those that are `kept`."""
        if not self:
            return point
        whole = point | {n: None for n in self.inactive(point) if n not in kept or n not in point}
        return {name: whole[name] for name in self._parameters if name in whole} | whole

    def lacking(self, point: Point) -> list[str]:
        """The conditional parameters that are active, and have no value."""
        inactive = self.inactive(point)
        return [
            name
            for name in self.of
            if point.get(name) is None
            and (name in point or not self._parameters[name].context)
            and self._is_decided(name, point)
            and name not in inactive
        ]

    def need_values(self, point: Point) -> None:
        for name in self.lacking(point):
            where = self._parameters[name].active_if
            raise invalid(f"a value is needed for {shown(name)}, since {where}", name)

    def term(self, term: Term) -> Term:
        """With an inactive number as 0, and an inactive text as none of its values."""
        if term.names.isdisjoint(self.of):
            return term
        match term:
            case Column(name):
                return Call("*", (term, self._indicators[name]))
            case Lookup(column, table):
                raised = Lookup(column, tuple(entry + 1 for entry in table))
                return Call("+", (Call("*", (raised, self._indicators[column.name])), Number(-1)))
            case Call(_, arguments):
                return replace(term, arguments=tuple(map(self.term, arguments)))
            case Formula(_, body):
                return replace(term, body=self.term(body))
        return Indicator(self._condition(cast(Indicator, term).condition))

    def constraint(self, condition: Condition) -> Condition:
        """The same, and void where all that it names is inactive."""
        rewritten = self._condition(condition)
        if not (condition.names and condition.names <= self.of.keys()):
            return rewritten
        absent = AllOf(tuple(negated(self.of[name]) for name in sorted(condition.names)))
        return AnyOf((rewritten, absent))

    def _condition(self, condition: Condition) -> Condition:
        if condition.names.isdisjoint(self.of):
            return condition
        if isinstance(condition, Junction):
            return replace(condition, parts=tuple(map(self._condition, condition.parts)))
        return Compare(condition.relation, self.term(condition.left), self.term(condition.right))

    def _is_decided(self, name: str, point: Point) -> bool:
        return all(n in point or not self._parameters[n].context for n in self.of[name].names)

    def _with_ancestors(self, condition: Condition) -> Condition:
        """A comparison with an inactive parameter does not hold."""
        if isinstance(condition, Junction):
            return replace(condition, parts=tuple(map(self._with_ancestors, condition.parts)))
        ancestors = [self.of[name] for name in sorted(condition.names) if name in self.of]
        return AllOf((*ancestors, condition)) if ancestors else condition

    def _parents_first(self, stated: Mapping[str, Condition]) -> list[str]:
        graph = {name: sorted(condition.names) for name, condition in stated.items()}
        try:
            return [name for name in TopologicalSorter(graph).static_order() if name in stated]
        except CycleError as error:
            name = error.args[1][0]
            detail = f"whether {shown(name)} is active would depend on {shown(name)} itself"
            raise invalid(detail, "parameters", self._places[name], "active_if") from None


def _parsed(text: str, symbols: Symbols, parameters: Mapping[str, Parameter]) -> Condition:
    condition = parse_condition(text, symbols)
    if outcomes := sorted(condition.names - parameters.keys()):
        raise invalid(f"this must be known beforehand, and {shown(outcomes)} is measured")
    if not condition.names:
        raise invalid("this names no other parameter")
    return condition
