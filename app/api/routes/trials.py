"""Stored trials."""

from typing import Annotated, TypeAlias

from fastapi import Path, Query, Response

from app.api import examples
from app.api.roles import needs
from app.api.routes.common import Batch, Key, Name, Running, one_or_many, respond, router
from app.domain.trials import Correction, Status, Trial
from app.domain.values import Label
from app.studies import observing, progress, queueing, reading
from app.studies.messages import MAX_QUEUED, Best, Changed, Corrected, QueuedPoint, TrialPage

routes = router("Trials")
Id = Annotated[int, Path(ge=1, le=2**53, description="The trial's id.", examples=[1])]
QueuedPoints: TypeAlias = one_or_many(QueuedPoint, MAX_QUEUED)  # type: ignore[valid-type]


@routes.get("/{name}/trials", response_model=TrialPage)
async def list_trials(
    service: Running,
    name: Name,
    status: Status | None = None,
    worker: Label | None = None,
    batch: Batch = None,
    after: Annotated[int, Query(ge=0, le=2**53, description="Only ids above this one.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> Response:
    """Trials by rising id, a page at a time."""
    return respond(await reading.trial_page(service, name, status, worker, batch, after, limit))


@routes.post("/{name}/trials", status_code=201, response_model=Changed)
@needs("run")
async def queue_trials(
    service: Running, name: Name, body: Annotated[QueuedPoints, examples.QUEUE], key: Key = None
) -> Response:
    """Queue your own points. Each goes to the next suggest whose context and limits it meets."""
    return respond(await queueing.enqueue(service, name, body, key))


@routes.get("/{name}/trials/{id}")
async def read_trial(service: Running, name: Name, id: Id) -> Trial:
    """One trial, with its history."""
    return await reading.one_trial(service, name, id)


@routes.patch("/{name}/trials/{id}")
async def correct_trial(
    service: Running, name: Name, id: Id, correction: Annotated[Correction, examples.CORRECT]
) -> Corrected:
    """Change values, or set a trial aside as `abandoned`. Old values stay in `history`."""
    return await observing.correct(service, name, id, correction)


@routes.get("/{name}/best", response_model=Best)
async def best(service: Running, name: Name) -> Response:
    """The best feasible measured trial or, with several goals, the Pareto set."""
    return respond(await reading.best(service, name))


@routes.get(
    "/{name}/progress",
    response_model=progress.Progress,
    responses={204: {"description": "Nothing has changed since that version"}},
)
async def read_progress(
    service: Running,
    name: Name,
    since: Annotated[str | None, Query(description="The `version` that you already have.")] = None,
) -> Response:
    """The status, feasibility and goals of all trials, as columns. Poll it with `since`."""
    reply = await progress.read(service, name, since)
    return respond(reply) if reply else Response(status_code=204)
