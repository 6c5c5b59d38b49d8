"""Make the generated OpenAPI document tell the truth about errors and keys."""

from typing import Any

from fastapi import FastAPI

from app.api.access import PUBLIC_PATHS
from app.api.problems import MEDIA_TYPE, Problem

_PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}


def install(app: FastAPI) -> None:
    generate = app.openapi

    def document() -> dict[str, Any]:
        return app.openapi_schema or _amended(generate())

    app.openapi = document  # type: ignore[method-assign]


def _amended(document: dict[str, Any]) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    problem = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas |= problem.pop("$defs") | {"Problem": problem}
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            responses = operation["responses"]
            if "422" in responses:
                responses["422"] = {
                    "description": "Invalid; `errors` names each field",
                    "content": _PROBLEM,
                }
            responses["4XX"] = {"description": "Refused, with nothing changed", "content": _PROBLEM}
            responses["5XX"] = {
                "description": "Send it again, with the same key, unless it is `unconfirmed`",
                "content": _PROBLEM,
            }
            if path not in PUBLIC_PATHS:
                operation["security"] = [{"key": []}, {}]
    return document
