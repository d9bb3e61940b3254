"""The OpenAPI description."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from glyphann.web import problems
from glyphann.web.guard import PREFIX

Schema = dict[str, Any]
PROBLEM = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}


def describe(app: FastAPI) -> Schema:
    """FastAPI's description, with the token and our problem documents in place of its own errors."""
    schema = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    components = schema.setdefault("components", {})
    shapes = components.setdefault("schemas", {})
    for unused in ("HTTPValidationError", "ValidationError"):
        shapes.pop(unused, None)
    shapes["Problem"] = TypeAdapter(problems.Problem).json_schema()
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in schema["paths"].items():
        for operation in operations.values():
            responses = operation["responses"]
            responses.pop("422", None)
            responses["4XX"] = {"description": "The request cannot be carried out.", "content": PROBLEM}
            responses["503"] = {"description": "Busy. Try again after `Retry-After`.", "content": PROBLEM}
            if path.startswith(PREFIX):
                responses["507"] = {"description": "The disk is full.", "content": PROBLEM}
                operation["security"] = [{"token": []}]
    _tuples_as_lists(schema)
    return schema


def _tuples_as_lists(value: object) -> None:
    """Client generators and validators stumble over `prefixItems`. The lengths stay fixed."""
    if isinstance(value, dict):
        if places := value.pop("prefixItems", None):
            value["items"] = places[0] if places.count(places[0]) == len(places) else {"anyOf": places}
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            _tuples_as_lists(inner)
