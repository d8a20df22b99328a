"""Prompts: strict templates, one file each, split into messages by lines such as `--- user`.

The fixed part of each comes first, so that a model's prompt cache keeps it between calls.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from planlearn.domain.chat import Message

_ROLE = re.compile(r"^--- (system|user|assistant)\n", re.MULTILINE)
_MARKUP = re.compile(r"\{[{%#]")
_environment = jinja2.Environment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render(name: str, **values: Any) -> list[Message]:
    return [
        part if isinstance(part, Message) else Message(part[0], part[1].render(values).strip())
        for part in _parts(name)
    ]


@cache
def _parts(name: str) -> list[Message | tuple[Any, jinja2.Template]]:
    """Split before rendering, so that a role line in a source's text is only text."""
    pieces: list[Any] = _ROLE.split(files(__name__).joinpath(f"{name}.jinja").read_text("utf-8"))
    return [
        (role, _environment.from_string(text))
        if _MARKUP.search(text)
        else Message(role, text.strip(), is_fixed=True)
        for role, text in zip(pieces[1::2], pieces[2::2], strict=True)
    ]
