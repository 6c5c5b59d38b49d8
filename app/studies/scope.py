"""A request's context and constraints, checked against its study."""

from dataclasses import replace

from app.domain.study import Study
from app.engine.jobs import Scope
from app.studies.messages import RecommendRequest


def scope_of(study: Study, request: RecommendRequest) -> Scope:
    standing = [replace(constraint, pointer=None) for constraint in study.constraints]
    fixed = study.read_context(request.context)
    return Scope(
        study.target | fixed,
        [*standing, *study.read_constraints(request.constraints), *study.activity(request.context)],
        picks_fidelity=bool(study.target.keys() - fixed),
    )
