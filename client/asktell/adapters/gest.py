"""A generator of the gest-api standard, which Xopt, Optimas and libEnsemble drive."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gest_api import generator
from gest_api import vocs as standard

from asktell.adapters.defining import Fields, choice, create, edited, goal, interval, merged
from asktell.adapters.rows import ID, Row, Rows, log
from asktell.client import Client
from asktell.errors import Refused, Unsupported
from asktell.loop import Context


class Generator(generator.Generator):  # type: ignore[misc]
    """Suggests for `vocs` from a new study, or from the one named `study`, which then carries on.

    `context` gives the contextual variables, or fixes others: a dict, or a function that measures
    it. `more` holds any other field of a study's definition, such as `algorithm` or `learn_from`.
    """

    returns_id = True
    name = "asktell"

    def __init__(
        self,
        vocs: standard.VOCS,
        study: str | None = None,
        *,
        client: Client | None = None,
        context: Context | None = None,
        **more: Any,
    ) -> None:
        self.vocs, self._defined, self._more = vocs, _definition(vocs), more
        with _value_errors():
            self.study = create(client, study, "generator", self._defined, more)
        self._rows = Rows(self.study, context, merged(self._defined, more))

    @property
    def _constants(self) -> Fields:
        return {name: constant.value for name, constant in self.vocs.constants.items()}

    def _validate_vocs(self, vocs: standard.VOCS) -> None:
        _definition(vocs)

    def suggest(self, num_points: int | None = None) -> list[dict[str, Any]]:
        """Exactly so many points, or a ValueError. They leave out the contextual variables."""
        count = 1 if num_points is None else int(num_points)
        with _value_errors():
            self._follow_vocs()
            trials = self._rows.ask(count)
        if len(trials) < count:
            self._rows.abandon(trial.id for trial in trials)
            raise Unsupported(f"{count} points were asked for, and only {len(trials)} are left")
        return [
            {name: trial.parameters[name] for name in self._rows.settable}
            | self._constants
            | ({ID: trial.id} if self.returns_id else {})
            for trial in trials
        ]

    def ingest(self, results: list[dict[str, Any]]) -> None:
        with _value_errors():
            self._rows.tell(map(self._row, results))

    def finalize(self) -> None:
        """Abandon the points that were never evaluated."""
        if self._rows.pending:
            log.warning(
                "study %s got no result for trials %s. libEnsemble holds its last results back"
                " unless it has LibeSpecs(final_gen_send=True)",
                self.study.name,
                list(self._rows.pending),
            )
        self._rows.abandon(self._rows.pending)

    def _follow_vocs(self) -> None:
        """Users of Xopt move a bound or a limit by editing `vocs` between steps."""
        if (definition := _definition(self.vocs)) != self._defined:
            before, after = merged(self._defined, self._more), merged(definition, self._more)
            changed = self.study.change(**edited(self.study.info(), before, after))
            self._rows.follow(changed, after)
            self._defined = definition

    def _row(self, result: Row) -> Row:
        """After a crash, Xopt and Optimas give no outcomes, and each says so in its own way."""
        crashed = (
            result.get("xopt_error") == 1 or getattr(result.get("_status"), "name", "") == "FAILED"
        )
        return {**result, **dict.fromkeys(self._rows.measured)} if crashed else result


@contextmanager
def _value_errors() -> Iterator[None]:
    """The standard asks for a ValueError wherever the service refuses."""
    try:
        yield
    except Refused as refusal:
        error = Unsupported(refusal.detail)
        vars(error).update(vars(refusal))
        raise error from None


def _definition(vocs: standard.VOCS) -> Fields:
    """Observables may be anything, so they are no outcomes, and go into the trials' metadata."""
    for part in (vocs.variables, vocs.objectives, vocs.constraints):
        for name, field in part.items():
            if isinstance(field.dtype, tuple):
                raise Unsupported(f"{name!r} is an array; give each of its elements a name")
    if not vocs.objectives:
        raise Unsupported("asktell needs an objective")
    limited = [n for n in vocs.constraints if n not in vocs.objectives and n not in vocs.variables]
    return {
        "parameters": [_parameter(*item) for item in vocs.variables.items()],
        "outcomes": [_goal(*item) for item in vocs.objectives.items()]
        + [{"name": name} for name in limited],
        "constraints": [_constraint(*item) for item in vocs.constraints.items()],
    }


def _parameter(name: str, variable: standard.BaseVariable) -> Fields:
    if isinstance(variable, standard.DiscreteVariable):
        # A set has another order in each process, and the definition must not change with it.
        found = choice(name, sorted(variable.values, key=repr))
        return found | {"values": sorted(found["values"])} if "values" in found else found
    if not isinstance(variable, standard.ContinuousVariable):
        raise Unsupported(f"the variable {name!r} is a {type(variable).__name__}")
    whole = "int" in getattr(variable.dtype, "__name__", str(variable.dtype))
    found = interval(name, variable.domain, whole)
    bounded = all(map(math.isfinite, variable.domain))
    if isinstance(variable, standard.ContextualVariable):
        return (found if bounded else {"name": name, "type": found["type"]}) | {"context": True}
    if not bounded:
        raise Unsupported(f"the variable {name!r} needs finite bounds")
    return found


def _goal(name: str, objective: standard.BaseObjective) -> Fields:
    if not isinstance(objective, standard.MinimizeObjective | standard.MaximizeObjective):
        raise Unsupported(
            f"the objective {name!r} must be MINIMIZE or MAXIMIZE. To explore it, choose either,"
            " and add algorithm={'acquisition': {'type': 'sigma'}}"
        )
    return goal(name, isinstance(objective, standard.MinimizeObjective))


def _constraint(name: str, limit: standard.BaseConstraint) -> str:
    match limit:
        case standard.LessThanConstraint():
            return f"`{name}` < {limit.value!r}"
        case standard.GreaterThanConstraint():
            return f"`{name}` > {limit.value!r}"
        case standard.BoundsConstraint():
            return f"{limit.range[0]!r} <= `{name}` <= {limit.range[1]!r}"
    raise Unsupported(f"the constraint {name!r} is a {type(limit).__name__}")
