"""From a tool's JSON Schema to the arguments that a plan holds, and back.

A plan holds numbers as text, so that one can be an earlier result or a pattern's slot. Values are
never spliced into JSON or a command, so text stays text.
"""

import re
from types import GenericAlias
from typing import Any, Literal

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from planlearn.domain.plan import Args
from planlearn.text.values import read_numbers
from planlearn.text.words import shorten
from planlearn.toolbox.own import Schema

MAX_DEPTH = 4


def written_shape(name: str, schema: Schema) -> type[BaseModel]:
    """What a planner fills in. Raises ValueError for a schema that no plan could meet."""
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError:
        raise ValueError("its schema is not valid") from None
    return _object(re.sub(r"\W", "_", name), _plain(schema, schema), schema, 0)


def typed(written: Args, schema: Schema) -> dict[str, Any]:
    """The arguments as the tool takes them. Raises ValueError if it does not."""
    arguments: dict[str, Any] = _typed(written, schema, schema)
    # An empty registry, or a $ref to a URL would be fetched.
    validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    try:
        error = best_match(validator.iter_errors(arguments))
    except Unresolvable:
        raise ValueError("its schema refers to another") from None
    if error:
        raise ValueError(shorten(error.message, 200))
    return arguments


def parameters(schema: Schema) -> dict[str, Schema]:
    listed = _plain(schema, schema).get("properties", {})
    return {name: _plain(inner, schema) for name, inner in listed.items()}


def _plain(node: Any, root: Schema) -> Schema:
    """Through references, and to the first choice that is not null."""
    for _ in range(2 * MAX_DEPTH):
        if not isinstance(node, dict):
            break
        choices = node.get("anyOf") or node.get("oneOf") or node.get("allOf")
        if "$ref" in node:
            inner = _referred_to(node["$ref"], root)
        elif choices and "properties" not in node:
            inner = next((choice for choice in choices if choice != {"type": "null"}), None)
        elif isinstance(node.get("type"), list):
            return node | {"type": next((kind for kind in node["type"] if kind != "null"), "null")}
        else:
            return node
        said = {key: node[key] for key in ("description",) if key in node}
        node = inner | said if isinstance(inner, dict) else None
    return {}


def _referred_to(reference: str, root: Schema) -> Any:
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
    try:
        return resolver.lookup(reference).contents
    except Unresolvable:
        return None


def _object(name: str, node: Schema, root: Schema, depth: int) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for number, (key, inner) in enumerate(node.get("properties", {}).items()):
        required = key in node.get("required", [])
        try:
            shape = _shape(f"{name}_{number}", _plain(inner, root), root, depth + 1)
        except ValueError:
            if required:
                raise ValueError(f"a plan cannot hold its argument '{key}'") from None
            continue
        field = Field(... if required else None, alias=key)
        fields[f"field_{number}"] = (shape if required else shape | None, field)
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, serialize_by_alias=True)
    return create_model(f"{name}_arguments", __config__=config, **fields)


def _shape(name: str, node: Schema, root: Schema, depth: int) -> Any:
    kind, choices = node.get("type"), node.get("enum")
    if depth > MAX_DEPTH or (kind == "object" and not node.get("properties")):
        raise ValueError("a strict schema has neither open objects nor endless ones")
    if kind == "object":
        return _object(name, node, root, depth)
    if kind == "array":
        return GenericAlias(list, _shape(name, _plain(node.get("items"), root), root, depth + 1))
    if choices and all(isinstance(choice, str) for choice in choices):
        return Literal[tuple(choices)]
    return bool if kind == "boolean" else str


def _typed(value: JsonValue, node: Any, root: Schema) -> Any:
    node = _plain(node, root)
    if isinstance(value, dict):
        known = node.get("properties", {})
        if unknown := value.keys() - known.keys():
            raise ValueError(f"it has no argument '{min(unknown)}'")
        given = {key: inner for key, inner in value.items() if inner is not None}
        return {key: _typed(inner, known[key], root) for key, inner in given.items()}
    if isinstance(value, list):
        return [_typed(item, node.get("items"), root) for item in value]
    if isinstance(value, str) and node.get("type") in ("integer", "number"):
        return _number(value)
    return value


def _number(text: str) -> int | float | str:
    """A plain figure as it stands, or else the one amount in a result such as "€84,000"."""
    if re.fullmatch(r"-?\d{1,30}(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    if len(found := read_numbers(text)) != 1:
        return text
    amount = found[0].amount
    return int(amount) if amount == int(amount) else float(amount)
