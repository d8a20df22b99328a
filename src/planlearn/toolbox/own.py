"""What one of the operator's tools is, wherever it runs, and the ways in which a call can fail."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

Schema = dict[str, Any]


class ToolError(Exception):
    """The tool answered, with an error. The message follows its name."""


class UnreachableError(Exception):
    """No answer came, and another try may get one. The message follows the tool's name."""


class DeniedError(Exception):
    """The call would change things, and no person approved it. Any message is a sentence."""


@dataclass(frozen=True)
class OwnTool:
    name: str
    description: str
    schema: Schema
    """The JSON Schema of its arguments."""
    read_only: bool
    timeout_seconds: float
    call: Callable[[dict[str, Any]], Awaitable[JsonValue]]
    check: Callable[[dict[str, Any]], None] | None = None
    """Raises ValueError for arguments that fit the schema and would still be refused."""
