"""Under `max_move`: where a worker's rig is, and which of its pending trials it can reach."""

from collections.abc import Collection, Sequence

from app.domain import moves
from app.domain.study import Study
from app.domain.trials import Trial
from app.domain.values import Point
from app.storage.store import Head, Store


def position(
    store: Store, head: Head, study: Study, worker: str | None, unrun: Collection[int]
) -> tuple[list[Point], list[str]]:
    """With any warning. `unrun` has the ids of pending trials that are about to be abandoned."""
    last_run = _latest(store, head, worker, run=True, but=unrun)
    last_issued = _latest(store, head, worker, run=False)
    points = moves.position(study, last_run, last_issued)
    if not (last_run and last_issued) or last_issued.parameters in points or unrun:
        return points, []
    return points, [
        f"the rig is taken to be at trial {last_run.id}. If it ran trial {last_issued.id}, which "
        "was abandoned, the next point may be beyond max_move: report that trial, and resume"
    ]


def beyond_reach(
    store: Store, head: Head, study: Study, unrun: Sequence[Trial], skipped: Collection[int]
) -> dict[int, str]:
    """Why, by id, for each of a worker's trials that is too far from the one to be run before it.

    The rig may have reported another point since, or the limit may have been lowered.
    """
    if not (study.travels and unrun):
        return {}
    worker, batch = unrun[0].worker, unrun[0].batch or 0
    later = [trial for trial in store.trials(head, "pending", worker) if (trial.batch or 0) > batch]
    last_run = _latest(store, head, worker, run=True, but=[t.id for t in (*unrun, *later)])
    due = [trial for trial in unrun if trial.id not in skipped]
    near = moves.reachable(study, moves.position(study, last_run, None), due, len(due))
    far = {trial.id for trial in due} - {trial.id for trial in near}
    return dict.fromkeys(far, "it is beyond max_move of the point before it")


def _latest(
    store: Store, head: Head, worker: str | None, run: bool, but: Collection[int] = ()
) -> Trial | None:
    """A worker with no trial yet starts from the last that has no worker."""
    found = (store.latest(head, label, run, but) for label in dict.fromkeys([worker, None]))
    return next(filter(None, found), None)
