"""Questions to the model."""

import asyncio
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse

from app.api import examples
from app.api.roles import needs
from app.api.routes.common import Name, Running, router
from app.api.routes.hangup import while_wanted
from app.dashboard import report
from app.domain.insights import Insights
from app.studies import advising, findings, slicing, structures
from app.studies.messages import (
    Predictions,
    PredictRequest,
    Recommendation,
    RecommendRequest,
)

routes = router("The model")


@routes.post("/{name}/recommend", response_model=Recommendation)
@needs("read")
async def recommend(
    service: Running,
    name: Name,
    call: Request,
    request: Annotated[RecommendRequest | None, examples.RECOMMEND] = None,
) -> Response:
    """The settings that the model expects to be best, or a Pareto set of them. Creates no trial."""
    return await while_wanted(
        call, advising.recommend(service, name, request or RecommendRequest())
    )


@routes.post("/{name}/predict", response_model=Predictions)
@needs("read")
async def predict(
    service: Running,
    name: Name,
    call: Request,
    request: Annotated[PredictRequest, examples.PREDICT],
) -> Response:
    """The mean, standard deviation and 95 % interval of every outcome at each point."""
    return await while_wanted(call, advising.predict(service, name, request))


@routes.get("/{name}/insights", response_model=Insights)
async def insights(service: Running, name: Name, call: Request) -> Response:
    """For each outcome: which parameters and values matter, the fit, noise and headroom."""
    return await while_wanted(call, advising.insights(service, name))


@routes.post("/{name}/slices", response_model=slicing.Slices)
@needs("read")
async def slices(
    service: Running,
    name: Name,
    call: Request,
    request: Annotated[slicing.SliceRequest, examples.SLICES],
) -> Response:
    """Predictions along one parameter or over two, with the others held at a point."""
    return await while_wanted(call, slicing.read(service, name, request))


@routes.get("/{name}/structures", response_model=structures.Structures)
async def draw_structures(
    service: Running,
    name: Name,
    call: Request,
    parameter: Annotated[str, Query(description="A category with `smiles`.", examples=["ligand"])],
    value: Annotated[
        list[str] | None,
        Query(max_length=structures.MAX_DRAWINGS, description="By default, the first 100."),
    ] = None,
) -> Response:
    """Skeletal formulas of a category's molecules."""
    return await while_wanted(call, structures.read(service, name, parameter, value or []))


@routes.get("/{name}/report.html", response_class=HTMLResponse)
async def read_report(service: Running, name: Name, call: Request) -> Response:
    """One printable page with the results and what the model makes of them. It needs no service."""

    async def page() -> Response:
        return await asyncio.to_thread(report.page, await findings.gather(service, name))

    return await while_wanted(call, page())
