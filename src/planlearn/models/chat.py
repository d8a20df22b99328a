"""The seam between the agent and a chat model, and the wire format that both kinds speak."""

import math
from collections.abc import Callable
from typing import Any, Protocol

from planlearn.config.profile import Profile
from planlearn.domain.chat import Reply, Request
from planlearn.errors import ModelError
from planlearn.progress import Reporter

OnText = Callable[[str], None]
"""Gets the whole text so far."""


class TryAgainError(ModelError):
    """The request is to be sent again, since the model now knows a better way to word it."""

    def __init__(self, message: str, paid_for: Reply | None = None) -> None:
        super().__init__(message)
        self.paid_for = paid_for


class PassingError(TryAgainError):
    """The server failed in a way that may pass. The request is worth a few more tries."""

    def __init__(self, message: str, paid_for: Reply | None, wait: float | None) -> None:
        super().__init__(message, paid_for)
        self.wait = wait


class ChatModel(Protocol):
    name: str
    profile: Profile
    parallel_calls: int
    host: str | None
    """Where text is sent. None: it is known to stay on this machine."""
    address: tuple[str, int] | None
    """Its server's host and port. None: it runs in this process."""

    async def load(self, report: Reporter) -> None:
        """Get ready, downloading if need be. Cheap after the first time."""

    async def complete(self, request: Request, on_text: OnText | None) -> Reply: ...

    def reserve(self, max_tokens: int) -> int:
        """The limit to ask for, so that `max_tokens` are left after any reasoning."""

    def cost(self, counts: Reply) -> float | None:
        """In US dollars, or None when the price is unknown."""

    def doubt_schema(self) -> None:
        """A reply had the wrong shape, so its server may not hold the model to a schema."""

    async def close(self) -> None: ...


def describe(model: ChatModel, *, alone: bool = True) -> str:
    """`alone`: nothing but the model gets any text."""
    local = "no text leaves this machine" if alone else "on this machine"
    where = f"text is sent to {model.host}" if model.host else local
    return f"{model.name} ({where})"


def is_priced(model: ChatModel) -> bool:
    return model.cost(Reply()) is not None


def request_body(request: Request) -> dict[str, Any]:
    """The request as Chat Completions takes it, from a server that supports everything."""
    body: dict[str, Any] = {
        "messages": [{"role": said.role, "content": said.content} for said in request.messages],
        "temperature": 0,
        "max_tokens": request.max_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": request.name, "strict": True, "schema": request.schema},
        },
    }
    if request.with_odds:
        body |= {"logprobs": True, "top_logprobs": 5}
    return body


def absorb(reply: Reply, chunk: dict[str, Any]) -> None:
    """Add a whole completion, or one streamed chunk of it, to `reply`."""
    _count(reply, chunk.get("usage") or {})
    for choice in (chunk.get("choices") or [])[:1]:
        said = choice.get("delta") or choice.get("message") or {}
        content = said.get("content") or ""
        if isinstance(content, list):
            reply.thought |= any("thinking" in part["type"] for part in content)
            content = "".join(part["text"] for part in content if part["type"] == "text")
        reply.text += content
        reply.thought |= bool(
            (said.get("reasoning_content") or said.get("reasoning") or "").strip()
        )
        reply.refusal += said.get("refusal") or ""
        if choice.get("finish_reason") == "content_filter":
            reply.refusal = reply.refusal or "its content filter stopped the reply"
        reply.cut_off |= choice.get("finish_reason") == "length"
        for position in (choice.get("logprobs") or {}).get("content") or []:
            for option in position.get("top_logprobs") or []:
                token = option["token"].strip().lower()
                reply.odds[token] = max(reply.odds.get(token, 0.0), math.exp(option["logprob"]))


def _count(reply: Reply, usage: dict[str, Any]) -> None:
    if (read := usage.get("prompt_tokens")) is not None:
        details = usage.get("prompt_tokens_details") or {}
        reply.input_tokens = read
        reply.cache_read_tokens = details.get("cached_tokens") or 0
        reply.cache_write_tokens = details.get("cache_write_tokens") or 0
    if (written := usage.get("completion_tokens")) is not None:
        # Gemini and Grok charge for their reasoning, and count it only in the total.
        unlisted = max((usage.get("total_tokens") or 0) - (read or 0) - written, 0)
        listed = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        reply.output_tokens = written + unlisted
        reply.thought |= bool(listed or unlisted)
