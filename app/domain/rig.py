"""Refuse limits of a rig that cannot be kept, or that could have no effect."""

import numpy as np

from app.domain.errors import invalid, shown, within
from app.domain.expressions.tree import Compare
from app.domain.grid import ROUNDING
from app.domain.parameters import ListParameter, Parameter, RangeParameter
from app.domain.study import Constraint, Study

# Of the range: with less, a move could not be told from a repeat.
LEAST_MOVE = 1e-6


def check_rig(study: Study) -> None:
    for index, parameter in enumerate(study.definition.parameters):
        for field in ("active_if", "max_move", "input_noise"):
            if getattr(parameter, field) is not None:
                with within("parameters", index, field):
                    _check_field(parameter, field)
    for index, text in enumerate(
        study.definition.safe.constraints if study.definition.safe else ()
    ):
        with within("safe", "constraints", index):
            _check_safe(study, [each for each in study.safe if each.text == text])


def _check_field(parameter: Parameter, field: str) -> None:
    if parameter.fidelity:
        raise invalid(f"the fidelity is picked for every point, and takes no {shown(field)}")
    if field != "active_if" and not parameter.limits:
        raise invalid(f"{shown(parameter.name)} is no quantity, so it takes no {shown(field)}")
    if field == "max_move":
        if parameter.context:
            raise invalid("context is not set by the service, which cannot limit its moves")
        if (parameter.max_move or 0) * (1 + ROUNDING) < (least := _least_move(parameter)):
            raise invalid(f"{shown(parameter.name)} could not get across: it needs {least:g}")


def _least_move(parameter: Parameter) -> float:
    if isinstance(parameter, ListParameter):
        return float(np.diff(sorted(parameter.codes.values())).max(initial=0))
    assert isinstance(parameter, RangeParameter)
    return parameter.step or LEAST_MOVE * parameter.span


def _check_safe(study: Study, parts: list[Constraint]) -> None:
    if not parts:
        raise invalid('this names no measured outcome; put it under "constraints"')
    for node in (node for part in parts for node in part.condition.walk()):
        if isinstance(node, Compare) and (names := node.names.intersection(study.measured)):
            for name in sorted(name for name in names if study.outcomes[name].binary):
                raise invalid(
                    f"{shown(name)} is a pass or a fail, which gives no warning before the limit "
                    "is crossed; measure a quantity that does"
                )
            if node.relation in ("==", "!="):
                raise invalid("a safe limit is an inequality, or two of them")
