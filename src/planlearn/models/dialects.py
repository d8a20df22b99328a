"""The APIs that a server may speak, each as a translation from and to Chat Completions.

Ollama and Anthropic take Chat Completions too. But there Ollama cannot be told the size of the
context, and Anthropic has no prompt cache.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from planlearn.domain.chat import Request
from planlearn.models.replies import without_bounds

Json = dict[str, Any]


@dataclass(frozen=True)
class Dialect:
    path: str
    words: Callable[[Json, Request, int], Json]
    """Takes the body for Chat Completions, its request, and the context that it needs."""
    hears: Callable[[Json], Json]
    """Takes a whole reply, or one chunk of a stream."""


def _schema_in(body: Json) -> Json | None:
    schema: Json | None = body.get("response_format", {}).get("json_schema", {}).get("schema")
    return schema


def _only(body: Json, *names: str) -> Json:
    return {name: body[name] for name in names if name in body}


def _to_ollama(body: Json, request: Request, context_tokens: int) -> Json:
    options = {"num_ctx": context_tokens, "num_predict": body["max_tokens"]}
    return _only(body, "model", "messages", "logprobs", "top_logprobs") | {
        "format": _schema_in(body) or "json",
        "options": options | _only(body, "temperature"),
        "stream": "stream" in body,
        "think": False,
        # Left to itself, it drops the start of a prompt that does not fit, and says nothing.
        "truncate": False,
        "shift": False,
    }


def _from_ollama(chunk: Json) -> Json:
    said = chunk["message"]
    choice = {
        "delta": {"content": said.get("content"), "reasoning": said.get("thinking")},
        "finish_reason": chunk.get("done_reason", "stop") if chunk.get("done") else None,
        "logprobs": {"content": chunk.get("logprobs")},
    }
    read, written = chunk.get("prompt_eval_count"), chunk.get("eval_count")
    return {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}}


def _to_anthropic(body: Json, request: Request, context_tokens: int) -> Json:
    blocks = [{"type": "text", "text": said["content"]} for said in body["messages"]]
    if fixed := len(list(takewhile(lambda said: said.is_fixed, request.messages))):
        blocks[fixed - 1]["cache_control"] = {"type": "ephemeral"}
    turns = [(said.role, block) for said, block in zip(request.messages, blocks, strict=True)]
    native = _only(body, "model", "max_tokens", "temperature", "stream") | {
        "messages": [{"role": role, "content": [one]} for role, one in turns if role != "system"]
    }
    if system := [block for role, block in turns if role == "system"]:
        native["system"] = system
    if schema := without_bounds(_schema_in(body)):
        native["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    return native


_STOP_REASONS = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
    "schema_enforcement_failed": "error",
}


def _from_anthropic(event: Json) -> Json:
    kind, delta = event["type"], event.get("delta", {})
    message = event["message"] if kind == "message_start" else event
    content = message.get("content", [])
    if kind == "content_block_delta":
        content = [delta | {"type": delta["type"].removesuffix("_delta")}]
    reason = message.get("stop_reason") or delta.get("stop_reason")
    choice = {"delta": {"content": content}, "finish_reason": _STOP_REASONS.get(reason, reason)}
    counts = message.get("usage") or {}
    usage = {"completion_tokens": counts.get("output_tokens") if reason else None}
    if kind in ("message", "message_start"):
        read = counts.get("cache_read_input_tokens") or 0
        written = counts.get("cache_creation_input_tokens") or 0
        usage["prompt_tokens"] = counts["input_tokens"] + read + written
        usage["prompt_tokens_details"] = {"cached_tokens": read, "cache_write_tokens": written}
    return {"choices": [choice], "usage": usage}


OPENAI = Dialect("chat/completions", lambda body, *_: body, lambda chunk: chunk)
OLLAMA = Dialect("api/chat", _to_ollama, _from_ollama)
ANTHROPIC = Dialect("messages", _to_anthropic, _from_anthropic)
