"""Questions that the model answers. They store nothing, so they never change a suggestion."""

import asyncio
import logging

from app.domain.errors import NoModel, Refusal, invalid, within
from app.domain.slips import context_warnings
from app.domain.study import Study
from app.domain.values import Array, Point
from app.engine.jobs import Explain, Job, Predict, Recommend
from app.studies.idempotency import Reply
from app.studies.messages import (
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


async def predict(service: Service, name: str, request: PredictRequest) -> Reply:
    async with service.questions[name]:
        snapshot = await service.snapshot(name)
        rows = await asyncio.to_thread(_rows, snapshot.study, request.points)
        forecast = await ask(service, name, Predict(snapshot, rows))
        warnings = snapshot.warnings + forecast.warnings
        return await asyncio.to_thread(
            lambda: Reply.of(Predictions(predictions=forecast.predictions, warnings=warnings))
        )


async def recommend(service: Service, name: str, request: RecommendRequest) -> Reply:
    async with service.questions[name]:
        snapshot = await service.snapshot(name)
        scope = await asyncio.to_thread(scope_of, snapshot.study, request)
        for fidelity, target in snapshot.study.target.items():
            if scope.fixed[fidelity] != target:
                raise invalid("a recommendation is for the target fidelity", "context", fidelity)
        proposal = await ask(service, name, Recommend(snapshot, scope))
    points = [
        RecommendedPoint(
            parameters=snapshot.study.in_context(point.parameters, request.context),
            predicted=point.predicted or {},
        )
        for point in proposal.points
    ]
    warnings = snapshot.warnings + context_warnings(snapshot.study, request.context, snapshot.table)
    return Reply.of(Recommendation(points=points, warnings=warnings + proposal.warnings))


async def insights(service: Service, name: str) -> Reply:
    async with service.questions[name]:
        snapshot = await service.snapshot(name)
        found = await ask(service, name, Explain(snapshot))
    sources = {
        source: each for source, each in found.sources.items() if service.caller.sees(source)
    }
    warnings = snapshot.warnings + found.warnings
    found = found.model_copy(update={"sources": sources, "warnings": warnings})
    return await asyncio.to_thread(Reply.of, found)


def _rows(study: Study, points: list[Point]) -> Array:
    checked = []
    for index, point in enumerate(points):
        with within("points", index):
            checked.append(study.read_whole(point))
    return study.rows(checked)


async def ask[Answer](service: Service, name: str, job: Job[Answer]) -> Answer:
    try:
        return await service.run(name, job)
    except Refusal, ComputeFailed:
        raise
    except Exception as error:
        log.exception("the model of study %s failed", name)
        raise NoModel(
            f"the model could not be fitted ({type(error).__name__}); see the log"
        ) from error
