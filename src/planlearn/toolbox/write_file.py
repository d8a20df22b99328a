"""The one built-in tool that changes things. It writes nowhere but in a user's output folder."""

import asyncio
import hashlib
import re
from pathlib import Path
from typing import Any

from planlearn.config.outside import TOOL_SECONDS
from planlearn.errors import PlanlearnError
from planlearn.outputs import Outputs
from planlearn.toolbox.own import OwnTool, ToolError

WRITE_FILE = "write_file"
SUFFIXES = (".md", ".txt", ".html", ".json")
MAX_NAME_BYTES = 200
MAX_CONTENT_CHARS = 1_000_000

_PLAIN_NAME = re.compile(r"\w[\w .,()+-]*")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *\.", re.IGNORECASE)
_SCHEMA = {
    "type": "object",
    "properties": {
        "name": {"type": "string", "description": f"No folders; ends in {', '.join(SUFFIXES)}"},
        "content": {"type": "string", "description": "For a report, name an analyze step in it"},
    },
    "required": ["name", "content"],
}


def write_file(output: Path, outputs: Outputs, *, served: bool) -> OwnTool:
    """A server's callers are not shown its paths."""
    description = "Writes a text file in the output folder, in place of its own earlier one."

    async def call(arguments: dict[str, Any]) -> str:
        path = _folder_of(output, outputs.owner) / arguments["name"]
        place = f"{path.relative_to(output)} in the output folder" if served else path
        try:
            await asyncio.to_thread(_make_way, path)
            await outputs.write(path, arguments["content"])
        except PlanlearnError as error:
            said = str(error).replace(str(path), str(place)).rstrip(".")
            raise ToolError(f"refused: {said}") from None
        except OSError as error:
            raise ToolError(f"cannot write {place}: {error.strerror}") from None
        return f"Wrote {place}"

    return OwnTool(WRITE_FILE, description, _SCHEMA, False, TOOL_SECONDS, call, _check)


def _folder_of(output: Path, user: str) -> Path:
    if user == "default":
        return output
    # The digest keeps "alice" from "Alice" on a disk that does not, and any name from being a path.
    readable = re.sub(r"[^A-Za-z0-9]+", "-", user)[:40]
    return output / "users" / f"{readable}-{hashlib.sha256(user.encode()).hexdigest()[:16]}"


def _check(arguments: dict[str, Any]) -> None:
    name = arguments["name"]
    if not _PLAIN_NAME.fullmatch(name) or _DEVICE.match(name):
        raise ValueError("the name must be a plain file name, with no folder in it")
    if not name.lower().endswith(SUFFIXES):
        raise ValueError(f"the name must end in one of {', '.join(SUFFIXES)}")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"the name is longer than {MAX_NAME_BYTES} bytes")
    if len(arguments["content"]) > MAX_CONTENT_CHARS:
        raise ValueError(f"the content is longer than {MAX_CONTENT_CHARS:,} characters")


def _make_way(path: Path) -> None:
    """A link could lead out of the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():
        path.unlink()
