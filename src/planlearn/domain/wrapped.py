"""One call that someone else's agent makes to its own model."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from planlearn.domain.run import printable
from planlearn.domain.stamps import new_id, now


@dataclass(frozen=True)
class Server:
    """Where a wrapped client sends its calls. Only its digest is stored."""

    url: str
    key: str = field(repr=False)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Call:
    said: str
    """The user's latest message. Empty if the call has none."""
    is_new: bool = True
    """False when the call only takes a tool's result back to the model."""
    said_before: str = ""
    """The user's message in the call before this one."""
    follows: str | None = None
    """The id of the reply that it goes on from, where the server keeps the conversation."""
    conversation: str | None = None
    """Or the server's id for that conversation."""
    model: str = ""
    server: Server | None = None
    run_id: str = field(default_factory=new_id)
    at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Response:
    id: str | None = None
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    at: datetime = field(default_factory=now, compare=False)


@dataclass(frozen=True)
class Begun:
    briefing: str
    """What to tell the model."""
    end: Callable[[Response], None]
    """Takes the response, from any thread. A stream may end more than once, with more each time."""


def text_of(content: object) -> str:
    """A message's text, without its images and files."""
    if isinstance(content, list | tuple):
        texts = (part.get("text") for part in content if isinstance(part, Mapping))
        content = "\n".join(text for text in texts if isinstance(text, str))
    return printable(content).strip() if isinstance(content, str) else ""
