"""A model behind a server: a paid service, a gateway, or Ollama, llama.cpp or vLLM."""

import hashlib
import os
import re
from dataclasses import replace

import httpx2

from planlearn.config.profile import billions_in, choose_profile
from planlearn.config.settings import Settings
from planlearn.domain.chat import Reply, Request, prompt_tokens
from planlearn.errors import ModelError
from planlearn.models import throttle
from planlearn.models.card import Card, ask_for_card
from planlearn.models.chat import OnText, PassingError, TryAgainError
from planlearn.models.dialects import ANTHROPIC, OLLAMA, OPENAI, Dialect, Json
from planlearn.models.endpoint import Endpoint
from planlearn.models.prices import is_a_service, listing
from planlearn.models.quirks import IGNORES_SCHEMAS, THINKS, Quirks
from planlearn.models.replies import without_reasoning
from planlearn.models.wire import ServerError, receive
from planlearn.progress import Notice, Reporter, silent
from planlearn.text.words import shorten

TIMEOUT = httpx2.Timeout(300, connect=10)
REFUSALS_A_CALL = 100
"""For a server that goes on asking for very short waits."""

_TOO_LONG = re.compile(r"context[ _](length|size|window)|(prompt|request) (is )?too l", re.I)
_ONLY_JSON = re.compile(r"\s*(```(json)?)?\s*\{.*\}\s*(```)?\s*", re.DOTALL)


class RemoteModel:
    parallel_calls = 8

    def __init__(
        self, name: str, endpoint: Endpoint, settings: Settings, dialect: Dialect = OPENAI
    ) -> None:
        self.name = name
        self.address: tuple[str, int] | None = endpoint.address
        self._endpoint = endpoint
        self._settings = settings
        self._dialect = dialect
        self._report: Reporter = silent
        self._throttle = throttle.throttle_for((endpoint, name))
        note = hashlib.sha256(f"{endpoint.url} {name}".encode()).hexdigest()[:16]
        self._quirks = Quirks(settings.home / "endpoints" / note)
        self._client = httpx2.AsyncClient(
            headers=_headers(endpoint, dialect),
            timeout=TIMEOUT,
            # Only this header is dropped when a redirect leads to another host.
            follow_redirects=dialect is OPENAI and not endpoint.is_azure_deployment,
            # A proxy from the environment would carry a local model's text off the machine.
            trust_env=not endpoint.on_this_machine,
        )
        self._may_say_more = not is_a_service(endpoint.url)
        self._go_by(Card())

    async def load(self, report: Reporter) -> None:
        """Learn what the server runs. One that is down is asked again the next time."""
        self._report = report
        if self._may_say_more and (
            card := await ask_for_card(self._client, self._endpoint, self.name)
        ):
            self._may_say_more = self._dialect is OLLAMA and not card.server  # Until it is pulled.
            self._go_by(card)

    async def close(self) -> None:
        await self._client.aclose()

    def cost(self, counts: Reply) -> float | None:
        if prices := self._settings.prices.get(self.name):
            read, written = counts.input_tokens or 0, counts.output_tokens or 0
            return (read * prices[0] + written * prices[1]) / 10**6
        if self._listing:
            return self._listing.cost(counts)
        return 0.0 if self._is_free else None

    def reserve(self, max_tokens: int) -> int:
        return max_tokens + self._quirks.thinking_tokens

    def doubt_schema(self) -> None:
        if not self._card.runs_it:
            self._quirks.add(IGNORES_SCHEMAS)

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        reply = await self._when_allowed(request, on_text)
        reply.thought |= "</think>" in reply.text
        if reply.thought:
            self._quirks.add(THINKS)
        was_thinking = reply.thought or "{" not in without_reasoning(reply.text)
        if reply.cut_off and was_thinking and self._quirks.make_room_beyond(request.max_tokens):
            raise TryAgainError(f"{self.name} needs more room to reason.", reply)
        self._quirks.save()
        return reply if _ONLY_JSON.fullmatch(reply.text) else replace(reply, odds={})

    def _go_by(self, card: Card) -> None:
        """Settle all that depends on what the model is. Its name says what its server does not."""
        endpoint, named_size = self._endpoint, billions_in(self.name)
        if card.server == "ollama":
            self._dialect = OLLAMA
        is_ollama = self._dialect is OLLAMA
        self._card = card
        self._is_free = card.runs_it and (is_ollama or endpoint.is_private)
        # Weights that anyone may run have their size in their name, and no one price.
        is_own = is_ollama or self._is_free or (endpoint.is_private and named_size)
        self._listing = None if is_own else listing(self.name, endpoint.url)
        # LM Studio does not say whether a model is on another computer that it is linked to.
        stays = card.runs_it and endpoint.on_this_machine and card.server != "lmstudio"
        self.host = None if stays else card.passes_to or endpoint.destination
        # A model that was tuned is as large as its base, which is named first.
        base = self.name.removeprefix("ft:").partition(":")[0]
        kin = self._listing or (None if is_own else listing(base, endpoint.url))
        size = card.billions or named_size
        is_served = kin or not endpoint.on_this_machine or (size and card.window)
        self.profile = choose_profile(
            self._settings,
            size,
            # Ollama would have to find the memory for a long context on someone's own computer.
            hosted=bool(card.passes_to if is_ollama else is_served),
            window=card.window or (kin.model.context_window if kin else None),
        )

    async def _when_allowed(self, request: Request, on_text: OnText | None) -> Reply:
        began, said = self._throttle.now(), "too many requests"
        for _refusal in range(REFUSALS_A_CALL):
            if not await self._throttle.turn(began):
                break
            sent_at, reply = self._throttle.now(), Reply()
            body = self._body(request, stream=on_text is not None)
            try:
                await self._send(body, request, reply, on_text if "stream" in body else None)
            except ServerError as error:
                if reply.text or not _is_a_rate_limit(error):
                    raise self._explain(error, request, body, reply) from None
                if not self._throttle.gap:
                    self._report(Notice(f"{self._endpoint} is limiting the rate. Slowing down."))
                self._throttle.refused(sent_at, error.wait)
                said = self._safe(error.said)
            else:
                self._throttle.replied()
                return reply
        raise ModelError(f"{self._endpoint} is busy, and stayed so: {said}")

    def _body(self, request: Request, *, stream: bool) -> Json:
        if self._card.window:  # vLLM refuses a limit that the prompt leaves no room for.
            room = max(self._card.window, self.profile.context_tokens)
            room -= prompt_tokens(request.messages)
            request = replace(request, max_tokens=min(request.max_tokens, room))
        has_template = self._card.server in ("llamacpp", "vllm")
        body = self._quirks.body(request, stream=stream, has_template=has_template)
        return {"model": self.name, **body}

    async def _send(
        self, body: Json, request: Request, reply: Reply, on_text: OnText | None
    ) -> None:
        dialect = self._dialect
        url = self._endpoint.at(dialect.path, beside_v1=dialect is OLLAMA)
        worded = dialect.words(body, request, self.reserve(self.profile.context_tokens))
        try:
            async with self._client.stream("POST", url, json=worded) as response:
                await receive(response, dialect, reply, on_text)
        except httpx2.HTTPError as error:
            raise PassingError(
                f"Cannot reach the model at {self._endpoint} ({type(error).__name__}). "
                "Check that the server is running and that its address is right.",
                reply if reply.text else None,
                None,
            ) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ModelError(
                f"What {self._endpoint} sent is not a chat completion. "
                "Check its address: it usually ends in /v1."
            ) from None

    def _explain(
        self, error: ServerError, request: Request, body: Json, so_far: Reply
    ) -> ModelError:
        server, status, said = self._endpoint, error.status, self._safe(error.said)
        if _is_out_of_credit(error):
            return ModelError(f"The account at {server} is out of credit or quota: {said}")
        if _TOO_LONG.search(said):
            return ModelError(
                f"The prompt is too long for {self.name}: {said} "
                "Whoever runs planlearn can set PLANLEARN_CONTEXT_TOKENS to what it takes."
            )
        if status in (400, 403, 422) and self._quirks.give_up(
            request, body, f"{error.kind} {error.said}"
        ):
            return TryAgainError(f"{server} refused a feature: {said}")
        if status == 401:
            return ModelError(f"{server} did not accept the API key (401). Check the key.")
        if status == 404:
            return ModelError(f"{server} has no model '{self.name}' (404): {said}")
        if (error.wait or 0) > throttle.PATIENCE_SECONDS:
            return ModelError(f"{server} asks for a wait of {error.wait:,.0f} seconds: {said}")
        if status in (408, 409, 429) or status >= 500:
            paid_for = so_far if so_far.text or so_far.input_tokens else None
            message = f"{server} is busy or down ({status}), and stayed so: {said}"
            return PassingError(message, paid_for, error.wait)
        return ModelError(f"{server} refused the request ({status}): {said}")

    def _safe(self, text: str) -> str:
        """Servers echo the key in errors, and errors are stored."""
        if key := self._endpoint.key:
            text = text.replace(key.get_secret_value(), "[key]")
        return shorten(re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text), 300)


def _is_out_of_credit(error: ServerError) -> bool:
    return error.status == 402 or "insufficient_quota" in error.kind


def _is_a_rate_limit(error: ServerError) -> bool:
    """One that waiting mends. A 429 is also sent for an empty account, or too long a prompt."""
    is_hopeless = _is_out_of_credit(error) or _TOO_LONG.search(error.said)
    is_soon = (error.wait or 0) <= throttle.PATIENCE_SECONDS
    return error.status in (429, 529) and is_soon and not is_hopeless


def _headers(endpoint: Endpoint, dialect: Dialect) -> dict[str, str]:
    key = endpoint.key.get_secret_value() if endpoint.key else "none"
    if dialect is ANTHROPIC:
        return {"x-api-key": key, "anthropic-version": "2023-06-01"}
    if endpoint.is_azure_deployment:
        return {"api-key": key}
    headers = {"Authorization": f"Bearer {key}"}
    if key == os.environ.get("OPENAI_API_KEY"):  # These belong to that key, and to no other.
        headers["OpenAI-Organization"] = os.environ.get("OPENAI_ORG_ID", "")
        headers["OpenAI-Project"] = os.environ.get("OPENAI_PROJECT_ID", "")
    return {name: value for name, value in headers.items() if value}
