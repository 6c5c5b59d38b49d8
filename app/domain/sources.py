"""An earlier study, as the study that learns from it sees it."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from app.domain import lineage
from app.domain.definition import Definition, Outcome
from app.domain.errors import shown
from app.domain.open_ranges import closed
from app.domain.parameters import BoolParameter, ListParameter, Parameter
from app.domain.study import Study
from app.domain.table import Table
from app.domain.values import Array


def mismatch(study: Study, source: Study) -> str | None:
    """Why the one cannot learn from the other, if it cannot."""
    shared, name = _shared(study, source), shown(source.name)
    outcomes = [outcome for outcome in study.measured if outcome in source.outcomes]
    for variable in shared + outcomes:
        ours, theirs = study.inherited[variable], source.inherited[variable]
        if ours.unit and theirs.unit and ours.unit != theirs.unit:
            units = f"{shown(ours.unit)} here and in {shown(theirs.unit)}"
            return f"{shown(variable)} is in {units} in {name}"
        if _takes(ours) != _takes(theirs):
            return f"{shown(variable)} takes {_takes(ours)} here and {_takes(theirs)} in {name}"
    if not shared:
        return f"{name} has none of this study's parameters; they are matched by name"
    if not outcomes:
        return f"{name} has none of this study's measured outcomes; they are matched by name"
    return None


@dataclass(frozen=True)
class Aligned:
    """A source with only the learner's outcomes, and with the category values of both."""

    learner: Study
    study: Study
    table: Table
    typical: Array
    """A row in the midst of the results, for the parameters that the learner does not have."""

    @classmethod
    def of(cls, learner: Study, source: Study, table: Table) -> Self | None:
        """None if the source has no result of use."""
        source = closed(source, table)
        table, shared = table.at_target(source), _shared(learner, source)
        values = {n: table.values(source, n) for n in learner.measured if n in source.outcomes}
        if all(np.isnan(column).all() for column in values.values()):
            return None
        parameters = [
            _merged(learner.parameters[name], theirs) if name in shared else theirs
            for name, theirs in source.parameters.items()
        ]
        outcomes = [_outcome(learner, source, name) for name in values]
        study = Study(
            Definition.model_construct(name=source.name, parameters=parameters, outcomes=outcomes)
        )
        pairs = zip(source.parameters.values(), parameters, table.rows.T, strict=True)
        rows = np.column_stack([_recoded(*pair) for pair in pairs])
        noise = {name: table.noise.get(name, np.full(len(table), np.nan)) for name in values}
        table = replace(table, rows=rows, suggested=rows, outcomes=values, noise=noise)
        told = rows[table.having("completed")]
        typical = [_typical(*pair) for pair in zip(parameters, told.T, strict=True)]
        return cls(learner, study, table, np.array(typical))

    def rows(self, rows: Array) -> Array:
        """The learner's rows as the source's."""
        moved = np.tile(self.typical, (len(rows), 1))
        columns = self.learner.columns(self.learner.conditions.canonical(rows))
        for index, (name, parameter) in enumerate(self.study.parameters.items()):
            if name in columns and not (parameter.fidelity or self._is_fidelity(name)):
                moved[:, index] = _recoded(self.learner.parameters[name], parameter, columns[name])
        return moved

    def _is_fidelity(self, name: str) -> bool:
        return self.learner.parameters[name].fidelity is not None


def _shared(study: Study, source: Study) -> list[str]:
    """A fidelity is left out, since only results at the target are learned from."""
    return [
        name
        for name, ours in study.parameters.items()
        if name in source.parameters and not (ours.fidelity or source.parameters[name].fidelity)
    ]


def _takes(variable: lineage.Variable) -> str:
    if isinstance(variable, BoolParameter):
        return "true or false"
    return "text" if isinstance(variable, ListParameter) and variable.holds_text else "numbers"


def _merged(ours: Parameter, theirs: Parameter) -> Parameter:
    """One that can hold the values of both. Only a number on a scale can lie out of bounds."""
    if theirs.limits:
        return theirs
    merged = ours if ours.limits else cast(Parameter, lineage.with_retired(ours, theirs))
    return merged.model_copy(update={"active_if": theirs.active_if})


def _outcome(learner: Study, source: Study, name: str) -> Outcome:
    """As if it had been measured. The goal, if any, says which results to model most closely."""
    ours, theirs = learner.outcomes[name], source.outcomes[name]
    aim = ours if ours.goal else theirs
    change = {"formula": None, "goal": aim.goal or "maximize", "target": aim.target}
    return theirs.model_copy(update=change)


def _recoded(old: Parameter, new: Parameter, codes: Array) -> Array:
    if not (isinstance(old, ListParameter) and old.holds_text):
        return codes
    return np.array([new.code(value) for value in old.values])[codes.astype(int)]


def _typical(parameter: Parameter, codes: Array) -> float:
    if parameter.limits:
        return float(np.median(codes))
    distinct, counts = np.unique(codes, return_counts=True)
    return float(distinct[counts.argmax()])
