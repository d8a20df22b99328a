"""What a tool gave, as text that can be quoted: a line for each field or record."""

import json
from collections.abc import Iterable, Iterator

from pydantic import JsonValue

MIN_SECRET_CHARS = 8


def as_text(output: JsonValue) -> str:
    output = _parsed(output)
    if isinstance(output, list):
        output = [_parsed(item) for item in output]
    if isinstance(output, list | dict):
        return "\n".join(f"- {line}" for line in _lines(output, ""))
    return "" if output is None else _scalar(output).strip()


def without(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= MIN_SECRET_CHARS:
            text = text.replace(secret, "[secret]")
    return text


def _parsed(output: JsonValue) -> JsonValue:
    """MCP servers send JSON as text."""
    if isinstance(output, str) and output.lstrip().startswith(("{", "[")):
        try:
            parsed: JsonValue = json.loads(output, parse_float=str)
        except (ValueError, RecursionError):
            return output
        return parsed
    return output


def _lines(value: JsonValue, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _lines(inner, f"{path} {key.replace('_', ' ')}".strip())
    elif isinstance(value, list):
        # A record stays on one line, so that a quote shows whose value it is.
        records = ("; ".join(_lines(item, "")) for item in value)
        yield from (f"{path}: {record}" if path else record for record in records if record)
    elif value is not None:
        yield f"{path}: {_scalar(value)}" if path else _scalar(value)


def _scalar(value: JsonValue) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
