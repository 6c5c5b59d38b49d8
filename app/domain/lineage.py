"""What a study inherits from its earlier definitions, and how old values are carried forward."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from app.domain.definition import Definition, Outcome
from app.domain.parameters import (
    CategoricalParameter,
    Choice,
    ListParameter,
    OrdinalParameter,
    Parameter,
)
from app.domain.values import Array, Point

Variable = Parameter | Outcome


def variables(definition: Definition) -> dict[str, Variable]:
    both: list[Variable] = [*definition.parameters, *definition.outcomes]
    return {variable.name: variable for variable in both}


@dataclass(frozen=True)
class Carry:
    """The way from one definition's names to the next one's."""

    renames: dict[str, str]
    previous: Point

    @classmethod
    def between(cls, old: Definition, new: Definition) -> Carry:
        # Both fields may stay in a definition after they have done their work.
        before = variables(old)
        fresh = [v for name, v in variables(new).items() if name not in before]
        renames = {v.renamed_from: v.name for v in fresh if v.renamed_from in before}
        # Candidates and queued points may lack a parameter that was context.
        context = {parameter.name for parameter in old.parameters if parameter.context}
        # And trials have no value where it was inactive.
        conditional = {renames.get(p.name, p.name) for p in old.parameters if p.active_if}
        previous: Point = {
            p.name: p.read(p.previous_value)
            for p in new.parameters
            if p.previous_value is not None
            and (p.name not in before.keys() - conditional or (p.name in context and not p.context))
        }
        return cls(renames, previous)

    def __bool__(self) -> bool:
        return bool(self.renames or self.previous)

    def renamed[Item](self, values: Mapping[str, Item]) -> dict[str, Item]:
        return {self.renames.get(name, name): item for name, item in values.items()}

    def point(self, point: Point) -> Point:
        carried = self.renamed(point)
        return carried | {n: v for n, v in self.previous.items() if carried.get(n) is None}


def carries(definitions: Sequence[Definition]) -> list[Carry]:
    return [Carry.between(old, new) for old, new in pairwise(definitions)]


def inherited(definitions: Sequence[Definition]) -> dict[str, Variable]:
    """Every variable that the study has had, by its last name. Lists keep their retired values."""
    known = variables(definitions[0])
    for carry, definition in zip(carries(definitions), definitions[1:], strict=True):
        known = carry.renamed(known)
        known |= {
            name: with_retired(_with_unit(new, known.get(name)), known.get(name))
            for name, new in variables(definition).items()
        }
    return known


def versions(
    definitions: Sequence[Definition], parameters: Mapping[str, Parameter]
) -> dict[str, list[Parameter]]:
    """Each of today's parameters, after the other bounds or levels that it has had."""
    earlier: dict[str, list[Parameter]] = {}
    for definition, carry in zip(definitions, carries(definitions), strict=False):
        numeric = [p for p in definition.parameters if p.limits and np.isfinite(p.limits).all()]
        earlier = carry.renamed(earlier | {p.name: [*earlier.get(p.name, []), p] for p in numeric})
    return {name: [*earlier.get(name, []), today] for name, today in parameters.items()}


def past_levels(definitions: Sequence[Definition]) -> dict[str, Array]:
    """Every level, rising, of each numeric ordinal that has lost some."""
    known: dict[str, set[Choice]] = {}
    for carry, definition in zip([Carry({}, {}), *carries(definitions)], definitions, strict=True):
        known = carry.renamed(known)
        for listed in definition.parameters:
            if isinstance(listed, ListParameter) and not listed.holds_text:
                known.setdefault(listed.name, set()).update(listed.values)
    return {
        p.name: np.sort(np.array(list(known[p.name]), dtype=float))
        for p in definitions[-1].parameters
        if isinstance(p, OrdinalParameter) and p.limits and len(known[p.name]) > len(p.values)
    }


def _with_unit(new: Variable, old: Variable | None) -> Variable:
    """Leaving a unit out does not change what the stored values are in."""
    return new.model_copy(update={"unit": old.unit}) if old and old.unit and not new.unit else new


def with_retired(new: Variable, old: Variable | None) -> Variable:
    """A list with the values that only the old one has, each after the one that it followed."""
    if not (isinstance(new, ListParameter) and isinstance(old, ListParameter)):
        return new
    # A numeric ordinal takes values between and beyond its levels anyway.
    if new.holds_text != old.holds_text or (isinstance(new, OrdinalParameter) and new.limits):
        return new
    following: dict[Choice | None, list[Choice]] = {}
    kept = None
    for value in old.values:
        if value in new.codes:
            kept = value
        else:
            following.setdefault(kept, []).append(value)
    if not following:
        return new
    values = following.get(None, []) + [v for n in new.values for v in (n, *following.get(n, []))]
    fields: dict[str, Any] = dict(new) | {"values": values}
    if isinstance(new, CategoricalParameter) and new.descriptors:
        rows = [new.descriptors[key] for key in new.named_codes]
        average = {name: sum(row[name] for row in rows) / len(rows) for name in rows[0]}
        earlier = getattr(old, "descriptors", None) or {}
        given = {
            key: earlier.get(key, {}) | new.descriptors.get(key, {}) for key in map(str, values)
        }
        fields["descriptors"] = {
            key: average | {k: v for k, v in row.items() if k in average}
            for key, row in given.items()
        }
    if isinstance(new, CategoricalParameter) and new.smiles:
        fields["smiles"] = (getattr(old, "smiles", None) or {}) | new.smiles
    return type(new).model_construct(**{name: fields[name] for name in type(new).model_fields})
