"""A repeated suggest: the first answer may have been lost, and the study may have changed since."""

import json
from collections.abc import Collection
from typing import NamedTuple

from app.domain.candidates import withdrawn
from app.domain.errors import SuggestionOutdated
from app.domain.resuming import UNSAFE
from app.domain.validity import objections
from app.engine.jobs import Vet
from app.storage.store import Head, Store
from app.studies.cache import Cache
from app.studies.idempotency import Reply
from app.studies.travelling import beyond_reach


class Repeat(NamedTuple):
    reply: Reply
    vet: Vet | None = None


def repeat(
    cache: Cache, store: Store, head: Head, earlier: Reply, unsafe: Collection[int]
) -> Repeat:
    """`unsafe` has the ids of trials that a `Vet` has ruled out."""
    study = cache.study(store, head)
    if head.revision == 1 and not (study.safe or study.travels):
        return Repeat(earlier)
    issued = store.trials_by_id(head, [trial["id"] for trial in json.loads(earlier.body)["trials"]])
    unrun = [trial for _, trial in sorted(issued.items()) if not trial.completed_at]
    points = [trial.suggested or trial.parameters for trial in unrun]
    barred = dict.fromkeys(unsafe, UNSAFE) | withdrawn(study, cache.candidates(store, head), unrun)
    barred |= {
        unrun[i].id: why.detail for i, why in objections(study, points, study.constraints).items()
    }
    barred |= beyond_reach(store, head, study, unrun, barred)
    if barred:
        raise SuggestionOutdated(
            f"this key was answered with trial {min(barred)}, which the study no longer "
            f"allows: {barred[min(barred)]}. Ask again with a new Idempotency-Key"
        )
    if not (study.safe and unrun):
        return Repeat(earlier)
    return Repeat(earlier, Vet(cache.snapshot(store, head), [trial.id for trial in unrun]))
