"""A definition made ready for use: names checked, expressions parsed, points turned into rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from app.domain import lineage
from app.domain.conditions import Conditions
from app.domain.definition import Definition
from app.domain.errors import Refusal, invalid, not_among, pointer, shown, within
from app.domain.expressions.operands import Category, Operand, membership
from app.domain.expressions.parser import parse_condition, parse_term
from app.domain.expressions.tree import (
    AllOf,
    Column,
    Compare,
    Condition,
    Formula,
    Number,
    Term,
    conjuncts,
    negated,
)
from app.domain.parameters import BoolParameter, ListParameter, OrdinalParameter, Parameter
from app.domain.values import Array, Mask, Point, Setting


@dataclass(frozen=True)
class Constraint:
    text: str
    condition: Condition
    measured: bool
    pointer: str | None
    """Its place in the request at hand, if it is in there."""
    stated: Condition | None = None
    """As it would be if every parameter were active."""


def known(constraints: Iterable[Constraint]) -> AllOf:
    """What can be judged before the experiment."""
    return AllOf(tuple(c.condition for c in constraints if not c.measured))


def measured(constraints: Iterable[Constraint]) -> AllOf:
    """What takes a result to judge."""
    return AllOf(tuple(c.condition for c in constraints if c.measured))


class Study:
    """Refuses, with a pointer into the definition, whatever takes two fields to see as wrong."""

    def __init__(self, definition: Definition, past: Sequence[Definition] = ()) -> None:
        _check_names(definition)
        _check_settings(definition)
        self.carries = lineage.carries([*past, definition])
        self.inherited = lineage.inherited([*past, definition])
        self.past_levels = lineage.past_levels([*past, definition])
        self.definition = definition
        self.name = definition.name
        self.seed = definition.seed or 0
        # With their retired values, which old trials hold and a constraint keeps from new ones.
        self.parameters = {
            p.name: cast(Parameter, self.inherited[p.name]) for p in definition.parameters
        }
        self.versions = lineage.versions([*past, definition], self.parameters)
        self.has_context = any(parameter.context for parameter in definition.parameters)
        self.travels = any(parameter.max_move for parameter in definition.parameters)
        self.has_input_noise = any(parameter.input_noise for parameter in definition.parameters)
        self.open_ranges = {p.name for p in definition.parameters if getattr(p, "is_open", False)}
        self.outcomes = {outcome.name: outcome for outcome in definition.outcomes}
        self.goals = [outcome for outcome in definition.outcomes if outcome.goal]
        self.measured = [o.name for o in definition.outcomes if o.formula is None]
        self.tolerances = {o.name: o.tolerance for o in definition.outcomes if o.tolerance}

        self.terms: dict[str, Term] = {name: Column(name) for name in self.measured}
        inputs = {p.name: _operand(p) for p in self.parameters.values()} | self.terms
        self.conditions = Conditions(self.parameters, inputs)
        for index, outcome in enumerate(definition.outcomes):
            if outcome.formula is not None:
                with within("outcomes", index, "formula"):
                    body = parse_term(outcome.formula, inputs)
                self.terms[outcome.name] = Formula(outcome.name, body)
        self._symbols = inputs | self.terms
        self.terms = {name: self.conditions.term(term) for name, term in self.terms.items()}
        self.cost = self._read_cost()
        self.target = {
            name: parameter.code(parameter.read(parameter.fidelity.target))
            for name, parameter in self.parameters.items()
            if parameter.fidelity
        }
        """The code of the real experiment, by the fidelity parameter's name, if there is one."""
        with within("safe"):
            safe = self.read_constraints(definition.safe.constraints if definition.safe else [])
        safe = [replace(each, pointer=f"/safe{each.pointer}") for each in safe]
        self.safe = [each for each in safe if each.measured]
        """Those of the constraints that the search must not cross."""
        self.constraints = [
            *self.read_constraints(definition.constraints),
            *safe,
            *self._retirements(),
        ]

    def _read_cost(self) -> Term | None:
        if self.definition.cost is None:
            return None
        with within("cost"):
            cost = parse_term(self.definition.cost, self._symbols)
            if outcomes := sorted(cost.names.intersection(self.measured)):
                raise invalid(f"a cost must be known beforehand, and {shown(outcomes)} is measured")
        return self.conditions.term(cost)

    def _retirements(self) -> Iterator[Constraint]:
        for given, whole in zip(self.definition.parameters, self.parameters.values(), strict=True):
            if isinstance(given, ListParameter) and isinstance(whole, ListParameter):
                retired = [value for value in whole.values if value not in given.codes]
                if retired and not given.context:
                    yield self.restriction(given.name, retired, wanted=False)

    def restriction(self, name: str, values: Sequence[Setting], wanted: bool = True) -> Constraint:
        """That a listed parameter has one of these values, or none of them."""
        options: list[Operand] = [v if isinstance(v, str) else Number(v) for v in values]
        condition = membership(_operand(self.parameters[name]), options, wanted)
        text = f"{name} {'in' if wanted else 'not in'} {shown(values, 300)}"
        return Constraint(text, self.conditions.constraint(condition), False, None)

    def read_constraints(self, texts: Sequence[str]) -> list[Constraint]:
        constraints = []
        for index, text in enumerate(texts):
            with within("constraints", index):
                # The known half of "a <= 1 and impurity <= 2" must hold, not just be likely.
                for part in conjuncts(parse_condition(text, self._symbols)):
                    self._check_equalities(part)
                    place = pointer("constraints", index)
                    condition = self.conditions.constraint(part)
                    measured = self.is_measured(part)
                    constraints.append(Constraint(text, condition, measured, place, part))
        return constraints

    def is_measured(self, expression: Term | Condition) -> bool:
        return not expression.names.isdisjoint(self.measured)

    def _check_equalities(self, condition: Condition) -> None:
        for node in condition.walk():
            if isinstance(node, Compare) and node.relation == "==" and self.is_measured(node):
                named = {n.name for n in node.walk() if isinstance(n, Column | Formula)}
                exact = all(self.outcomes[n].binary for n in node.names & self.outcomes.keys())
                if named.isdisjoint(self.tolerances) and not exact:
                    outcomes = shown(sorted(named & self.outcomes.keys()))
                    raise invalid(f'== on a measurement needs a "tolerance" on one of {outcomes}')

    def parameter(self, name: str) -> Parameter:
        if name not in self.parameters:
            raise invalid(not_among(name, "a parameter", self.parameters))
        return self.parameters[name]

    def read_point(self, given: Point, required: Iterable[str] = ()) -> Point:
        """Settings of the right kinds, in the study's order. They may lie out of bounds."""
        point = {}
        try:
            for name, setting in given.items():
                blank = setting is None and name in self.conditions.of
                point[name] = None if blank else self.parameter(name).read(setting)
        except Refusal:
            with within(name):  # entered only now, as it costs more than reading a setting
                raise
        if missing := [name for name in required if name not in point]:
            raise invalid(f"a value is needed for {shown(missing, 300)}", missing[0])
        return {name: point[name] for name in self.parameters if name in point}

    def read_whole(self, given: Point, but_context: bool = False) -> Point:
        """A point with a value for every parameter that is active, and None for one left out."""
        needed = [
            name
            for name, parameter in self.parameters.items()
            if not (name in self.conditions.of or (but_context and parameter.context))
        ]
        point = self.read_point(given, needed)
        if not but_context:
            point = dict.fromkeys(self.parameters) | point
        self.conditions.need_values(point)
        return self.conditions.blanked(point, kept=given)

    def activity(self, context: Point) -> Iterator[Constraint]:
        """A conditional setting that a call holds is active, unless it is held at null."""
        for name in filter(context.__contains__, self.conditions.of):
            parameter, where = self.parameters[name], self.conditions.of[name]
            if context[name] is None:
                text = f"not ({parameter.active_if}), as {name} is null"
                yield Constraint(text, negated(where), False, None)
            elif not parameter.context:
                yield Constraint(f"{parameter.active_if}, as {name} is set", where, False, None)

    def read_context(self, given: Point) -> dict[str, float]:
        """The code of each fixed parameter. What the lab can set must be a valid setting."""
        codes = {}
        with within("context"):
            needed = [name for name, parameter in self.parameters.items() if parameter.context]
            for name, setting in self.read_point(given, needed).items():
                parameter = self.parameters[name]
                codes[name] = parameter.code(setting)
                if not parameter.context and not parameter.allows(np.array([codes[name]]))[0]:
                    raise invalid(disallowed(parameter, setting), name)
        return codes

    def rows(self, points: Sequence[Point]) -> Array:
        """Codes, shape (points, parameters). What is inactive or left open has its filler."""
        columns = [
            [parameter.code(point.get(name)) for point in points]
            for name, parameter in self.parameters.items()
        ]
        return np.array(columns, dtype=float).T

    def is_at_target(self, rows: Array) -> Mask:
        """Which are the real experiment, and no cheaper stand-in."""
        at_target = np.ones(len(rows), dtype=bool)
        for name, code in self.target.items():
            at_target &= np.isclose(self.columns(rows)[name], code, rtol=1e-9, atol=0)
        return at_target

    def point(self, row: Array) -> Point:
        pairs = zip(self.parameters.values(), row.tolist(), strict=True)
        return self.conditions.blanked({p.name: p.setting(code) for p, code in pairs})

    def in_context(self, point: Point, context: Point) -> Point:
        """With the context's values as they were sent, where they are active."""
        return self.conditions.blanked(point | context)

    def columns(self, rows: Array, outcomes: Mapping[str, Array] | None = None) -> dict[str, Array]:
        """What expressions are evaluated on."""
        return dict(zip(self.parameters, rows.T, strict=True)) | dict(outcomes or {})


def disallowed(parameter: Parameter, setting: object) -> str:
    return f"{shown(parameter.name)} is {shown(setting)}, which is not {parameter.allowed()}"


def _check_names(definition: Definition) -> None:
    seen = set()
    for field in ("parameters", "outcomes"):
        for index, item in enumerate(getattr(definition, field)):
            if item.name in seen:
                detail = f"{shown(item.name)} is used twice; parameters and outcomes all differ"
                raise invalid(detail, field, index, "name")
            seen.add(item.name)


def _check_settings(definition: Definition) -> None:
    for index, parameter in enumerate(definition.parameters):
        if parameter.previous_value is not None:
            with within("parameters", index, "previous_value"):
                parameter.read(parameter.previous_value)
        if fidelity := parameter.fidelity:
            with within("parameters", index, "fidelity", "target"):
                code = parameter.code(parameter.read(fidelity.target))
                if not parameter.allows(np.array([code]))[0]:
                    raise invalid(disallowed(parameter, fidelity.target))


def _operand(parameter: Parameter) -> Operand:
    if isinstance(parameter, BoolParameter):
        return Compare("==", Column(parameter.name), Number(1))
    if isinstance(parameter, ListParameter) and parameter.holds_text:
        values = tuple(map(str, parameter.values))
        return Category(parameter.name, values, isinstance(parameter, OrdinalParameter))
    return Column(parameter.name)
