"""Every error as `application/problem+json` (RFC 9457)."""

import logging
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from app.domain.errors import (
    MAX_FAULTS,
    Fault,
    Invalid,
    Refusal,
    Unauthorised,
    Unavailable,
    Unconfirmed,
    pointer,
    shown,
)
from app.studies.workers import ComputeFailed

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
# Their messages are complete without the value.
_WITHOUT_VALUE = ("missing", "extra_forbidden", "union_tag_invalid", "union_tag_not_found")


class FieldError(BaseModel):
    pointer: str
    """A JSON pointer into the body, or /query/..., /path/... or /header/..."""
    detail: str


class Problem(BaseModel):
    """An error. Branch on `type`, which never changes."""

    type: str
    title: str
    status: int
    detail: str
    errors: list[FieldError] = []


def problem(
    status: int,
    slug: str,
    title: str,
    detail: str,
    faults: Sequence[Fault] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    errors = [FieldError(**fault._asdict()) for fault in faults[:MAX_FAULTS]]
    body = Problem(
        type=f"urn:asktell:{slug}", title=title, status=status, detail=detail, errors=errors
    )
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def refusal_response(refusal: Refusal) -> Response:
    headers = {}
    if isinstance(refusal, Unauthorised):
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(refusal, Unavailable):
        log.error("%s", refusal.detail)
        if not isinstance(refusal, Unconfirmed):
            headers["Retry-After"] = "1"
    faults = refusal.faults or ([Fault("", refusal.detail)] if refusal.status == 422 else [])
    return problem(refusal.status, refusal.slug, refusal.title, refusal.detail, faults, headers)


def interrupted(method: str, detail: str) -> Response:
    """For a request that may have taken effect. A POST has its key, so it can be sent again."""
    kind = Unconfirmed if method in ("PATCH", "DELETE") else Unavailable
    return refusal_response(kind(detail))


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        return refusal_response(refusal)

    @app.exception_handler(Unconfirmed)
    async def unconfirmed(request: Request, refusal: Unconfirmed) -> Response:
        return interrupted(request.method, refusal.detail)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return refusal_response(as_invalid(error))

    @app.exception_handler(HTTPException)
    async def http_error(request: Request, error: HTTPException) -> Response:
        title = HTTPStatus(error.status_code).phrase
        detail = (
            f"{request.method} {shown(request.url.path)}: {title.lower()}; /docs lists the routes"
        )
        slug = title.lower().replace(" ", "-")
        return problem(error.status_code, slug, title, detail, headers=error.headers)

    @app.exception_handler(ComputeFailed)
    async def not_computed(_: Request, error: ComputeFailed) -> Response:
        return refusal_response(Unavailable(str(error)))


def as_invalid(error: RequestValidationError) -> Invalid:
    faults = [_fault(found, error.body) for found in error.errors()[:MAX_FAULTS]]
    return Invalid(f"{faults[0].pointer or 'the body'}: {faults[0].detail}", faults)


def _fault(error: Mapping[str, Any], body: object) -> Fault:
    kind, (where, *path) = error["type"], error["loc"]
    detail = error["msg"].removeprefix("Value error, ")
    detail = re.sub(r"\b10{17,}\b", lambda digits: f"1e{len(digits[0]) - 1}", detail)
    if kind == "extra_forbidden":
        detail = f"unknown field {shown(path[-1])}"
    elif kind == "missing":
        detail = f"{shown(path[-1]) if path else 'a JSON body'} is required"
    elif kind == "union_tag_not_found":
        detail = 'a "type" is required'
    if kind not in _WITHOUT_VALUE and not (
        kind == "value_error" and isinstance(error["input"], dict)
    ):
        detail += f", but got {shown(error['input'])}"
    if where != "body":
        return Fault(pointer(where, *path), detail[:1000])
    place = _in_body(path[:-1], body) + path[-1:] if kind == "missing" else _in_body(path, body)
    return Fault(pointer(*place, *["type"] * kind.startswith("union_tag")), detail[:1000])


def _in_body(path: Sequence[str | int], node: Any) -> list[str | int]:
    """Pydantic's paths also name the branches of unions, which the body does not have."""
    found: list[str | int] = []
    for part in path:
        if (
            part in node
            if isinstance(node, dict)
            else isinstance(node, list) and isinstance(part, int)
        ):
            found.append(part)
            node = node[part]
    return found
