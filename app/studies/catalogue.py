"""Create, list, read and delete studies."""

import asyncio
import secrets
from datetime import UTC, datetime

from app.domain.candidates import read_candidates
from app.domain.definition import NewStudy
from app.domain.errors import NameTaken, StudyNotEmpty, shown
from app.domain.pairings import check_pairings
from app.domain.queue import stranded
from app.domain.study import Study, known
from app.domain.table import Table
from app.domain.values import Array
from app.engine.jobs import CheckConstraints, Snapshot
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.messages import CandidateList, Counts, StudyList, StudyView, TrustRegionView
from app.studies.presenting import abridged, convergence
from app.studies.service import Service


async def create(service: Service, new: NewStudy, key: str | None) -> Reply:
    once = Once("create", key, new)

    def repeated(store: Store) -> Reply | None:
        if not (head := store.head(new.name)):
            return None
        if earlier := once.earlier(store, head):
            return earlier
        _check_same(store, head, new)
        return once.keep(store, head, Reply.of(_stored_view(service, store, head)))

    # Rigs post their definition at every start, which must not need a worker.
    if reply := await service.database.write(repeated):
        return reply
    # Small enough for clients that hold every number as a double, or as 32 bits.
    definition = new.definition(secrets.randbelow(2**31) if new.seed is None else new.seed)
    study = await asyncio.to_thread(Study, definition)
    candidates = await asyncio.to_thread(read_candidates, study, new.candidates)
    await check_workable(service, study, candidates)

    def write(store: Store) -> Reply:
        if reply := repeated(store):
            return reply
        head = store.add_study(definition, new.candidates, datetime.now(UTC))
        snapshot = Snapshot(study, candidates, Table.of(study, []), {}, head.turn)
        return once.keep(store, head, Reply.of(_view(store, head, snapshot), status=201))

    return await service.database.write(write)


async def check_workable(service: Service, study: Study, candidates: Array | None) -> None:
    check_pairings(study, has_candidates=candidates is not None)
    if known(study.constraints).parts:
        await service.compute.run(CheckConstraints(study, candidates))


def _check_same(store: Store, head: Head, new: NewStudy) -> None:
    held = [definition.essence() for definition in store.definitions(head)]
    wanted = new.essence() | ({"seed": held[0]["seed"]} if new.seed is None else {})
    differing = [] if wanted in held else [f for f in wanted if wanted[f] != held[-1][f]]
    if new.candidates != store.candidates(head):
        differing.append("candidates")
    if differing:
        raise NameTaken(f"the study {shown(new.name)} exists with other {' and '.join(differing)}")


async def read(service: Service, name: str) -> StudyView:
    return await service.database.read(
        lambda store: _stored_view(service, store, service.cache.open(store, name)[0])
    )


async def read_all(service: Service) -> StudyList:
    return await service.database.read(
        lambda store: StudyList(studies=[_stored_view(service, store, h) for h in store.heads()])
    )


async def read_candidate_list(service: Service, name: str) -> CandidateList:
    def work(store: Store) -> CandidateList:
        return CandidateList(candidates=store.candidates(service.cache.open(store, name)[0]) or [])

    return await service.database.read(work)


async def delete(service: Service, name: str, force: bool) -> None:
    def write(store: Store) -> None:
        head, _ = service.cache.open(store, name)
        if not force and (counts := store.count_results_and_pending(head)):
            held = ", ".join(f"{count} {status}" for status, count in counts.items())
            raise StudyNotEmpty(
                f"{shown(name)} has trials ({held}); add ?force=true to delete them"
            )
        store.delete_study(head)

    await service.database.write(write)


def _stored_view(service: Service, store: Store, head: Head) -> StudyView:
    return _view(store, head, service.cache.snapshot(store, head))


def _view(store: Store, head: Head, snapshot: Snapshot) -> StudyView:
    study, table, trust = snapshot.study, snapshot.table, snapshot.state.get("trust_region")
    queued = {t.id: t for t in store.trials(head, "queued")} if table.having("queued").any() else {}
    return StudyView(
        **dict(study.definition),
        candidate_count=None if snapshot.candidates is None else len(snapshot.candidates),
        counts=Counts(**table.counts()),
        convergence=convergence(study, table),
        trust_region=trust and TrustRegionView(restarts=trust["restarts"], length=trust["length"]),
        created_at=head.created_at,
        warnings=abridged(stranded(study, queued)) if queued else [],
    )
