"""Asks a server what it runs. Ollama, llama.cpp, vLLM and LM Studio can say."""

from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

import httpx2

from planlearn.config.profile import billions_in
from planlearn.models.endpoint import Endpoint

TIMEOUT_SECONDS = 3
_NOT_READY = (502, 503, 504)


@dataclass(frozen=True)
class Card:
    server: Literal["ollama", "llamacpp", "vllm", "lmstudio"] | None = None
    billions: float | None = None
    """Of parameters."""
    window: int | None = None
    """The most tokens that it takes, prompt and reply together."""
    passes_to: str | None = None
    """The host that really runs the model."""

    @property
    def runs_it(self) -> bool:
        return bool(self.server) and not self.passes_to


async def ask_for_card(client: httpx2.AsyncClient, endpoint: Endpoint, name: str) -> Card | None:
    """None: the server is not up yet. An empty card: it is, and does not say."""

    async def ask(url: str, **body: str) -> Any:
        method = "POST" if body else "GET"
        response = await client.request(method, url, json=body or None, timeout=TIMEOUT_SECONDS)
        if response.status_code in _NOT_READY:
            response.raise_for_status()
        is_json = "json" in response.headers.get("Content-Type", "")
        return response.json() if response.is_success and is_json else {}

    try:
        if "version" in await ask(endpoint.at("api/version", beside_v1=True)):
            shown = await ask(endpoint.at("api/show", beside_v1=True), model=name)
            if "details" in shown:
                return _of_ollama(shown, name)
        listed = await ask(endpoint.at("models"))
        return _among(listed.get("data") or [], name)
    except httpx2.HTTPError:
        return None
    except (AttributeError, KeyError, TypeError, ValueError):
        return Card()


def _of_ollama(shown: dict[str, Any], name: str) -> Card:
    about = shown.get("model_info") or {}
    remote = shown.get("remote_host") or ("https://ollama.com" if name.endswith("cloud") else "")
    return Card(
        "ollama",
        about.get("general.parameter_count", 0) / 1e9 or None,
        about.get(f"{about.get('general.architecture')}.context_length"),
        urlsplit(remote).hostname,
    )


def _among(models: list[dict[str, Any]], name: str) -> Card:
    for model in models:
        is_named, server = name in (model["id"], *model.get("aliases", ())), model.get("owned_by")
        if server == "llamacpp" and (is_named or len(models) == 1):  # It answers to any name.
            meta = model.get("meta") or {}
            return Card(server, meta.get("n_params", 0) / 1e9 or None, meta.get("n_ctx"))
        if server == "vllm" and is_named:
            return Card(server, billions_in(model.get("root") or ""), model.get("max_model_len"))
        if server == "organization_owner" and is_named:
            return Card("lmstudio")
    return Card()
