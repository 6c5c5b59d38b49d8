"""A request's context and constraints, checked against its study."""

from dataclasses import replace

from app.domain.study import Study
from app.engine.jobs import Scope
from app.studies.messages import RecommendRequest


def scope_of(study: Study, request: RecommendRequest) -> Scope:
    standing = [replace(constraint, pointer=None) for constraint in study.constraints]
    return Scope(
        study.read_context(request.context), standing + study.read_constraints(request.constraints)
    )
