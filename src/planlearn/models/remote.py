"""Any OpenAI-compatible endpoint, through the `openai` SDK."""

import hashlib
import json
import os
import re
import time
from pathlib import Path
from typing import Any

import openai

from planlearn.config.profile import Profile
from planlearn.domain.chat import Reply, Request
from planlearn.errors import ModelError
from planlearn.models.chat import OnText, RejectedFeatureError, absorb, request_body
from planlearn.models.endpoint import Endpoint
from planlearn.models.prices import price
from planlearn.progress import Reporter
from planlearn.text.words import shorten

RETRIES = 4
"""The SDK retries 408, 409, 429, 5xx and lost connections, backing off and heeding Retry-After."""
TIMEOUT_SECONDS = 300
REJECTIONS_LAST_SECONDS = 7 * 24 * 3600
"""Servers get upgraded, so what one refused is offered again after a week."""
REASONING_TOKENS = 4000
"""Room for hidden reasoning, which `max_completion_tokens` counts."""

# In the order in which they are given up: what a refusal must mention, and the feature it means.
_FEATURES = (
    ("logprobs", "logprobs"),
    ("stream_options", "stream_options"),
    ("temperature", "temperature"),
    ("max_tokens", "max_tokens"),
    ("json_schema|response_format|schema", "json_schema"),
    ("json_object|response_format", "json_object"),
    ("stream", "stream"),
)


class RemoteModel:
    parallel_calls = 8

    def __init__(self, name: str, endpoint: Endpoint, profile: Profile, notes: Path) -> None:
        """What the server turns out not to take is remembered in the folder `notes`."""
        self.name = name
        self.profile = profile
        self.host = endpoint.remote_host
        self.address: tuple[str, int] | None = endpoint.address
        self._note = notes / hashlib.sha256(f"{endpoint.url} {name}".encode()).hexdigest()[:16]
        self._rejected = _recall_rejected(self._note)
        self._endpoint = endpoint
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key.get_secret_value() if endpoint.key else "none",
            max_retries=RETRIES,
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=10),
            # A proxy from the environment would carry a local model's text off the machine.
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not endpoint.on_this_machine),
        )

        if self._client.api_key != os.environ.get("OPENAI_API_KEY"):
            # The SDK reads these from the environment, where they belong to another key.
            self._client.organization = self._client.project = None

    async def load(self, report: Reporter) -> None:
        """There is nothing to load."""

    async def close(self) -> None:
        await self._client.close()

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return 0.0 if self._endpoint.free else price(self.name, input_tokens, output_tokens)

    def reserve(self, max_tokens: int) -> int:
        return max_tokens + (REASONING_TOKENS if "max_tokens" in self._rejected else 0)

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        body = self._body(request, stream=on_text is not None)
        reply = Reply()
        try:
            # The SDK's typed method converts the request and the reply, which doubles a call's
            # own time, and a reply is read as plain JSON here.
            response: Any = await self._client.post(
                "/chat/completions",
                body={"model": self.name, **body},
                options={"security": {"bearer_auth": True}},
                cast_to=object,
                stream="stream" in body,
                stream_cls=openai.AsyncStream[object],
            )
            if on_text and "stream" in body:
                async with response:
                    async for chunk in response:
                        absorb(reply, chunk)
                        on_text(reply.text)
            else:  # The SDK parses only what a server labels as JSON.
                absorb(reply, json.loads(response) if isinstance(response, str) else response)
        except openai.APIStatusError as error:
            raise self._explain(error, body) from None
        except openai.APIError as error:
            raise ModelError(
                f"Cannot reach the model at {self._endpoint}: {self._safe(error.message)} "
                "Check that the server is running and that its address is right."
            ) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ModelError(
                f"What {self._endpoint} sent is not a chat completion. "
                "Check its address: it usually ends in /v1."
            ) from None
        return reply

    def _body(self, request: Request, *, stream: bool) -> dict[str, Any]:
        body = request_body(request)
        if stream and "stream" not in self._rejected:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        if "max_tokens" in self._rejected:
            body["max_completion_tokens"] = self.reserve(request.max_tokens)
        if "logprobs" in self._rejected:
            body.pop("top_logprobs", None)
        if "json_schema" in self._rejected:
            body["response_format"] = {"type": "json_object"}
            schema = json.dumps(request.schema, separators=(",", ":"))
            body["messages"][0]["content"] += f"\n\nReply with JSON in this schema only: {schema}"
        if "json_object" in self._rejected:
            del body["response_format"]
        return {name: value for name, value in body.items() if name not in self._rejected}

    def _explain(self, error: openai.APIStatusError, body: dict[str, Any]) -> ModelError:
        detail = error.body.get("message") if isinstance(error.body, dict) else error.body
        said = self._safe(str(detail or error.message))
        status = error.status_code
        too_long = re.search(r"context[ _](length|size|window)", said, re.IGNORECASE)
        if status in (400, 422) and too_long:
            return ModelError(
                f"The prompt does not fit the context of {self.name}: {said} "
                "Set PLANLEARN_CONTEXT_TOKENS to its real size."
            )
        if status in (400, 403, 422):
            sent = {*body, body.get("response_format", {}).get("type")}
            for mention, feature in _FEATURES:
                if feature in sent and re.search(mention, f"{error.param} {said}", re.IGNORECASE):
                    self._rejected.add(feature)
                    self._note.parent.mkdir(exist_ok=True)
                    self._note.write_text(" ".join(sorted(self._rejected)), encoding="ascii")
                    return RejectedFeatureError(f"{self._endpoint} does not take {feature}.")
        if status == 401:
            return ModelError(f"{self._endpoint} did not accept the API key (401). Check the key.")
        if status == 404:
            return ModelError(f"{self._endpoint} has no model '{self.name}' (404): {said}")
        if status == 429 or status >= 500:
            return ModelError(f"{self._endpoint} is busy or down ({status}), and stayed so: {said}")
        return ModelError(f"{self._endpoint} refused the request ({status}): {said}")

    def _safe(self, text: str) -> str:
        """Servers echo the key in errors, and errors are stored."""
        if key := self._endpoint.key:
            text = text.replace(key.get_secret_value(), "[key]")
        return shorten(re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text), 300)


def _recall_rejected(note: Path) -> set[str]:
    if note.exists() and time.time() - note.stat().st_mtime < REJECTIONS_LAST_SECONDS:
        return set(note.read_text(encoding="ascii").split())
    return set()
