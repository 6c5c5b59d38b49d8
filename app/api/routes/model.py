"""Questions to the model."""

from typing import Annotated

from app.api import examples
from app.api.routes.common import Name, Running, router
from app.studies import advising
from app.studies.messages import (
    Insights,
    Predictions,
    PredictRequest,
    Recommendation,
    RecommendRequest,
)

routes = router("The model")


@routes.post("/{name}/recommend")
async def recommend(
    service: Running,
    name: Name,
    request: Annotated[RecommendRequest | None, examples.RECOMMEND] = None,
) -> Recommendation:
    """The settings that the model expects to be best, or a Pareto set of them. Creates no trial."""
    return await advising.recommend(service, name, request or RecommendRequest())


@routes.post("/{name}/predict")
async def predict(
    service: Running, name: Name, request: Annotated[PredictRequest, examples.PREDICT]
) -> Predictions:
    """The mean and standard deviation of every outcome at each point, in your units."""
    return await advising.predict(service, name, request)


@routes.get("/{name}/insights")
async def insights(service: Running, name: Name) -> Insights:
    """For each outcome: which parameters matter, the leave-one-out fit, and the noise."""
    return await advising.insights(service, name)
