"""Record and correct results."""

from datetime import UTC, datetime
from functools import partial

from app.domain import judging, measurements, reporting
from app.domain.errors import TrialNotFound, located, shown, within
from app.domain.expecting import check_expected
from app.domain.queue import stranded
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Correction, Observation, Trial
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.messages import Changed, Corrected
from app.studies.presenting import abridged, with_formulas
from app.studies.service import BRIEF_TRIALS, Service


async def observe(
    service: Service, name: str, body: Observation | list[Observation], key: str | None
) -> Reply:
    given = body if isinstance(body, list) else [body]
    # Settings are checked against every constraint, which may take a while.
    brief = len(given) <= BRIEF_TRIALS and not any(each.parameters for each in given)
    once = Once("observe", key, body)
    return await service.write_once(name, once, partial(_record, service, body), brief=brief)


def _record(
    service: Service, body: Observation | list[Observation], store: Store, head: Head, study: Study
) -> Changed:
    observations = located(body)
    trials = store.trials_by_id(head, {o.trial for _, o in observations if o.trial})
    now, last_id = datetime.now(UTC), head.last_trial_id
    order, moved = [], set()
    for place, observation in observations:
        with within(*place):
            if observation.trial is None:
                last_id += 1
                trial = reporting.recorded(study, observation, last_id, now)
            elif observation.trial in trials and observation.trial <= head.last_trial_id:
                check_expected(trials[observation.trial], observation)
                trial = reporting.observed(study, trials[observation.trial], observation, now)
            else:
                with within("trial"):
                    raise _no_trial(study, observation.trial)
        trials[trial.id] = reporting.signed(trial, trials.get(trial.id), service.caller.name)
        order.append(trial.id)
        if observation.parameters:
            moved.add(trial.id)
    impossible = _about_results(service, store, head, study, list(trials.values()))
    store.save(head, list(trials.values()))

    warnings = judging.oddities(study, Table.of(study, [trials[n] for n in moved])) if moved else []
    for (_, observation), number in zip(observations, order, strict=True):
        if (status := trials[number].status) in ("queued", "pending"):
            warnings.append(f"trial {number} has no outcome yet, so it is still {status}")
        elif status == "abandoned" and observation.status != "abandoned":
            warnings.append(f"trial {number} was set aside, and stays so; PATCH can bring it back")
    return Changed(
        trials=with_formulas(study, [trials[n] for n in order]),
        warnings=abridged(warnings + impossible),
    )


async def correct(service: Service, name: str, trial_id: int, correction: Correction) -> Corrected:
    def write(store: Store, head: Head, study: Study) -> Corrected:
        before = find_trial(store, head, study, trial_id)
        check_expected(before, correction)
        trial = reporting.corrected(study, before, correction, datetime.now(UTC))
        trial = reporting.signed(trial, before, service.caller.name)
        warnings = _about_results(service, store, head, study, [trial])
        store.save(head, [trial])
        if trial.status == "queued":
            warnings += stranded(study, {trial.id: trial})
        elif correction.parameters:
            warnings += judging.oddities(study, Table.of(study, [trial]))
        if trial.status == "abandoned" and correction.outcomes and not correction.status:
            warnings.append(
                f'trial {trial.id} stays abandoned; "status": "completed" brings it back'
            )
        return Corrected(**dict(with_formulas(study, [trial])[0]), warnings=abridged(warnings))

    return await service.change(name, write)


def _about_results(
    service: Service, store: Store, head: Head, study: Study, trials: list[Trial]
) -> list[str]:
    """Call this before they are saved, for the cache must not see what may be rolled back."""
    if not any(outcome.limited for outcome in study.outcomes.values()):
        return []
    return measurements.warnings(
        study, Table.of(study, trials), lambda: service.cache.snapshot(store, head).table
    )


def find_trial(store: Store, head: Head, study: Study, trial_id: int) -> Trial:
    if trial := store.trials_by_id(head, [trial_id]).get(trial_id):
        return trial
    raise _no_trial(study, trial_id)


def _no_trial(study: Study, trial_id: int) -> TrialNotFound:
    return TrialNotFound(f"the study {shown(study.name)} has no trial {trial_id}")
