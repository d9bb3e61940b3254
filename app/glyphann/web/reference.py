"""The page at /docs, which shows the OpenAPI description."""

import inspect
import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from glyphann.web.description import Schema
from glyphann.web.site import render

OUTLINE_DEPTH = 4  # how far into nested objects the page shows an answer's fields

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Parameter:
    name: str
    place: str  # "query" or "path"
    kind: str
    required: bool
    default: str
    description: Markup


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    summary: str
    description: Markup
    admin: bool
    parameters: list[Parameter]
    takes_files: bool
    json_body: str | None
    body: Markup
    command: str
    status: str
    answer: str | None


@router.get("/docs")
def docs(request: Request) -> HTMLResponse:
    schema = request.app.openapi()
    sections: dict[str, list[Operation]] = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            shown = _operation(method.upper(), path, operation, schema["components"]["schemas"])
            sections.setdefault(operation.get("tags", ["Other"])[0], []).append(shown)
    return render(request, "docs/docs.html", sections=sections)


def _operation(method: str, path: str, operation: Schema, shapes: Schema) -> Operation:
    body = operation.get("requestBody", {})
    content = body.get("content", {})
    json_body = _example(content["application/json"], shapes, None) if "application/json" in content else None
    status, response = next(iter(operation["responses"].items()))
    answer = response.get("content", {}).get("application/json")
    parameters = operation.get("parameters", [])
    admin, takes_files = "security" in operation, "multipart/form-data" in content
    command = ["curl"] + (["-X", method] if method != "GET" and (method != "POST" or not content) else [])
    command += ['-H "Authorization: Bearer $TOKEN"'] * admin + ["-F file=@drawing.png"] * takes_files
    command += [f"--json '{json_body}'"] * bool(json_body)
    return Operation(
        id=operation["operationId"],
        method=method,
        path=path,
        summary=operation["summary"].capitalize(),
        description=_prose(operation.get("description", "")),
        admin=admin,
        parameters=[_parameter(parameter, shapes) for parameter in parameters],
        takes_files=takes_files,
        json_body=json_body,
        body=_prose(body.get("description", "")),
        command=" ".join([*command, f'"$URL{_example_url(path, parameters)}"']),
        status=status,
        answer=_example(answer, shapes, 2) if answer else None,
    )


def _parameter(parameter: Schema, shapes: Schema) -> Parameter:
    shape = parameter["schema"]
    kind = _outline(shape, shapes, 1)
    return Parameter(
        name=parameter["name"],
        place=parameter["in"],
        kind=f"{kind[0]}, repeatable" if isinstance(kind, list) else str(kind).removesuffix(" | null"),
        required=parameter.get("required", False),
        default=json.dumps(shape["default"]).strip('"') if shape.get("default") not in (None, []) else "",
        description=_prose(parameter.get("description", "")),
    )


def _example_url(path: str, parameters: list[Schema]) -> str:
    query = {}
    for parameter in parameters:
        name, examples = parameter["name"], parameter["schema"].get("examples")
        value = examples[0] if examples else name.upper()
        if parameter["in"] == "path":
            path = path.replace(f"{{{name}}}", quote(str(value)))
        elif parameter.get("required") or examples:
            query[name] = value
    return f"{path}?{urlencode(query, doseq=True, safe=',/')}" if query else path


def _example(content: Schema, shapes: Schema, indent: int | None) -> str:
    """The route's own example, or else the fields with their types."""
    value = content.get("example") or _outline(content.get("schema", {}), shapes, OUTLINE_DEPTH)
    return json.dumps(value, indent=indent, ensure_ascii=False)


def _outline(shape: Schema, shapes: Schema, depth: int) -> Any:
    if "$ref" in shape:
        shape = shapes[shape["$ref"].rpartition("/")[2]]
    if options := shape.get("anyOf"):
        outlines = [_outline(option, shapes, depth) for option in options]
        return next((o for o in outlines if not isinstance(o, str)), None) or " | ".join(map(str, outlines))
    if "enum" in shape:
        return " | ".join(map(str, shape["enum"]))
    if "properties" in shape and depth:
        return {name: _outline(field, shapes, depth - 1) for name, field in shape["properties"].items()}
    if shape.get("type") == "array" and depth:
        return [_outline(shape.get("items", {}), shapes, depth)]
    return shape.get("format") or shape.get("type", "any")


def _prose(text: str) -> Markup:
    """A docstring as HTML, with its `code`."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(inspect.cleandoc(text)))))
