"""An OpenAPI schema, arranged for a person to read."""

from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from league.views.docs.markdown import inline

Node = dict[str, Any]
PREFIX = "/api/v1/"
_METHODS = ("get", "post", "put", "patch", "delete")
_FORMATS = {"binary": "file", "date-time": "time", "uri": "URL"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: SafeString
    required: bool
    about: SafeString


@dataclass(frozen=True)
class Route:
    anchor: str
    method: str
    path: str
    title: str
    about: SafeString
    audience: str
    query: list[Field]
    body: list[Field]
    answers: dict[str, SafeString]  # by status


@dataclass(frozen=True)
class Object:
    name: str
    about: SafeString
    fields: list[Field]


class Outline:
    def __init__(self, schema: Node) -> None:
        self._schema = schema
        self._components: dict[str, Node] = schema["components"]["schemas"]

    def groups(self) -> dict[str, list[Route]]:
        groups: dict[str, list[Route]] = {tag["name"]: [] for tag in self._schema["tags"]}
        for path, operations in self._schema["paths"].items():
            for method in sorted(operations, key=_METHODS.index):
                operation = operations[method]
                route = self._route(method, path, operation)
                groups.setdefault(operation["tags"][0], []).append(route)
        return groups

    def objects(self) -> list[Object]:
        """Those that answers hold. A request's fields stand with its route."""
        return [
            Object(name, _about(node), self._fields(node))
            for name, node in self._components.items()
            if not (name.endswith("Request") or _is_page(name))
        ]

    def _route(self, method: str, path: str, operation: Node) -> Route:
        body = next(iter(operation.get("requestBody", {}).get("content", {}).values()), None)
        sent = self._fields(self._components[_name(body["schema"])]) if body else []
        return Route(
            anchor=operation["operationId"],
            method=method.upper(),
            path=path.removeprefix(PREFIX),
            title=operation["summary"],
            about=_about(operation),
            audience=operation["x-audience"],
            query=[
                Field(each["name"], self._kind(each["schema"]), "required" in each, _about(each))
                for each in operation.get("parameters", [])
                if each["in"] == "query"
            ],
            body=sorted(sent, key=lambda field: not field.required),
            answers={
                status: self._answer(response.get("content", {}))
                for status, response in operation["responses"].items()
            },
        )

    def _fields(self, node: Node) -> list[Field]:
        return [
            Field(name, self._kind(part), name in node.get("required", []), _about(part))
            for name, part in node.get("properties", {}).items()
        ]

    def _answer(self, content: Node) -> SafeString:
        if "application/json" in content:
            return self._kind(content["application/json"]["schema"])
        return format_html("<code>{}</code>", *content) if content else SafeString("no body")

    def _kind(self, node: Node) -> SafeString:
        if node.get("nullable") and "type" in node:
            return format_html("{} or null", self._kind({**node, "nullable": False}))
        if "allOf" in node:
            return self._kind(node["allOf"][0])
        if "$ref" in node and _is_page(_name(node)):
            rows = self._components[_name(node)]["properties"]["results"]
            return format_html("page of {}", self._kind(rows["items"]))
        if "$ref" in node:
            return format_html('<a href="#object-{0}">{0}</a>', _name(node))
        if "enum" in node:
            return format_html_join(", ", "<code>{}</code>", zip(node["enum"]))
        if "items" in node:
            return format_html("list of {}", self._kind(node["items"]))
        if node.get("additionalProperties"):
            return format_html("object of {}", self._kind(node["additionalProperties"]))
        return format_html("{}", _plain_kind(node))


def _plain_kind(node: Node) -> str:
    kind: str = _FORMATS.get(node.get("format", "")) or node.get("type", "any value")
    if node.get("maximum", 2**31) < 10**6:  # a larger one is only the width of a column
        kind += f", {node['minimum']:g} to {node['maximum']:g}"
    return f"{kind}; {node['default']} by default" if "default" in node else kind


def _name(reference: Node) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def _is_page(name: str) -> bool:
    return name.startswith("Paginated")


def _about(node: Node) -> SafeString:
    return inline(node.get("description", ""))
