"""One request to a model's server over HTTP, and the ways in which servers say that it failed."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from planlearn.domain.chat import Reply
from planlearn.domain.stamps import now
from planlearn.models.chat import OnText, absorb
from planlearn.models.dialects import Dialect, Json

BROKE_OFF = 502
"""The status of a failure that came after a 200, and has none of its own."""
_ANTHROPIC_STATUSES = {"rate_limit_error": 429, "overloaded_error": 529}


@dataclass
class ServerError(Exception):
    status: int
    said: str
    kind: str = ""
    """The error's type, code and parameter, where it has them."""
    wait: float | None = None
    """Seconds, by Retry-After."""


async def receive(
    response: httpx2.Response, dialect: Dialect, reply: Reply, on_text: OnText | None
) -> None:
    """Fills in `reply`, which keeps what had come if this raises ServerError."""
    if not response.is_success:
        await response.aread()
        said: Any = response.text
        with suppress(ValueError):
            said = response.json()
        raise _error(said, response.status_code, _retry_after(response.headers))
    media_type = response.headers.get("Content-Type", "").partition(";")[0]
    if on_text is None or media_type in ("application/json", "text/html"):
        _take(json.loads(await response.aread()), dialect, reply)
        return
    has_ended = False
    async with aclosing(_lines(response)) as lines:
        async for line in lines:
            data = line.removeprefix(b"data:").strip()
            has_ended |= data == b"[DONE]"
            if data.startswith(b"{"):
                try:
                    chunk = json.loads(data)
                except ValueError:
                    raise ServerError(BROKE_OFF, "the reply broke off in mid-line") from None
                has_ended |= _take(chunk, dialect, reply)
                on_text(reply.text)
    if not has_ended:
        raise ServerError(BROKE_OFF, "the reply broke off")


async def _lines(response: httpx2.Response) -> AsyncGenerator[bytes]:
    """Of server-sent events or of Ollama's JSON. Only a line feed ends one."""
    rest = b""
    async for piece in response.aiter_bytes():
        *lines, rest = (rest + piece).split(b"\n")
        for line in lines:
            yield line
    yield rest


def _take(chunk: Json, dialect: Dialect, reply: Reply) -> bool:
    """Whether the chunk ends the reply."""
    if chunk.get("error"):
        raise _error(chunk)
    chunk = dialect.hears(chunk)
    absorb(reply, chunk)
    choice = (chunk.get("choices") or [{}])[0]
    if choice.get("error") or choice.get("finish_reason") == "error":
        raise _error(choice.get("error") or "the model failed in mid-reply")
    return bool(choice.get("finish_reason"))


def _error(body: Any, status: int | None = None, wait: float | None = None) -> ServerError:
    if isinstance(body, list) and body:  # Gemini's.
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if not isinstance(body, dict):
        return ServerError(status or BROKE_OFF, str(body), wait=wait)
    code, kind = body.get("code"), str(body.get("type"))
    has_status = isinstance(code, int) and 400 <= code < 600
    own: Any = code if has_status else _ANTHROPIC_STATUSES.get(kind, BROKE_OFF)
    # OpenRouter says only that its provider failed, and passes the reason on beside that.
    passed_on = body["metadata"].get("raw", "") if isinstance(body.get("metadata"), dict) else ""
    said = f"{body.get('message') or body} {passed_on}".strip()
    return ServerError(status or own, said, f"{kind} {code} {body.get('param')}", wait)


def _retry_after(headers: httpx2.Headers) -> float | None:
    told = headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(told))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(told) - now()).total_seconds())
    return None
