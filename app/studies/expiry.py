"""Abandon pending trials whose time is up."""

import asyncio
import logging
from datetime import UTC, datetime
from functools import partial

from app.domain.reporting import abandoned
from app.storage.database import Database
from app.storage.store import Store

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 1


async def expire_forever(database: Database) -> None:
    while True:
        try:
            now = datetime.now(UTC)
            for name in await database.read(partial(Store.with_expired_trials, now=now)):
                await database.change(partial(_expire, name=name, now=now))
        except Exception as error:
            log.error("could not expire trials: %s", error)
        await asyncio.sleep(INTERVAL_SECONDS)


def _expire(store: Store, name: str, now: datetime) -> None:
    if head := store.head(name):
        late = [t for t in store.trials(head, "pending") if t.expires_at and t.expires_at <= now]
        store.save(head, [abandoned(trial) for trial in late])
