"""JSON: a collection of `{"title", "text"}` documents, a notebook, or any other data."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from planlearn.domain.source import Document, Part
from planlearn.formats import code
from planlearn.formats.reading import MAX_TITLE_CHARS, Reading, UnreadableError, decode, storable
from planlearn.text.sentences import Span
from planlearn.text.words import shorten

RECORD_CHARS = 600
"""An object that is longer is cut into the objects inside it."""

_Section = tuple[str, str, str]
"""A heading, a locator and a text."""


def read_json(content: bytes, name: str) -> Reading:
    """What does not parse, as with comments in it, is read as source code."""
    try:
        value = _parse(decode(content))
    except ValueError:
        return code.read(content, name)
    if isinstance(value, list) and all(
        {"title", "text"} >= _fields(row).keys() - {"id"} for row in value
    ):
        documents = [_document(row, f"$[{index}]", name) for index, row in enumerate(value)]
        if documents and all(documents):
            return Reading(list(filter(None, documents)))
    return Reading([_joined(name, _sections(value, "$", ""))])


def read_lines(content: bytes, name: str) -> Reading:
    if re.match(rb"\W*\[\s*\n\s*\{", content[:100]):  # One array, whatever its suffix says.
        return read_json(content, name)
    documents, others, bad_lines = [], list[_Section](), []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", decode(content)), start=1):
        try:
            row = _parse(line)
        except ValueError:
            bad_lines += [str(number)] if line.strip() else []
            continue
        if document := _document(row, f"line {number}", name):
            documents.append(document)
        else:
            others += [(said, f"line {number}", text) for said, _, text in _sections(row, "", "")]
    documents += [_joined(name, others)] if others else []
    if not bad_lines:
        return Reading(documents)
    problem = f"line {shorten(', '.join(bad_lines), 60)} is not JSON"
    if not documents:
        raise UnreadableError(problem)
    return Reading(documents, problem)


def read_notebook(content: bytes, name: str) -> Reading:
    """Each cell with what it printed."""
    sections = []
    for number, cell in enumerate(_parse(decode(content))["cells"], start=1):
        printed = (
            output.get("text") or output.get("data", {}).get("text/plain", "")
            for output in cell.get("outputs", [])
        )
        texts = ("".join(lines).rstrip() for lines in (cell["source"], *printed))
        sections.append(("", f"cell {number}", "\n\n".join(filter(None, texts))))
    return Reading([_joined(name, sections)])


def _parse(text: str) -> Any:
    """Numbers keep their spelling: 1.10 is not 1.1."""
    try:
        return json.loads(text, strict=False, parse_float=str, parse_int=str, parse_constant=str)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _fields(row: Any) -> dict[str, Any]:
    is_object = isinstance(row, dict)
    return {key.strip().lower(): value for key, value in row.items()} if is_object else {}


def _document(row: Any, locator: str, name: str) -> Document | None:
    fields = _fields(row)
    if not isinstance(fields.get("text"), str):
        return None
    return _joined(str(fields.get("title") or name), [("", locator, fields["text"])])


def _joined(title: str, sections: Iterable[_Section]) -> Document:
    texts, parts, start = [], [], 0
    for heading, locator, text in sections:
        texts.append(storable(text))
        parts.append(
            Part(Span(start, start + len(texts[-1])), storable(heading), storable(locator))
        )
        start += len(texts[-1]) + 2
    return Document(shorten(storable(title), MAX_TITLE_CHARS), "\n\n".join(texts), parts)


def _sections(value: Any, path: str, heading: str) -> Iterator[_Section]:
    """A section for each record, headed by the name of the nearest one that has a name."""
    fields = _fields(value)
    names = (fields[key] for key in ("name", "title") if isinstance(fields.get(key), str))
    heading = shorten(next(names, heading), MAX_TITLE_CHARS)
    own, inner = [], []
    for step, child in _children(value) or [("", value)]:
        lines = list(_lines(child, step))
        has_records = any(isinstance(one, list) for one in (value, child))
        if _children(child) and (has_records or sum(map(len, lines)) > RECORD_CHARS):
            inner.append((step, child))
        else:
            own += lines
    if own:
        yield heading, path, "\n\n".join(own)
    for step, child in inner:
        keyed = heading if step[0] == "[" else " > ".join(filter(None, (heading, step[1:])))
        yield from _sections(child, path + step, keyed)


def _children(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return [(f".{key}", child) for key, child in value.items()]
    if isinstance(value, list) and any(isinstance(child, dict | list) for child in value):
        return [(f"[{index}]", child) for index, child in enumerate(value)]
    return []


def _lines(value: Any, path: str) -> Iterator[str]:
    if children := _children(value):
        for step, child in children:
            yield from _lines(child, path + step)
        return
    values = value if isinstance(value, list) else [value]
    said = ", ".join(one if isinstance(one, str) else json.dumps(one) for one in values)
    yield f"{path.removeprefix('.')}: {said}" if path else said
