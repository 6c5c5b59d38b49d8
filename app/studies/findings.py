"""All that a report shows, in the shapes in which the API gives it."""

import json
from collections.abc import Awaitable
from datetime import UTC, datetime
from typing import Any

from app.domain.errors import Infeasible, NoModel, SpaceExhausted
from app.domain.study import Study
from app.domain.values import Point
from app.engine.jobs import Snapshot
from app.studies import advising, catalogue, progress, reading, slicing, structures
from app.studies.idempotency import Reply
from app.studies.messages import RecommendRequest
from app.studies.service import Service

NEWEST_TRIALS = 400  # a whole plate
SLICED = 12
MOST_MOLECULES = 48
HELPFUL = 12  # so many values are listed before the reader asks for more

type Findings = dict[str, Any]


async def gather(service: Service, name: str) -> Findings:
    snapshot = await service.snapshot(name)
    after = snapshot.table.ids[-NEWEST_TRIALS - 1] if len(snapshot.table) > NEWEST_TRIALS else 0
    page = reading.trial_page(service, name, None, None, None, int(after), NEWEST_TRIALS)
    found = {
        "trials": (await _parsed(page))["trials"],
        "best": await _parsed(reading.best(service, name)),
        "progress": await _parsed(progress.read(service, name, None)),
        "study": await catalogue.read(service, name),
        "made_at": datetime.now(UTC),
    }
    if snapshot.table.having("completed").any():
        try:
            await _add_model(service, snapshot, found)
        except (NoModel, Infeasible, SpaceExhausted) as refusal:
            found["trouble"] = refusal.detail
    found["structures"] = {
        name: await structures.drawn(service, snapshot.study, name, values)
        for name, values in _molecules(snapshot.study, found).items()
    }
    return found


async def _add_model(service: Service, snapshot: Snapshot, found: Findings) -> None:
    """Under the newest result's context."""
    study, table = snapshot.study, snapshot.table
    found["insights"] = await _parsed(advising.insights(service, study.name))
    newest = study.point(table.rows[table.having("completed")][-1])
    context = {name: newest[name] for name, each in study.parameters.items() if each.context}
    asking = advising.recommend(service, study.name, RecommendRequest(context=context))
    found["recommendation"] = await _parsed(asking)
    for first in found["recommendation"]["points"][:1]:
        request = _slices_of(study, first["parameters"], found["insights"]["outcomes"])
        async with service.questions[study.name]:
            found["slices"] = await slicing.slices(service, snapshot, request)


def _slices_of(study: Study, point: Point, insights: dict[str, Any]) -> slicing.SliceRequest:
    """Along the parameters that matter most to any goal, and over the first two."""
    telling = [insights[g.name] for g in study.goals if g.name in insights] or insights.values()
    ranked = sorted(
        (name for name in study.parameters if point[name] is not None),
        key=lambda name: -max((each["importance"].get(name, 0) for each in telling), default=0),
    )
    along = [[name] for name in ranked[:SLICED]] + [ranked[:2]] * (len(ranked) > 1)
    return slicing.SliceRequest(point=point, along=along)


def _molecules(study: Study, found: Findings) -> dict[str, list[str]]:
    """Of each category with structures: the recommended values, then the most helpful."""
    points = found.get("recommendation", {}).get("points", [])
    insights, chosen = found.get("insights", {}).get("outcomes", {}), {}
    for name, parameter in study.parameters.items():
        if smiles := getattr(parameter, "smiles", None):
            wanted = [str(point["parameters"][name]) for point in points]
            for goal in (each for each in study.goals if each.name in insights):
                effects = insights[goal.name]["levels"].get(name, {})
                rising = sorted(effects, key=lambda value: effects[value]["mean"])
                wanted += (rising if goal.goal == "minimize" else rising[::-1])[:HELPFUL]
            values = [value for value in dict.fromkeys([*wanted, *smiles]) if value in smiles]
            chosen[name] = values[:MOST_MOLECULES]
    return chosen


async def _parsed(reply: Awaitable[Reply | None]) -> Any:
    answer = await reply
    return answer and json.loads(answer.body)
