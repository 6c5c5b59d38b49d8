"""Create, list, read and delete studies."""

import asyncio
import secrets
from collections.abc import Collection, Hashable
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from app.domain import costs
from app.domain.about import About, texts_of
from app.domain.access import Caller
from app.domain.candidates import Candidates, Listed, read_candidates, rows_of
from app.domain.definition import NewStudy
from app.domain.errors import NameTaken, StudyNotEmpty, shown
from app.domain.pairings import check_pairings
from app.domain.queue import stranded
from app.domain.study import Study, known
from app.domain.table import Table
from app.domain.trials import Trial
from app.engine.jobs import Check, Snapshot
from app.storage.store import Head, Store
from app.studies.candidate_lists import GivenList
from app.studies.idempotency import Once, Reply
from app.studies.learning import check_sources, learners, usable
from app.studies.messages import Counts, StudyList, StudyView, TrustRegionView
from app.studies.presenting import abridged, convergence
from app.studies.service import Service


async def create(service: Service, new: NewStudy, key: str | None) -> Reply:
    service.caller.require_sight(new.name)
    once, given = Once("create", key, new), GivenList(new.candidates)
    await asyncio.to_thread(once.prepare)
    listed = await asyncio.to_thread(lambda: given.text)
    compared: set[Hashable] = set()  # so that a second run, which holds the writer, is quick

    def existing(store: Store) -> Reply | None:
        if not (head := store.head(new.name)):
            return None
        if earlier := once.earlier(store, head):
            return earlier
        if head.definition not in compared:
            _check_same(service.caller, store, head, new, given)
            compared.add(head.definition)
        return once.keep(store, head, Reply.of(standing(service, store, head).view()))

    # Rigs post their definition at every start, which must not need a worker.
    if reply := await service.database.change(existing):
        return reply
    study, candidates = await _checked(service, new)

    def add(store: Store) -> Reply | None:
        if store.head(new.name):
            return None
        head = store.add_study(study.definition, listed, datetime.now(UTC))
        store.describe(head, texts_of(new))
        service.cache.offer(head, study, candidates)
        snapshot = Snapshot(study, rows_of(candidates), Table.of(study, []), {}, head.turn)
        view = Standing(head, store.about(head), snapshot, {}, service.caller).view()
        return once.keep(store, head, Reply.of(view, status=201))

    async with service.lock(f"{new.name}/change"):
        while not reply:  # another caller may have created it meanwhile
            reply = await service.database.write(add) or await service.database.change(existing)
    return reply


async def check(service: Service, new: NewStudy) -> None:
    """Refuses what `create` would, and writes nothing."""
    service.caller.require_sight(new.name)

    def exists(store: Store) -> bool:
        if head := store.head(new.name):
            _check_same(service.caller, store, head, new, GivenList(new.candidates))
        return head is not None

    if not await service.database.read(exists):
        await _checked(service, new)


async def _checked(service: Service, new: NewStudy) -> tuple[Study, Candidates | None]:
    service.caller.require("manage")
    # Small enough for clients that hold every number as a double, or as 32 bits.
    definition = new.definition(secrets.randbelow(2**31) if new.seed is None else new.seed)
    study = await asyncio.to_thread(Study, definition)
    candidates = await asyncio.to_thread(
        read_candidates, study, Listed(new.candidates, 1) if new.candidates else None
    )
    await check_workable(service, study, candidates)
    return study, candidates


async def check_workable(
    service: Service, study: Study, candidates: Candidates | None, kept: Collection[str] = ()
) -> None:
    """`kept` are the sources that the study has had so far."""
    check_pairings(study, has_candidates=candidates is not None)
    if study.definition.learn_from:
        await service.database.read(lambda store: check_sources(service.cache, store, study, kept))
    structures = any(getattr(each, "smiles", None) for each in study.definition.parameters)
    if known(study.constraints).parts or study.cost or structures:
        await service.run(study.name, Check(study, rows_of(candidates)))


def _check_same(caller: Caller, store: Store, head: Head, new: NewStudy, given: GivenList) -> None:
    # Or the answer would tell whether a guess at a hidden source was right.
    held = [caller.visible(definition).essence() for definition in store.definitions(head)]
    wanted = caller.visible(new).essence() | ({"seed": held[0]["seed"]} if new.seed is None else {})
    differing = [] if wanted in held else [f for f in wanted if wanted[f] != held[-1][f]]
    if not given.was_ever_of(store, head):
        differing.append("candidates")
    if differing:
        raise NameTaken(f"the study {shown(new.name)} exists with other {' and '.join(differing)}")


async def read(service: Service, name: str) -> StudyView:
    found = await service.database.read(
        lambda store: standing(service, store, service.cache.open(store, name)[0])
    )
    return await asyncio.to_thread(found.view)


async def read_all(service: Service, tags: Collection[str] = ()) -> StudyList:
    """The studies that have every one of the tags."""

    def tagged(store: Store) -> list[Standing]:
        heads = (h for h in store.heads() if not tags or set(tags) <= set(store.about(h).tags))
        return [standing(service, store, head) for head in heads]

    found = await service.database.read(tagged)
    return await asyncio.to_thread(lambda: StudyList(studies=[each.view() for each in found]))


async def read_candidate_list(service: Service, name: str) -> Reply:
    """A `CandidateList` that today's definition would accept."""

    def read(store: Store) -> str | None:
        head, study = service.cache.open(store, name)
        if store.candidates_revision(head) == head.revision:
            return store.candidates_json(head)  # parsing a long one would stop every thread
        candidates = service.cache.candidates(store, head)
        return GivenList(candidates.entries(study)).text if candidates else None

    listed = await service.database.read(read)
    return Reply(200, f'{{"candidates":{listed or "[]"}}}')


async def delete(service: Service, name: str, force: bool) -> None:
    def write(store: Store) -> None:
        head, _ = service.cache.open(store, name)
        if not force and (counts := store.count_results_and_pending(head)):
            held = ", ".join(f"{count} {status}" for status, count in counts.items())
            raise StudyNotEmpty(
                f"{shown(name)} has trials ({held}); add ?force=true to delete them"
            )
        if not force and (others := learners(service.cache, store, name)):
            who = shown(others) if all(map(service.caller.sees, others)) else "other studies"
            raise StudyNotEmpty(f"{who} learn from {shown(name)}; add ?force=true to delete it")
        store.delete_study(head)

    async with service.lock(f"{name}/change"):
        await service.database.write(write)


class Standing(NamedTuple):
    """What a view needs from the database, so that it can be made with no transaction open."""

    head: Head
    about: About
    snapshot: Snapshot
    queued: dict[int, Trial]
    caller: Caller

    def view(self) -> StudyView:
        head, about, snapshot, queued, caller = self
        study, table, trust = snapshot.study, snapshot.table, snapshot.state.get("trust_region")
        return StudyView(
            **dict(caller.visible(study.definition)),
            **dict(about),
            candidate_count=None if snapshot.candidates is None else len(snapshot.candidates),
            counts=Counts(**table.counts()),
            convergence=convergence(snapshot),
            trust_region=trust
            and TrustRegionView(restarts=trust["restarts"], length=trust["length"]),
            created_at=head.created_at,
            spent_cost=costs.spent(study, table) if study.cost else None,
            warnings=snapshot.warnings + (abridged(stranded(study, queued)) if queued else []),
        )


def standing(service: Service, store: Store, head: Head) -> Standing:
    snapshot = service.cache.snapshot(store, head)
    snapshot = replace(snapshot, warnings=usable(service.cache, store, snapshot.study)[1])
    queued = store.trials(head, "queued") if snapshot.table.having("queued").any() else []
    by_id = {trial.id: trial for trial in queued}
    return Standing(head, store.about(head), snapshot, by_id, service.caller)
