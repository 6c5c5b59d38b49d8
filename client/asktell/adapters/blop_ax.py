"""Blop's `Agent`, with asktell in place of Ax."""

import re
from collections.abc import Generator, Mapping, Sequence
from typing import Any, NoReturn

from blop import ax

from asktell.adapters.blop import Optimizer
from asktell.adapters.defining import Fields, choice, create, goal, interval, merged
from asktell.client import Client
from asktell.errors import Unsupported
from asktell.loop import Context

SCALARIZED = "objective"
_CARRYING_ON = "asktell needs no checkpoint file: give study='a-name' to carry on with a study"
# A name may hold the dots and colons of an EPICS process variable.
_NAME = r"[A-Za-z_][\w.:]*"


class Agent(ax.Agent):  # type: ignore[misc]
    """Takes the arguments of `blop.ax.Agent`. It makes a new study, unless `study` names one.

    `more` holds any other field of a study's definition, such as `algorithm` or `learn_from`.
    """

    def __init__(
        self,
        sensors: Sequence[Any],
        dofs: Sequence[ax.DOF],
        objectives: Sequence[ax.Objective] | ax.ScalarizedObjective,
        evaluation_function: Any,
        acquisition_plan: Any = None,
        dof_constraints: Sequence[ax.DOFConstraint] | None = None,
        outcome_constraints: Sequence[ax.OutcomeConstraint] | None = None,
        checkpoint_path: str | None = None,
        stopping_strategy: Any = None,
        *,
        name: str | None = None,
        study: str | None = None,
        client: Client | None = None,
        context: Context | None = None,
        **more: Any,
    ) -> None:
        if checkpoint_path:
            raise Unsupported(_CARRYING_ON)
        if stopping_strategy:
            raise Unsupported("in place of a stopping_strategy, give stop={'patience': ...}")
        super().__init__(sensors, dofs, objectives, evaluation_function, acquisition_plan)
        definition = _definition(dofs, objectives, dof_constraints or (), outcome_constraints or ())
        self.study = create(client, study, name or "blop", definition, more)
        self._optimizer = Optimizer(self.study, context=context)
        self._optimizer.rows.follow(self.study.info(), merged(definition, more))

    def optimize(self, iterations: int | None = 1, n_points: int = 1) -> Generator[Any, Any]:
        """With `iterations=None`, it runs until the search has converged."""
        self._optimizer.until_converged = iterations is None
        yield from super().optimize(iterations, n_points)

    def reconfigure_search_space(self, dof_mappings: Mapping[ax.DOF, Sequence[Any]]) -> None:
        changes = {
            dof.parameter_name: dict(zip(("low", "high"), given, strict=True))
            if isinstance(dof, ax.RangeDOF)
            else {"values": given}
            for dof, given in dof_mappings.items()
        }

        def changed(parameters: Sequence[Mapping[str, Any]]) -> list[Fields]:
            return [{**each, **changes.get(each["name"], {})} for each in parameters]

        rows = self._optimizer.rows
        if unknown := sorted(changes.keys() - rows.parameters):
            raise Unsupported(f"{unknown} are not among the agent's DOFs")
        self.study.change(parameters=changed(self.study.info().parameters))
        rows.ranges = changed(rows.ranges)

    @property
    def ax_client(self) -> NoReturn:
        raise Unsupported(f"there is no Ax here. The plots are at {self.study.dashboard_url}")

    @property
    def checkpoint_path(self) -> None:
        return None

    @checkpoint_path.setter
    def checkpoint_path(self, _: str) -> None:
        raise Unsupported(_CARRYING_ON)

    @classmethod
    def from_checkpoint(cls, *_: Any, **__: Any) -> NoReturn:
        raise Unsupported(_CARRYING_ON)


def _definition(
    dofs: Sequence[ax.DOF],
    objectives: Sequence[ax.Objective] | ax.ScalarizedObjective,
    dof_constraints: Sequence[ax.DOFConstraint],
    outcome_constraints: Sequence[ax.OutcomeConstraint],
) -> Fields:
    parameters = {dof.parameter_name: _parameter(dof) for dof in dofs}
    for dof in dofs:
        for value, dependents in (getattr(dof, "dependent_parameters", None) or {}).items():
            literal = str(value).lower() if isinstance(value, bool) else repr(value)
            for name in dependents:  # Ax has checked that each depends on one value only
                parameters[name]["active_if"] = f"`{dof.parameter_name}` == {literal}"
    scalarized = isinstance(objectives, ax.ScalarizedObjective)
    outcomes = {} if scalarized else {o.name: goal(o.name, o.minimize) for o in objectives}

    def quoted(found: re.Match[str]) -> str:
        """Any name that is not known yet is a measured outcome."""
        if found[0] == "baseline":
            raise Unsupported(f"give the limit as a number, not by the baseline: {found.string}")
        if found[0] not in parameters:
            outcomes.setdefault(found[0], {"name": found[0]})
        return f"`{found[0]}`"

    known = "".join(
        rf"{re.escape(n)}(?![\w.:])|" for n in sorted(parameters | outcomes, key=len)[::-1]
    )
    names = re.compile(rf"(?<![\w.])(?:{known}{_NAME}(?![\w.:(]))")
    limits = [names.sub(r"`\g<0>`", each.ax_constraint) for each in dof_constraints]
    limits += [names.sub(quoted, each.ax_constraint) for each in outcome_constraints]
    if isinstance(objectives, ax.ScalarizedObjective):
        formula = names.sub(quoted, objectives.ax_expression)  # negated already, to minimise
        if SCALARIZED in outcomes:
            raise Unsupported(f"{SCALARIZED!r} is the name of the scalarized objective itself")
        outcomes[SCALARIZED] = goal(SCALARIZED, minimize=False) | {"formula": formula}
    return {
        "parameters": list(parameters.values()),
        "outcomes": list(outcomes.values()),
        "constraints": limits,
    }


def _parameter(dof: ax.DOF) -> Fields:
    if isinstance(dof, ax.RangeDOF):
        found = interval(dof.parameter_name, dof.bounds, dof.parameter_type == "int", dof.step_size)
        return found | {"log": dof.scaling == "log"}
    if isinstance(dof, ax.ChoiceDOF):
        return choice(dof.parameter_name, dof.values, dof.is_ordered)
    raise Unsupported(f"{dof.parameter_name!r} is neither a RangeDOF nor a ChoiceDOF")
