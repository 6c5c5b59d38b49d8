"""Queue the user's own points."""

from datetime import UTC, datetime

from app.domain.errors import located, within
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
    def add(store: Store, head: Head, study: Study) -> Changed:
        trials, now = [], datetime.now(UTC)
        for number, (place, item) in enumerate(located(body), start=head.last_trial_id + 1):
            with within(*place, "parameters"):
                point = read_queued(study, item.parameters)
            trials.append(
                Trial(
                    id=number,
                    status="queued",
                    source="queued",
                    parameters=point,
                    metadata=item.metadata,
                    created_at=now,
                )
            )
        store.save(head, trials)
        return Changed(trials=trials, warnings=[])

    return await service.write_once(name, Once("queue", key, body), add, status=201)
