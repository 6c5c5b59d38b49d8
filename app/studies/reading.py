"""Questions that stored trials answer."""

import asyncio

from app.domain import judging
from app.domain.trials import Status, Trial
from app.storage.store import Store
from app.studies.idempotency import Reply
from app.studies.messages import Best, TrialPage
from app.studies.observing import find_trial
from app.studies.presenting import with_formulas
from app.studies.service import Service


async def trial_page(
    service: Service,
    name: str,
    status: Status | None,
    worker: str | None,
    batch: int | None,
    after: int,
    limit: int,
) -> Reply:
    def read(store: Store) -> Reply:
        head, study = service.cache.open(store, name)
        trials = store.trials(head, status, worker, after, limit + 1, batch)
        following = trials[limit - 1].id if len(trials) > limit else None
        return Reply.of(TrialPage(trials=with_formulas(study, trials[:limit]), next=following))

    return await service.database.read(read)


async def one_trial(service: Service, name: str, trial_id: int) -> Trial:
    def read(store: Store) -> Trial:
        head, study = service.cache.open(store, name)
        return with_formulas(study, [find_trial(store, head, study, trial_id)])[0]

    return await service.database.read(read)


async def best(service: Service, name: str) -> Reply:
    def read(store: Store) -> Best:
        head, study = service.cache.open(store, name)
        table = service.cache.snapshot(store, head).table
        front = judging.best(study, table)
        chosen = front if len(front) else judging.ranked(study, table, study.constraints)[:1]
        ids = table.ids[chosen].tolist()
        found = store.trials_by_id(head, ids)
        trials = with_formulas(study, [found[number] for number in ids])
        if len(front):
            return Best(trials=trials, closest=None)
        return Best(trials=[], closest=trials[0] if trials else None)

    return await asyncio.to_thread(Reply.of, await service.database.read(read))
