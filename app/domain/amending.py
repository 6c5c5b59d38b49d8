"""Carry trials over to a new definition, or refuse if their values would change meaning."""

from collections.abc import Sequence

from app.domain.definition import Definition, Outcome
from app.domain.errors import Invalid, invalid, not_among, shown, within
from app.domain.lineage import Carry, Variable, variables
from app.domain.reporting import check_result
from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Point


def carried(old: Study, new: Study, trials: Sequence[Trial]) -> list[Trial]:
    """The trials that have to be written again."""
    carry = Carry.between(old.definition, new.definition)
    origins = {name: source for source, name in carry.renames.items()}
    stored = {name for trial in trials for name in (*trial.parameters, *trial.outcomes)}
    after = [_carried(new, carry, t) for t in trials] if carry or new.conditions else trials
    places = [
        (field, index, given)
        for field in ("parameters", "outcomes")
        for index, given in enumerate(getattr(new.definition, field))
    ]
    for field, index, given in places:
        with within(field, index):
            _check_rename(old, new, given, carry, stored)
    for field, index, given in places:
        with within(field, index):
            if (origin := origins.get(given.name, given.name)) in stored:
                _check_meaning(old.inherited[origin], given)
            if field == "parameters":
                _check_settings(new, given.name, after)
            elif given.binary:
                _check_results(given, after)
    return [trial for trial, before in zip(after, trials, strict=True) if trial != before]


def is_same_model(old: Definition, new: Definition) -> bool:
    """Whether they differ at most in where to search and for how long."""
    bounds = {"__all__": {"low", "high", "max_move", "renamed_from", "previous_value"}}
    before, after = (
        each.model_dump(
            include={"parameters", "outcomes", "algorithm", "learn_from"},
            exclude={"parameters": bounds, "outcomes": bounds},
        )
        for each in (old, new)
    )
    return before == after


def _check_rename(old: Study, new: Study, given: Variable, carry: Carry, stored: set[str]) -> None:
    source, before = given.renamed_from, variables(old.definition)
    if source is None or source == given.name:
        return
    if given.name in before:
        if source in before and before[given.name].renamed_from != source:
            raise invalid(f"{shown(given.name)} exists already; rename it first", "renamed_from")
    elif source not in before:
        raise invalid(not_among(source, "a name in this study", before), "renamed_from")
    elif carry.renames[source] != given.name or source in variables(new.definition):
        raise invalid(f"the values of {shown(source)} can go to one name only", "renamed_from")
    elif given.name in stored:
        raise invalid(f"{shown(given.name)} still holds a removed column's values", "name")


def _check_meaning(before: Variable, after: Variable) -> None:
    advice = f"trials hold values of {shown(before.name)}, so give it a new name instead"
    if isinstance(before, Outcome) != isinstance(after, Outcome):
        raise invalid(f"a parameter and an outcome cannot change places: {advice}", "name")
    if before.unit and after.unit and before.unit != after.unit:
        raise invalid(f"the unit cannot change from {shown(before.unit)}: {advice}", "unit")
    if isinstance(after, Outcome) and after.formula is not None:
        raise invalid(f"a measured outcome cannot become a formula: {advice}", "formula")


def _check_settings(study: Study, name: str, trials: Sequence[Trial]) -> None:
    parameter = study.parameters[name]
    for trial in trials:
        if trial.parameters.get(name) is None:
            waiting = trial.source == "queued" and not trial.issued_at
            if name in study.conditions.of:
                needed = name in study.conditions.lacking(trial.parameters)
            else:
                needed = not (parameter.context and waiting and name not in trial.parameters)
            if needed:
                detail = f'trial {trial.id} has no {shown(name)}: give "previous_value", the value'
                raise invalid(f'{detail} that it had so far, or "renamed_from"', "previous_value")
            continue
        try:
            for point in (trial.parameters, trial.suggested or trial.parameters):
                if (setting := point.get(name)) is not None:
                    parameter.read(setting)
        except Invalid as error:
            raise _misfit(trial, error) from None


def _check_results(outcome: Outcome, trials: Sequence[Trial]) -> None:
    for trial in (trial for trial in trials if outcome.name in trial.outcomes):
        try:
            outcome.read(trial.outcomes[outcome.name])
            check_result(outcome, trial)
        except Invalid as error:
            raise _misfit(trial, error) from None


def _misfit(trial: Trial, error: Invalid) -> Invalid:
    return invalid(f"trial {trial.id} would no longer fit: {error.detail}", "type")


def _carried(study: Study, carry: Carry, trial: Trial) -> Trial:
    def point(old: Point) -> Point:
        """A value that was issued or run stays on record, though it is now inactive."""
        had = [name for name, setting in carry.renamed(old).items() if setting is not None]
        return study.conditions.blanked(carry.point(old), () if trial.status == "queued" else had)

    changes = {
        "parameters": point(trial.parameters),
        "suggested": trial.suggested and point(trial.suggested),
        "outcomes": carry.renamed(trial.outcomes),
        "censored": carry.renamed(trial.censored),
        "noise": carry.renamed(trial.noise),
        "gradients": {n: carry.renamed(g) for n, g in carry.renamed(trial.gradients).items()},
        "predicted": trial.predicted and carry.renamed(trial.predicted),
    }
    return trial.model_copy(update=changes)
