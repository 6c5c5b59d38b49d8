"""Ask and tell."""

from typing import Annotated, TypeAlias

from fastapi import Response

from app.api import examples
from app.api.roles import needs
from app.api.routes.common import Key, Name, Running, one_or_many, respond, router
from app.domain.trials import Observation
from app.studies import observing, suggesting
from app.studies.messages import MAX_OBSERVATIONS, Changed, Suggestion, SuggestRequest

routes = router("The loop")

Observations: TypeAlias = one_or_many(Observation, MAX_OBSERVATIONS)  # type: ignore[valid-type]


@routes.post("/{name}/suggest", response_model=Suggestion)
@needs("run")
async def suggest(
    service: Running,
    name: Name,
    request: Annotated[SuggestRequest | None, examples.SUGGEST] = None,
    key: Key = None,
) -> Response:
    """The next experiments, as pending trials. 409 when no point or no budget is left."""
    return respond(await suggesting.suggest(service, name, request or SuggestRequest(), key))


@routes.post("/{name}/observe", response_model=Changed)
@needs("run")
async def observe(
    service: Running, name: Name, body: Annotated[Observations, examples.OBSERVE], key: Key = None
) -> Response:
    """Record one result or an array of them, all or nothing. They are on disk before the answer."""
    return respond(await observing.observe(service, name, body, key))
