"""Queue the user's own points."""

from datetime import UTC, datetime

from app.domain.errors import within
from app.domain.queue import read_queued
from app.domain.study import Study
from app.domain.trials import Trial
from app.storage.store import Head, Store
from app.studies.idempotency import Once, Reply
from app.studies.messages import Changed, QueuedPoint
from app.studies.service import Service


async def enqueue(
    service: Service, name: str, body: QueuedPoint | list[QueuedPoint], key: str | None
) -> Reply:
    def write(store: Store) -> Reply:
        head, study = service.cache.open(store, name)
        return Once("queue", key, body).run(
            store, head, lambda: _add(store, head, study, body), 201
        )

    return await service.database.write(write)


def _add(store: Store, head: Head, study: Study, body: QueuedPoint | list[QueuedPoint]) -> Changed:
    trials, now = [], datetime.now(UTC)
    for index, item in enumerate(body if isinstance(body, list) else [body]):
        with within(*([index] if isinstance(body, list) else []), "parameters"):
            point = read_queued(study, item.parameters)
        trials.append(
            Trial(
                id=head.last_trial_id + 1 + index,
                status="queued",
                source="queued",
                parameters=point,
                metadata=item.metadata,
                created_at=now,
            )
        )
    store.save(head, trials)
    return Changed(trials=trials, warnings=[])
