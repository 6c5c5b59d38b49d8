"""Change a running study."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple, Self

from pydantic import Field

from app.domain import measurements
from app.domain.about import About, texts_of
from app.domain.amending import carried, is_same_model
from app.domain.candidates import Candidates, Listed, read_candidates, rows_of, withdrawn
from app.domain.definition import Amendment, Definition
from app.domain.effects import Effects, effects
from app.domain.errors import Unavailable, Unconfirmed
from app.domain.judging import oddities
from app.domain.resuming import UNSAFE
from app.domain.study import Study
from app.domain.table import Table
from app.domain.trials import Trial
from app.engine.jobs import Snapshot, State, Vet
from app.storage.store import Head, Store
from app.studies.candidate_lists import GivenList
from app.studies.catalogue import check_workable, read, standing
from app.studies.learning import keeping_hidden, usable
from app.studies.messages import StudyView
from app.studies.presenting import abridged
from app.studies.service import Service
from app.studies.workers import ComputeFailed


class ChangedStudy(StudyView):
    """A study after a change."""

    effects: Effects | None = Field(default=None, exclude_if=lambda effects: effects is None)
    """Only in a dry run."""

    @classmethod
    def of(cls, view: StudyView, warnings: list[str], effects: Effects | None = None) -> Self:
        fields: dict[str, Any] = dict(view) | {"warnings": view.warnings + abridged(warnings)}
        return cls(**fields, effects=effects)


class _Change(NamedTuple):
    """A change that has passed every check but that against the trials."""

    seen: Head
    study: Study
    candidates: Candidates | None
    replacement: tuple[str | None, str | None] | None
    """If the list of candidates is replaced: the new one's text, and the old one's digest."""


async def amend(service: Service, name: str, amendment: Amendment) -> ChangedStudy:
    while not await _attempt(service, name, amendment):
        pass

    def about_trials(store: Store) -> tuple[list[str], Snapshot]:
        head, study = service.cache.open(store, name)
        pending = store.trials(head, "pending")
        snapshot = service.cache.snapshot(store, head)
        found = oddities(study, Table.of(study, pending), "pending trial")
        candidates = service.cache.candidates(store, head)
        return found + _warnings(amendment, study, candidates, pending, snapshot.table), snapshot

    try:
        view = await read(service, name)
        warnings, snapshot = await service.database.read(about_trials)
        warnings = await _unsafe(service, amendment, snapshot) + warnings
    except (Unavailable, ComputeFailed) as error:
        raise Unconfirmed(f"the study was changed, but then {error}") from error
    return ChangedStudy.of(view, warnings)


async def preview(service: Service, name: str, amendment: Amendment) -> ChangedStudy:
    """Refuses what `amend` would, and writes nothing."""
    change = await _checked(service, name, amendment)

    def foresee(store: Store) -> tuple[StudyView, list[str], Effects, Snapshot] | None:
        head, old = service.cache.open(store, name)
        now = standing(service, store, head)
        then = now._replace(about=now.about.model_copy(update=texts_of(amendment)))
        rewritten: dict[int, Trial] = {}
        warnings = []
        if change and head.definition != change.seen.definition:
            return None
        if change:
            new, trials = change.study, store.trials(head)
            rewritten = _rewritten(amendment, old, new, trials.copy)
            trials = [rewritten.get(trial.id, trial) for trial in trials]
            snapshot = replace(
                now.snapshot,
                study=new,
                candidates=rows_of(change.candidates),
                table=Table.of(new, trials),
                warnings=usable(service.cache, store, new)[1],
            )
            queued = {number: rewritten.get(number, trial) for number, trial in now.queued.items()}
            then = then._replace(snapshot=snapshot, queued=queued)
            pending = [trial for trial in trials if trial.status == "pending"]
            warnings = _warnings(amendment, new, change.candidates, pending, snapshot.table)
        view, before, after = then.view(), now.snapshot, then.snapshot
        found = effects(before.study, before.table, after.study, after.table, len(rewritten))
        return view, warnings, found, after

    if not (foreseen := await service.database.read(foresee)):  # another change came between
        return await preview(service, name, amendment)
    view, warnings, found, after = foreseen
    return ChangedStudy.of(view, await _unsafe(service, amendment, after) + warnings, found)


async def _unsafe(service: Service, amendment: Amendment, snapshot: Snapshot) -> list[str]:
    pending = snapshot.table.ids[snapshot.table.having("pending")].tolist()
    if not (amendment.safe and snapshot.study.safe and pending):
        return []
    unsafe = await service.run(snapshot.study.name, Vet(snapshot, pending))
    return [f"pending trial {number}: {UNSAFE}" for number in unsafe]


def _warnings(
    amendment: Amendment,
    study: Study,
    candidates: Candidates | None,
    pending: list[Trial],
    table: Table,
) -> list[str]:
    gone = withdrawn(study, candidates, pending) if amendment.candidates else {}
    found = [f"pending trial {number}: {why}" for number, why in gone.items()]
    return found + (measurements.warnings(study, table) if amendment.outcomes else [])


def _rewritten(
    amendment: Amendment, old: Study, new: Study, trials: Callable[[], list[Trial]]
) -> dict[int, Trial]:
    touched = amendment.parameters or amendment.outcomes
    return {trial.id: trial for trial in carried(old, new, trials())} if touched else {}


async def _checked(service: Service, name: str, amendment: Amendment) -> _Change | None:
    """None if the definition and the candidates stay as they are."""

    def history(store: Store) -> tuple[Head, list[Definition], Listed | None]:
        head, _ = service.cache.open(store, name)
        only_texts = amendment.model_fields_set <= About.model_fields.keys()
        return head, store.definitions(head), None if only_texts else store.candidates(head)

    seen, past, listed = await service.database.read(history)
    definition = keeping_hidden(service.caller, amendment, past[-1]).applied_to(past[-1])
    replaces = "candidates" in amendment.model_fields_set
    same = definition.model_dump() == past[-1].model_dump()
    given, former = GivenList(amendment.candidates), GivenList(listed.points if listed else None)
    if same and not (replaces and await asyncio.to_thread(_is_news, given, listed, seen)):
        return None
    if replaces:
        listed = Listed(given.points, seen.revision + 1) if given.points else None
    new = await asyncio.to_thread(Study, definition, past)
    candidates = await asyncio.to_thread(read_candidates, new, listed)
    await check_workable(service, new, candidates, past[-1].learn_from)
    replacement = await asyncio.to_thread(lambda: (given.text, former.digest)) if replaces else None
    return _Change(seen, new, candidates, replacement)


async def _attempt(service: Service, name: str, amendment: Amendment) -> bool:
    """False if another change came between."""
    texts = texts_of(amendment)
    if not (change := await _checked(service, name, amendment)):
        if texts:
            await service.change(name, lambda store, head, _: store.describe(head, texts), True)
        return True
    seen, new, candidates, replacement = change
    definition = new.definition

    def write(store: Store, head: Head, old: Study) -> Head | None:
        if head.definition != seen.definition:
            return None
        changed = _rewritten(amendment, old, new, partial(store.trials, head))
        if definition.expire_after != old.definition.expire_after:
            expiry = {"expires_at": definition.expiry(datetime.now(UTC))}
            for trial in store.trials(head, "pending"):
                changed[trial.id] = changed.get(trial.id, trial).model_copy(update=expiry)
        state = None
        if not amendment.model_fields_set <= {"stop", "expire_after", *About.model_fields}:
            state = _fits(store.state(head)) if is_same_model(old.definition, definition) else {}
        store.save(head, list(changed.values()), state)
        head = store.revise(head, definition)
        if replacement:
            store.replace_candidates(head, *replacement)
        store.describe(head, texts)
        return head

    if revised := await service.change(name, write):
        service.cache.offer(revised, new, candidates)
    return revised is not None


def _is_news(given: GivenList, listed: Listed | None, head: Head) -> bool:
    """After a change of the definition, even the same list is to be checked anew."""
    if listed is None:
        return given.points is not None
    return listed.revision != head.revision or given.text != GivenList(listed.points).text


def _fits(state: State) -> State:
    """The engine's state without what is about the search within the old limits."""
    return {key: part for key, part in state.items() if key not in ("trust_region", "progress")}
