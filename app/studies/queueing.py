"""Queue the user's own points."""

from datetime import UTC, datetime

from app.domain.errors import located
from app.domain.queue import read_all_queued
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
        items, now = located(body), datetime.now(UTC)
        points = read_all_queued(
            study, {(*at, "parameters"): item.parameters for at, item in items}
        )
        trials = [
            Trial(
                id=head.last_trial_id + 1 + index,
                status="queued",
                source="queued",
                parameters=points[index],
                by=service.caller.name,
                metadata=item.metadata,
                created_at=now,
            )
            for index, (_, item) in enumerate(items)
        ]
        store.save(head, trials)
        return Changed(trials=trials, warnings=[])

    return await service.write_once(name, Once("queue", key, body), add, status=201)
