"""Ask and tell."""

from typing import Annotated

from fastapi import Response
from pydantic import Discriminator, Field, Tag

from app.api import examples
from app.api.routes.common import Key, Name, Running, respond, router
from app.domain.trials import Observation
from app.studies import observing, suggesting
from app.studies.messages import MAX_OBSERVATIONS, Changed, Suggestion, SuggestRequest

routes = router("The loop")

# Told apart by shape, so that an error speaks only of the form that was sent.
Observations = Annotated[
    Annotated[Observation, Tag("<one>")]
    | Annotated[list[Observation], Field(min_length=1, max_length=MAX_OBSERVATIONS), Tag("<many>")],
    Discriminator(lambda body: "<many>" if isinstance(body, list) else "<one>"),
]


@routes.post("/{name}/suggest", response_model=Suggestion)
async def suggest(
    service: Running,
    name: Name,
    request: Annotated[SuggestRequest | None, examples.SUGGEST] = None,
    key: Key = None,
) -> Response:
    """The next experiments, as pending trials. 409 when no point or no budget is left."""
    return respond(await suggesting.suggest(service, name, request or SuggestRequest(), key))


@routes.post("/{name}/observe", response_model=Changed)
async def observe(
    service: Running, name: Name, body: Annotated[Observations, examples.OBSERVE], key: Key = None
) -> Response:
    """Record one result or an array of them, all or nothing. They are on disk before the answer."""
    return respond(await observing.observe(service, name, body, key))
