"""Drawings of a category's molecules."""

from app.domain.errors import invalid, not_among, shown, within
from app.domain.insights import Drawing
from app.domain.study import Study
from app.domain.values import Value
from app.engine.jobs import Draw
from app.studies.idempotency import Reply
from app.studies.service import Service

MAX_DRAWINGS = 100


class Structures(Value):
    structures: dict[str, Drawing]
    """By the category's value."""


async def read(service: Service, name: str, parameter: str, values: list[str]) -> Reply:
    study = await service.study(name)
    return Reply.of(Structures(structures=await drawn(service, study, parameter, values)))


async def drawn(
    service: Service, study: Study, parameter: str, values: list[str]
) -> dict[str, Drawing]:
    """Without `values`, the first of the category."""
    with within("query", "parameter"):
        if not (smiles := getattr(study.parameter(parameter), "smiles", None)):
            raise invalid(f'{shown(parameter)} has no "smiles" to draw')
    wanted = values or list(smiles)[:MAX_DRAWINGS]
    if unknown := [value for value in wanted if value not in smiles]:
        raise invalid(not_among(unknown[0], "a value with a structure", smiles), "query", "value")
    async with service.questions[study.name]:
        drawings = await service.run(study.name, Draw([smiles[value] for value in wanted]))
    return dict(zip(wanted, drawings, strict=True))
