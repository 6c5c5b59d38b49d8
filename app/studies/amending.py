"""Change a running study."""

import asyncio
from datetime import UTC, datetime

from app.domain import measurements
from app.domain.about import About, texts_of
from app.domain.amending import carried, is_same_model
from app.domain.candidates import Listed, read_candidates, withdrawn
from app.domain.definition import Amendment, Definition
from app.domain.errors import Unavailable, Unconfirmed
from app.domain.judging import oddities
from app.domain.study import Study
from app.domain.table import Table
from app.engine.jobs import State
from app.storage.store import Head, Store
from app.studies.candidate_lists import GivenList
from app.studies.catalogue import check_workable, read
from app.studies.learning import keeping_hidden
from app.studies.messages import StudyView
from app.studies.presenting import abridged
from app.studies.service import Service


async def amend(service: Service, name: str, amendment: Amendment) -> StudyView:
    while not await _attempt(service, name, amendment):
        pass

    def about_trials(store: Store) -> list[str]:
        head, study = service.cache.open(store, name)
        pending = store.trials(head, "pending")
        found = oddities(study, Table.of(study, pending), "pending trial")
        if amendment.candidates:
            gone = withdrawn(study, service.cache.candidates(store, head), pending)
            found += [f"pending trial {number}: {why}" for number, why in gone.items()]
        if amendment.outcomes:
            found += measurements.warnings(study, service.cache.snapshot(store, head).table)
        return found

    try:
        view, warnings = await read(service, name), await service.database.read(about_trials)
    except Unavailable as error:
        raise Unconfirmed(f"the study was changed, but then {error.detail}") from error
    return view.model_copy(update={"warnings": view.warnings + abridged(warnings)})


async def _attempt(service: Service, name: str, amendment: Amendment) -> bool:
    """False if another change came between."""

    def history(store: Store) -> tuple[Head, list[Definition], Listed | None]:
        head, _ = service.cache.open(store, name)
        only_texts = amendment.model_fields_set <= About.model_fields.keys()
        return head, store.definitions(head), None if only_texts else store.candidates(head)

    seen, past, listed = await service.database.read(history)
    definition = keeping_hidden(service.caller, amendment, past[-1]).applied_to(past[-1])
    texts = texts_of(amendment)
    replaces = "candidates" in amendment.model_fields_set
    same = definition.model_dump() == past[-1].model_dump()
    given, former = GivenList(amendment.candidates), GivenList(listed.points if listed else None)
    if same and not (replaces and await asyncio.to_thread(_is_news, given, listed, seen)):
        if texts:
            await service.change(name, lambda store, head, _: store.describe(head, texts), True)
        return True
    if replaces:
        listed = Listed(given.points, seen.revision + 1) if given.points else None
    new = await asyncio.to_thread(Study, definition, past)
    candidates = await asyncio.to_thread(read_candidates, new, listed)
    await check_workable(service, new, candidates, past[-1].learn_from)
    replacement = await asyncio.to_thread(lambda: (given.text, former.digest)) if replaces else None

    def write(store: Store, head: Head, old: Study) -> Head | None:
        if head.definition != seen.definition:
            return None
        changed = {}
        if amendment.parameters or amendment.outcomes:
            changed = {trial.id: trial for trial in carried(old, new, store.trials(head))}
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
