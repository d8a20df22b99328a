"""Turns a model setting into a model. Nothing is loaded or downloaded here."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import SecretStr

from planlearn.config.profile import billions_in, choose_profile
from planlearn.config.settings import ANTHROPIC_URL, HOSTED_DEFAULT, Settings
from planlearn.domain.wrapped import Server
from planlearn.errors import UsageError
from planlearn.models.chat import ChatModel, is_priced
from planlearn.models.dialects import ANTHROPIC, OLLAMA, OPENAI
from planlearn.models.embedded import EmbeddedModel
from planlearn.models.endpoint import OPENAI_URL, Endpoint
from planlearn.models.hub import Hub
from planlearn.progress import Notice, Reporter, silent

LOCAL_GGUF = ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")
LOCAL_CHECKPOINT = "HuggingFaceTB/SmolLM3-3B"

_HUB_NAME = re.compile(r"hf:(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?")


@dataclass(frozen=True)
class Models:
    reader: ChatModel
    planner: ChatModel
    """Plans and criticises. The same model as the reader, unless a stronger one is set."""

    @property
    def distinct(self) -> list[ChatModel]:
        return [self.reader] if self.planner is self.reader else [self.reader, self.planner]

    async def ask_servers(self, report: Reporter) -> Self:
        """Only then is it known how large their models are, what they cost and where they run."""
        for model in self.distinct:
            if model.address:
                await model.load(report)
        return self

    @property
    def why_no_limit(self) -> str | None:
        """For a limit in money that someone has set."""
        for model in self.distinct:
            if not is_priced(model):
                return (
                    f"The price of {model.name} is not known, so a spending limit cannot be kept. "
                    "Leave the limit out. Whoever runs planlearn can give the price, in `prices`."
                )
        return None

    def check_priced(self) -> None:
        if reason := self.why_no_limit:
            raise UsageError(reason)

    async def close(self) -> None:
        for model in self.distinct:
            await model.close()


def choose_models(settings: Settings, report: Reporter) -> Models:
    """May ask the hub what it serves, so call it from a thread."""
    setting = settings.chosen_model
    reader = _choose(setting, settings, report)
    if settings.planner_model in (None, setting):
        return Models(reader, reader)
    # The profile settings describe the reader.
    own_profile = settings.model_copy(update={"profile": None, "context_tokens": None})
    return Models(reader, _choose(str(settings.planner_model), own_profile, report))


def choose_models_for_key(settings: Settings, key: SecretStr) -> Models:
    """The operator's hosted models, or the default one, at the operator's address."""
    own = settings.model_copy(update={"openai_api_key": key})
    if not is_hosted(settings.chosen_model):
        own = own.model_copy(update={"model": None, "profile": None, "context_tokens": None})
    if own.planner_model and not is_hosted(own.planner_model):
        own = own.model_copy(update={"planner_model": None})
    return choose_models(own, silent)


def model_at(server: Server, name: str, settings: Settings) -> ChatModel:
    """Someone else's agent's own model."""
    theirs = {"openai_base_url": server.url, "openai_api_key": SecretStr(server.key or "none")}
    return _hosted(name, settings.model_copy(update=theirs))


def own_key_destination(settings: Settings) -> tuple[str, str]:
    """The model that a caller's own key is used with, and the host that its text goes to."""
    name = settings.chosen_model if is_hosted(settings.chosen_model) else HOSTED_DEFAULT
    return name, Endpoint(settings.openai_base_url or OPENAI_URL).destination


def is_hosted(setting: str) -> bool:
    """Whether the setting names a model at OPENAI_BASE_URL."""
    elsewhere = setting == "local" or setting.startswith(("hf:", "ollama:", "anthropic:"))
    return not (elsewhere or setting.lower().endswith(".gguf"))


def _choose(setting: str, settings: Settings, report: Reporter) -> ChatModel:
    if is_hosted(setting):
        return _hosted(setting, settings)
    if setting.startswith("ollama:"):
        return _ollama(setting.removeprefix("ollama:"), settings)
    if setting.startswith("anthropic:"):
        return _anthropic(setting.removeprefix("anthropic:"), settings)
    if setting == "local":
        return _local(settings, report)
    if setting.startswith("hf:"):
        found = _HUB_NAME.fullmatch(setting)
        if found is None or (found[2] is None and "SmolLM" not in found[1]):
            raise UsageError(f"'{setting}' is not a model. Write it as hf:ORG/REPO/FILE.gguf.")
        return _from_hub(found[1], found[2], settings)
    path = Path(setting).expanduser()
    if not path.is_file():
        raise UsageError(f"The model file {path} does not exist.")
    return _embedded(path.stem, lambda _report: path, settings)


def _hosted(name: str, settings: Settings) -> ChatModel:
    from planlearn.models.remote import RemoteModel

    if settings.openai_api_key is None and settings.openai_base_url is None:
        raise UsageError(
            f"The model '{name}' needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your "
            "own. `--model local` needs neither."
        )
    endpoint = Endpoint(settings.openai_base_url or OPENAI_URL, settings.openai_api_key)
    is_anthropic = endpoint.url.startswith(f"{ANTHROPIC_URL}/")
    return RemoteModel(name, endpoint, settings, ANTHROPIC if is_anthropic else OPENAI)


def _anthropic(name: str, settings: Settings) -> ChatModel:
    from planlearn.models.remote import RemoteModel

    if not (name and settings.anthropic_api_key):
        raise UsageError(
            "Name the model, as in anthropic:claude-haiku-4-5, and set ANTHROPIC_API_KEY."
        )
    url = settings.anthropic_base_url.rstrip("/").removesuffix("/v1") + "/v1"
    return RemoteModel(name, Endpoint(url, settings.anthropic_api_key), settings, ANTHROPIC)


def _ollama(name: str, settings: Settings) -> ChatModel:
    from planlearn.models.remote import RemoteModel

    if not name:
        raise UsageError("Name the Ollama model, as in ollama:granite4.1:3b.")
    return RemoteModel(name, Endpoint.ollama(settings.ollama_host), settings, OLLAMA)


def _local(settings: Settings, report: Reporter) -> ChatModel:
    """The form of it that is cached; else its GGUF if that is served, or its checkpoint."""
    hub = Hub(settings.cache)
    if hub.path(*LOCAL_GGUF).exists():
        return _from_hub(*LOCAL_GGUF, settings)
    if not hub.converted_path(LOCAL_CHECKPOINT).exists():
        if hub.size(*LOCAL_GGUF) is not None:
            return _from_hub(*LOCAL_GGUF, settings)
        report(Notice(f"huggingface.co refused {LOCAL_GGUF[0]}, so its checkpoint is converted."))
    return _from_hub(LOCAL_CHECKPOINT, None, settings)


def _from_hub(repo: str, filename: str | None, settings: Settings) -> ChatModel:
    hub = Hub(settings.cache)
    name = Path(filename).stem if filename else repo.rpartition("/")[2]
    fetch = partial(hub.fetch, repo, filename) if filename else partial(hub.fetch_converted, repo)
    return _embedded(name, fetch, settings)


def _embedded(name: str, fetch: Callable[[Reporter], Path], settings: Settings) -> ChatModel:
    return EmbeddedModel(name, choose_profile(settings, billions_in(name)), fetch, settings.cache)
