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


class RejectedFeatureError(ModelError):
    """The server does not take something that the request used. The next request leaves it out."""


class ChatModel(Protocol):
    name: str
    profile: Profile
    parallel_calls: int
    host: str | None
    """Where text is sent. None: it stays on this machine."""
    address: tuple[str, int] | None
    """Its server's host and port. None: it runs in this process."""

    async def load(self, report: Reporter) -> None:
        """Get ready, downloading if need be. Cheap after the first time."""

    async def complete(self, request: Request, on_text: OnText | None) -> Reply: ...

    def reserve(self, max_tokens: int) -> int:
        """The most output tokens that a request for `max_tokens` can be charged for."""

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """In US dollars, or None when the price is unknown."""

    async def close(self) -> None: ...


def describe(model: ChatModel, *, alone: bool = True) -> str:
    """`alone`: nothing but the model gets any text."""
    local = "no text leaves this machine" if alone else "on this machine"
    where = f"text is sent to {model.host}" if model.host else local
    return f"{model.name} ({where})"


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
    if usage := chunk.get("usage"):
        reply.input_tokens = usage.get("prompt_tokens")
        reply.output_tokens = usage.get("completion_tokens")
    for choice in (chunk.get("choices") or [])[:1]:
        said = choice.get("delta") or choice.get("message") or {}
        reply.text += said.get("content") or ""
        reply.refusal += said.get("refusal") or ""
        if choice.get("finish_reason") == "content_filter":
            reply.refusal = reply.refusal or "its content filter stopped the reply"
        reply.cut_off |= choice.get("finish_reason") == "length"
        for position in (choice.get("logprobs") or {}).get("content") or []:
            for option in position.get("top_logprobs") or []:
                token = option["token"].strip().lower()
                reply.odds[token] = max(reply.odds.get(token, 0.0), math.exp(option["logprob"]))
