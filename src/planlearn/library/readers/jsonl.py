"""A collection of documents: one `{"title", "text"}` object a line."""

import json
import re

from planlearn.core.sentences import Span
from planlearn.core.source import Document, Part
from planlearn.core.text import shorten
from planlearn.library.readers.reading import (
    MAX_TITLE_CHARS,
    Reading,
    UnreadableError,
    decode,
    storable,
)


def read(content: bytes, name: str) -> Reading:
    documents, bad_lines = [], []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", decode(content)), start=1):
        if document := _document(line, number, name):
            documents.append(document)
        elif line.strip():
            bad_lines.append(str(number))
    if not bad_lines:
        return Reading(documents)
    problem = f'line {shorten(", ".join(bad_lines), 60)} is not a JSON object with a "text"'
    if not documents:
        raise UnreadableError(problem)
    return Reading(documents, problem)


def _document(line: str, number: int, name: str) -> Document | None:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None
    fields = (
        {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    )
    if not isinstance(fields.get("text"), str):
        return None
    text = storable(fields["text"])
    title = shorten(storable(str(fields.get("title") or name)), MAX_TITLE_CHARS)
    return Document(title, text, [Part(Span(0, len(text)), locator=f"line {number}")])
