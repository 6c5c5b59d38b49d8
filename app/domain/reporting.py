"""How an observation or a correction changes a trial. An observation never overwrites a result."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, cast

from app.domain.definition import Outcome
from app.domain.errors import (
    Fault,
    Refusal,
    ResultConflict,
    invalid,
    not_among,
    pointer,
    shown,
    within,
)
from app.domain.parameters import RangeParameter
from app.domain.study import Study
from app.domain.trials import (
    Correction,
    Gradients,
    Observation,
    Report,
    Revision,
    Side,
    Status,
    Trial,
)
from app.domain.values import MAX_METADATA_CHARACTERS, json_length


def recorded(study: Study, observation: Observation, trial_id: int, now: datetime) -> Trial:
    """A new trial for an experiment of the caller's own."""
    with within("parameters"):
        point = study.read_whole(observation.parameters)
    blank = Trial(id=trial_id, status="pending", source="user", parameters=point, created_at=now)
    return observed(study, blank, observation, now)


def observed(study: Study, trial: Trial, observation: Observation, now: datetime) -> Trial:
    changes = _changes(study, trial, observation, erase=False)
    status = changes["status"] = _status_after(trial, observation, bool(changes["outcomes"]))
    for field in ("outcomes", "noise", "parameters") if trial.completed_at else ():
        for name, old in getattr(trial, field).items():
            if (new := changes[field][name]) != old:
                held = f"has {field} {shown(name)} = {shown(old)}, not {shown(new)}"
                raise _conflict(study, trial, held, field, name)
    for name, number in trial.outcomes.items():
        if (side := changes["censored"].get(name)) != (held_side := trial.censored.get(name)):
            held = f"has {shown(name)} {held_side or 'exactly'} {shown(number)}"
            raise _conflict(study, trial, f"{held}, not {side or 'exactly'} that", "outcomes", name)
    for outcome, slopes in trial.gradients.items():
        if not slopes.items() <= changes["gradients"][outcome].items():
            raise _conflict(study, trial, f"has the gradient {shown(slopes)}", "gradients", outcome)
    if trial.completed_at and status != trial.status:
        raise _conflict(study, trial, f"is {trial.status}, not {status}", "status")
    changes["worker"] = trial.worker or observation.worker
    # A clash of notes is no reason to turn a result away, so the old ones go to the history.
    overwrites = any(changes["metadata"][key] != old for key, old in trial.metadata.items())
    return _updated(study, trial, changes, now, keep_history=overwrites)


def corrected(study: Study, trial: Trial, correction: Correction, now: datetime) -> Trial:
    changes = _changes(study, trial, correction, erase=True)
    status = correction.status or trial.status
    if correction.status is None and status == "abandoned":
        # Expired or given up before any result, and so not set aside.
        status = "completed" if changes["outcomes"] and not trial.completed_at else status
    elif correction.status is None and status != "failed":
        waiting: Status = "queued" if status == "queued" else "pending"
        status = "completed" if changes["outcomes"] else waiting
    changes["status"] = status
    differs = any(getattr(trial, field) != new for field, new in changes.items())
    return _updated(study, trial, changes, now, keep_history=differs)


def abandoned(pending: Trial) -> Trial:
    """Given up by the service. A result that comes late still completes it."""
    return pending.model_copy(update={"status": "abandoned", "expires_at": None})


def signed(trial: Trial, before: Trial | None, by: str | None) -> Trial:
    """With the name of the key that changed it. One that only repeats a result does not sign."""
    return trial if trial.by == by or trial == before else trial.model_copy(update={"by": by})


def check_result(outcome: Outcome, trial: Trial) -> None:
    """Refuse what cannot be said of that kind of result."""
    name = outcome.name
    if outcome.binary:
        why, fields = "is a pass or a fail", ["censored", "noise", "gradients"]
    elif name in trial.censored:
        why, fields = "is only a bound", ["gradients"]
    else:
        return
    for field in fields:
        if name in getattr(trial, field):
            raise invalid(f"{shown(name)} {why}, so it takes no {shown(field)}", field, name)


def _status_after(trial: Trial, observation: Observation, has_outcomes: bool) -> Status:
    if trial.status == "abandoned" and trial.completed_at:
        return "abandoned"  # set aside: a result sent again must not bring it back
    if observation.status:
        return observation.status
    brings_news = any(
        measurement is not None and name not in trial.outcomes
        for name, measurement in observation.outcomes.items()
    )
    return "completed" if has_outcomes and brings_news else trial.status


def _changes(study: Study, trial: Trial, report: Report, erase: bool) -> dict[str, Any]:
    """The trial's fields with the report laid over them. With `erase`, a null removes a value."""
    with within("parameters"):
        run = study.read_point(report.parameters)
        if report.outcomes or report.status in ("completed", "failed"):
            # A result needs the context that a queued point left open.
            study.read_point(run, [n for n in study.parameters if n not in trial.parameters])
        point = trial.parameters | {k: v for k, v in run.items() if v != trial.parameters.get(k)}
        if run:  # a setting that the change has made inactive goes to the history
            kept = run.keys() | study.conditions.inactive(trial.parameters)
            point = study.conditions.blanked(point, kept)
            study.conditions.need_values(point)
    with within("outcomes"):
        outcomes = _merged(study, trial.outcomes, report.outcomes, erase, Outcome.read)
    with within("noise"):
        noise = _merged(study, trial.noise, report.noise, erase, lambda _, sd: sd)
    for name in noise.keys() - outcomes.keys():
        if report.noise.get(name) is not None and name not in report.outcomes:
            raise invalid(f"{shown(name)} has no value for this noise to belong to", "noise", name)
        del noise[name]
    if report.status == "completed" and not outcomes:
        raise invalid("a trial needs at least one outcome to be completed", "status")
    return {
        "parameters": point,
        "outcomes": outcomes,
        "censored": _censored(trial, report, outcomes, erase),
        "noise": noise,
        "gradients": _gradients(study, trial, report, outcomes, erase),
        "metadata": _metadata(trial, report),
    }


def _censored(
    trial: Trial, report: Report, outcomes: Mapping[str, float], erase: bool
) -> dict[str, Side]:
    """A number that is given without a side is exact, whatever it was before."""
    sides = {
        name: side for name, side in trial.censored.items() if report.outcomes.get(name) is None
    }
    for name, side in report.censored.items():
        if side and name not in outcomes and name not in report.outcomes:
            detail = f"{shown(name)} has no measured value to be {side}"
            raise invalid(f'{detail}; give the bound in "outcomes"', "censored", name)
        if side:
            sides[name] = side
        elif erase:
            sides.pop(name, None)
    return {name: side for name, side in sides.items() if name in outcomes}


def _metadata(trial: Trial, report: Report) -> dict[str, Any]:
    merged = trial.metadata | report.metadata
    if trial.metadata and report.metadata:
        size = json_length(merged)
        # What is stored above the limit may still be sent again, or cut down.
        if size > max(MAX_METADATA_CHARACTERS, json_length(trial.metadata)):
            detail = (
                f"with what trial {trial.id} holds, the metadata would be {size} characters of "
                f"JSON, and may be {MAX_METADATA_CHARACTERS}"
            )
            raise invalid(detail, "metadata")
    return merged


def _gradients(
    study: Study, trial: Trial, report: Report, outcomes: Mapping[str, float], erase: bool
) -> Gradients:
    gradients = {name: dict(trial.gradients.get(name, {})) for name in outcomes}
    for outcome, slopes in report.gradients.items():
        if outcome not in outcomes:
            raise invalid(
                f"{shown(outcome)} has no measured value in this trial", "gradients", outcome
            )
        for name, slope in slopes.items():
            with within("gradients", outcome, name):
                if not isinstance(study.parameter(name), RangeParameter):
                    raise invalid(
                        f"{shown(name)} is not a float or an int, so it has no derivative"
                    )
            if slope is not None:
                gradients[outcome][name] = slope
            elif erase:
                gradients[outcome].pop(name, None)
    return {outcome: slopes for outcome, slopes in gradients.items() if slopes}


def _merged(
    study: Study,
    old: Mapping[str, float],
    new: Mapping[str, float | None],
    erase: bool,
    read: Callable[[Outcome, float], float],
) -> dict[str, float]:
    merged = dict(old)
    for name, number in new.items():
        # A rig that is under way may still report an outcome that the study has just dropped.
        if not isinstance(outcome := study.inherited.get(name), Outcome):
            raise invalid(not_among(name, "a measured outcome", study.measured), name)
        if number is None:
            if erase:
                merged.pop(name, None)
        elif name in study.measured or name not in study.outcomes:
            try:
                merged[name] = read(outcome, number)
            except Refusal:
                with within(name):  # entered only now, as it costs more than reading a result
                    raise
        else:
            raise invalid(f"{shown(name)} is computed from its formula; leave it out", name)
    return merged


def _updated(
    study: Study, trial: Trial, changes: dict[str, Any], now: datetime, keep_history: bool
) -> Trial:
    if trial.issued_at and changes["parameters"] != trial.parameters:
        changes["suggested"] = trial.suggested or trial.parameters
    has_result = changes["outcomes"] or changes["status"] == "failed" or trial.completed_at
    if changes["status"] == "pending":
        changes["completed_at"] = None
    else:
        changes["completed_at"] = (trial.completed_at or now) if has_result else None
        changes["expires_at"] = None
    if keep_history:
        kept = {
            name: getattr(trial, name) for name in Revision.model_fields if name != "changed_at"
        }
        changes["history"] = [*trial.history, Revision(changed_at=now, **kept)]
    updated = trial.model_copy(update=changes)
    for name in (*updated.censored, *updated.noise, *updated.gradients):
        check_result(cast(Outcome, study.inherited[name]), updated)
    return updated


def _conflict(study: Study, trial: Trial, held: str, *path: str) -> ResultConflict:
    detail = (
        f"trial {trial.id} {held}. To correct it or set it aside, use "
        f'PATCH /studies/{study.name}/trials/{trial.id}; for a replicate, leave out "trial"'
    )
    return ResultConflict(detail, [Fault(pointer(*path), detail)])
