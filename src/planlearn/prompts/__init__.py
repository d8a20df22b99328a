"""Prompts: strict templates, one file each, split into messages by lines such as `--- user`.

The fixed part of each comes first, so that a model's prompt cache keeps it between calls.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from planlearn.core.chat import Message

_ROLE = re.compile(r"^--- (system|user|assistant)\n", re.MULTILINE)
_environment = jinja2.Environment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render(name: str, **values: Any) -> list[Message]:
    return [Message(role, text.render(values).strip()) for role, text in _templates(name)]


@cache
def _templates(name: str) -> list[tuple[Any, jinja2.Template]]:
    """Split before rendering, so that a role line in a source's text is only text."""
    pieces = _ROLE.split(files(__name__).joinpath(f"{name}.jinja").read_text(encoding="utf-8"))
    return list(zip(pieces[1::2], map(_environment.from_string, pieces[2::2]), strict=True))
