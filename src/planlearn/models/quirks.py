"""What one model's server has turned out not to take or not to do, and how to ask it anyway."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from planlearn.domain.chat import Request
from planlearn.models.chat import request_body
from planlearn.models.replies import without_bounds

KEPT_SECONDS = 7 * 24 * 3600
"""Servers get upgraded, so what one refused is offered again after a week."""
FIRST_THINKING_TOKENS, MOST_THINKING_TOKENS = 4000, 16_000

THINKS, IGNORES_SCHEMAS = "thinks", "ignores_schemas"

# In the order in which they are given up, with what a refusal of each mentions.
_FEATURES = {
    "chat_template_kwargs": "chat_template|enable_thinking",
    "logprobs": "logprobs",
    "stream_options": "stream_options",
    "temperature": "temperature",
    "max_tokens": "max_completion_tokens|(unsupported|unknown).*max_tokens",
    "bounds": "m(ax|in)_?items",
    "json_schema": "schema|(response|output).(format|config)|grammar",
    "json_object": "json_object|response_format",
    "stream": r"\bstream",
}


class Quirks:
    def __init__(self, note: Path) -> None:
        self._note = note
        self._known: set[str] = set()
        with suppress(OSError, ValueError):
            if time.time() - note.stat().st_mtime < KEPT_SECONDS:
                self._known = set(note.read_text(encoding="utf-8").split())
        self._saved = set(self._known)
        self._most_thought = 0

    @property
    def thinking_tokens(self) -> int:
        """Room for reasoning, which a reply's limit counts."""
        thinks = self._known & {THINKS, "max_tokens"}
        return max(self._most_thought, FIRST_THINKING_TOKENS if thinks else 0)

    def add(self, quirk: str) -> None:
        self._known.add(quirk)

    def make_room_beyond(self, max_tokens: int) -> bool:
        """For reasoning that used up a limit. False when there is no more to give."""
        self.add(THINKS)
        if max_tokens >= FIRST_THINKING_TOKENS:
            self._most_thought = max(self._most_thought, min(2 * max_tokens, MOST_THINKING_TOKENS))
        return max_tokens < MOST_THINKING_TOKENS

    def body(self, request: Request, *, stream: bool, has_template: bool) -> dict[str, Any]:
        body, known = request_body(request), self._known
        if has_template:
            body["chat_template_kwargs"] = {"enable_thinking": False}
        if stream and "stream" not in known:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        if "max_tokens" in known:
            body["max_completion_tokens"] = request.max_tokens
        if "logprobs" in known:
            body.pop("top_logprobs", None)
        if "bounds" in known:
            body["response_format"]["json_schema"]["schema"] = without_bounds(request.schema)
        if is_refused := _schema_of(request) in known:
            body["response_format"] = {"type": "json_object"}
            if "json_object" in known:
                del body["response_format"]
        if is_refused or IGNORES_SCHEMAS in known:
            schema = json.dumps(request.schema, separators=(",", ":"))
            body["messages"][0]["content"] += f"\n\nReply with JSON in this schema only: {schema}"
        return {name: value for name, value in body.items() if name not in known}

    def give_up(self, request: Request, body: dict[str, Any], refusal: str) -> bool:
        """Do without the feature of `body` that the refusal names, if it names one."""
        form = body.get("response_format", {})
        used = {*body, form.get("type")}
        if re.search('"m(ax|in)Items"', json.dumps(form)):
            used.add("bounds")
        for feature, mention in _FEATURES.items():
            if feature in used and re.search(mention, refusal, re.IGNORECASE):
                # One schema that is too much for a server says nothing of the others.
                self.add(_schema_of(request) if feature == "json_schema" else feature)
                return True
        return False

    def save(self) -> None:
        """After a call that worked, so that a wrong guess does not outlive this process."""
        if self._known != self._saved:
            self._saved = set(self._known)
            with suppress(OSError):
                self._note.parent.mkdir(exist_ok=True)
                self._note.write_text(" ".join(sorted(self._known)), encoding="utf-8")


def _schema_of(request: Request) -> str:
    return f"json_schema:{request.name}"
