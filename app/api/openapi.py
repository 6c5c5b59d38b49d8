"""Make the generated OpenAPI document tell the truth about errors and keys, and suit generators."""

import json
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
    for schema in schemas.values():
        for field in schema.get("properties", {}).values():
            _describe_default(field)
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            for content in operation.get("requestBody", {}).get("content", {}).values():
                # A body that may be left out need not be null too, which generators cannot send.
                if (options := content["schema"].get("anyOf", []))[1:] == [{"type": "null"}]:
                    content["schema"] = options[0]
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


def _describe_default(field: dict[str, Any]) -> None:
    """In words, and not as `default`, which client generators misread.

    openapi-python-client leaves out a model whose default is an object, and every route that uses
    it. It sends the other defaults, so a study would no longer follow those of later versions.
    openapi-typescript makes a field with a default required, which is right only for a `type`.
    """
    if "default" not in field or "const" in field:
        return
    default = field.pop("default")
    if isinstance(default, dict):  # its own fields describe their defaults
        default = {"type": default["type"]} if "type" in default else {}
    if default not in ([], {}, None, ""):
        words = f"By default `{json.dumps(default)}`."
        field["description"] = f"{field.get('description', '')} {words}".lstrip()
