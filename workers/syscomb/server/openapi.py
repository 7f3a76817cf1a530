"""The OpenAPI document, written from the routes."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter

from syscomb import __version__
from syscomb.server.service import Route

_REFUSALS = {
    "400": "The request is wrong, as the message says",
    "401": "The key is missing or wrong",
    "403": "The key, the Origin, the Host or `protect` is refused",
    "404": "There is no such profile, glossary or file, or the server has no engines",
    "408": "The body came too slowly",
    "413": "The request is over a limit on bytes, texts or characters",
    "415": "The body is compressed",
    "456": "The server holds too many glossaries",
    "502": "No engine translated one of the texts",
    "503": "The server is overloaded or stopping, or cannot reach Kafka",
    "504": "No worker answered",
}
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "deepl": {"type": "apiKey", "in": "header", "name": "Authorization", "description": "DeepL-Auth-Key KEY"},
}
_PARTS = "body", "form", "upload", "reply"
_FILE = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}
_PLAIN_PAGES = {
    "/": ("A page to try the server", "text/html"),
    "/metrics": ("Prometheus's series", "text/plain"),
    "/healthz": ("200 while the server runs", "text/plain"),
    "/readyz": ("200 while it takes requests, else 503", "text/plain"),
}


def error_field(path: str) -> str:
    """Where a refusal's cause stands in its body."""
    return "message" if path.startswith(("/v2/", "/v3/")) else "error"


def openapi_document(routes: Sequence[Route], has_key: bool) -> dict[str, Any]:
    shapes: list[Any] = [
        ((number, part), "validation", TypeAdapter(shape))
        for number, route in enumerate(routes)
        for part, shape in [*((name, getattr(route, name)) for name in _PARTS), *route.query.items()]
        if shape
    ]
    found, shared = TypeAdapter.json_schemas(shapes, ref_template="#/components/schemas/{model}")
    paths: dict[str, Any] = {
        path: {"get": {"summary": summary, "responses": {"default": {"description": summary, "content": {kind: {}}}}}}
        for path, (summary, kind) in _PLAIN_PAGES.items()
    }
    for number, route in enumerate(routes):
        schemas = {part: schema for ((owner, part), _), schema in found.items() if owner == number}
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas, has_key)
    return {
        "openapi": "3.1.0",
        "info": {"title": "syscomb", "version": __version__},
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": _SCHEMES},
    }


def _operation(route: Route, schemas: dict[str, Any], has_key: bool) -> dict[str, Any]:
    def reply(description: str, schema: Any) -> dict[str, Any]:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    field = error_field(route.path)
    refusal = {"type": "object", "properties": {field: {"type": "string"}}, "required": [field]}
    operation: dict[str, Any] = {
        "summary": route.handler.__doc__,
        "parameters": [{"name": name, "in": "query", "schema": schemas[name]} for name in route.query]
        + [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in re.findall(r"{(\w+)}", route.path)
        ],
        "responses": (
            {"200": reply("The answer", schemas["reply"])}
            if route.reply
            else {"2XX": {"description": "As the vendor gives it"}}
        )
        | {status: reply(description, refusal) for status, description in _REFUSALS.items()},
    }
    if route.body:
        kinds = {"application/json": "body", "application/x-www-form-urlencoded": "form"}
        content = {kind: {"schema": schemas[part]} for kind, part in kinds.items() if part in schemas}
        operation["requestBody"] = {"required": True, "content": content}
    if route.upload:
        content = {"multipart/form-data": {"schema": {"allOf": [_FILE, schemas["upload"]]}}}
        operation["requestBody"] = {"required": True, "content": content}
    if route.security and has_key:
        operation["security"] = [{route.security: []}]
    return operation
