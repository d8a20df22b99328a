"""JSON in and out of a chat model: strict schemas, and replies that are not quite JSON."""

import json
import re
from functools import lru_cache
from typing import Any

import json_repair
from pydantic import BaseModel
from pydantic_core import from_json

_UNSUPPORTED = ("title", "default", "minLength", "maxLength")


@lru_cache(maxsize=64)
def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The schema under OpenAI's strict rules: closed objects with every field required.
    Callers share it, and must not change it."""
    schema: dict[str, Any] = _strict(shape.model_json_schema())
    return schema


def _strict(node: Any) -> Any:
    if isinstance(node, list):
        return [_strict(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    strict = {
        key: {name: _strict(child) for name, child in value.items()}
        if key in ("properties", "$defs")
        else _strict(value)
        for key, value in node.items()
        if key not in _UNSUPPORTED
    }
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def without_bounds(node: Any) -> Any:
    """The schema with the lengths of its lists in words, which is how Claude takes them."""
    if isinstance(node, list):
        return [without_bounds(item) for item in node]
    if not isinstance(node, dict):
        return node
    plain = {key: without_bounds(value) for key, value in node.items()}
    if plain.get("type") == "array":
        for key, words in (("minItems", "At least"), ("maxItems", "At most")):
            if key in plain:
                said = f"{plain.get('description', '')} {words} {plain.pop(key)}."
                plain["description"] = said.strip()
    return plain


def without_reasoning(text: str) -> str:
    """Drop all up to a closing think tag (some templates open it for the model), or after an
    opening one that never closes."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def read_json(text: str) -> Any:
    """The object in a reply, mended if need be. Raises ValueError when there is none."""
    text = without_reasoning(text)
    if "{" not in text:
        raise ValueError("the reply has no JSON object" if text.strip() else "the reply is empty")
    text = text[text.index("{") :]
    if text.startswith('{""') or re.match(r'\{\s+""', text):
        text = text.replace('""', '"')
    try:
        found = json.JSONDecoder(strict=False).raw_decode(text)[0]
    except ValueError:
        text = text.partition("```")[0]
        # Closing it would turn half of a figure, or of a list, into a whole one.
        if text.count("{") > text.count("}") or text.count("[") > text.count("]"):
            raise ValueError("the reply breaks off before its end") from None
        found = json_repair.loads(text)
    # JSON can spell out NUL and half a surrogate pair, which no terminal or database takes.
    whole = json.dumps(found, ensure_ascii=False).encode("utf-8", "ignore")
    return json.loads(re.sub(rb"(?<!\\)\\u0000", b"", whole))


def read_partial_json(text: str) -> Any:
    """As much of the object as has arrived, or None. Text before it is never part of it."""
    text = re.sub(r"^\s*```(?:json)?", "", without_reasoning(text)).lstrip()
    try:
        return from_json(text, allow_partial="trailing-strings") if text[:1] == "{" else None
    except ValueError:
        return None
