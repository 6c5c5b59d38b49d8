"""Questions that the model answers. They store nothing, so they never change a suggestion."""

import asyncio
import logging

from app.domain.errors import NoModel, Refusal, within
from app.domain.study import Study
from app.domain.values import Array, Point
from app.engine.jobs import Answer, Explain, Job, Predict, Recommend
from app.studies.messages import (
    Insights,
    Predictions,
    PredictRequest,
    Recommendation,
    RecommendedPoint,
    RecommendRequest,
)
from app.studies.scope import scope_of
from app.studies.service import Service
from app.studies.workers import ComputeFailed

log = logging.getLogger(__name__)


async def predict(service: Service, name: str, request: PredictRequest) -> Predictions:
    snapshot = await service.snapshot(name)
    rows = await asyncio.to_thread(_rows, snapshot.study, request.points)
    return Predictions(predictions=await _ask(service, name, Predict(snapshot, rows)))


async def recommend(service: Service, name: str, request: RecommendRequest) -> Recommendation:
    snapshot = await service.snapshot(name)
    scope = await asyncio.to_thread(scope_of, snapshot.study, request)
    proposal = await _ask(service, name, Recommend(snapshot, scope))
    points = [
        RecommendedPoint(
            parameters=point.parameters | request.context, predicted=point.predicted or {}
        )
        for point in proposal.points
    ]
    return Recommendation(points=points, warnings=proposal.warnings)


async def insights(service: Service, name: str) -> Insights:
    return Insights(outcomes=await _ask(service, name, Explain(await service.snapshot(name))))


def _rows(study: Study, points: list[Point]) -> Array:
    checked = []
    for index, point in enumerate(points):
        with within("points", index):
            checked.append(study.read_point(point, required=study.parameters))
    return study.rows(checked)


async def _ask(service: Service, name: str, job: Job[Answer]) -> Answer:
    try:
        return await service.compute.run(job)
    except (Refusal, ComputeFailed):
        raise
    except Exception as error:
        log.exception("the model of study %s failed", name)
        raise NoModel(
            f"the model could not be fitted ({type(error).__name__}); see the log"
        ) from error
