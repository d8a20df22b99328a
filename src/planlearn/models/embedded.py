"""llama.cpp in this process, behind one queue."""

import asyncio
import os
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from planlearn.config.profile import Profile
from planlearn.domain.chat import Message, Reply, Request
from planlearn.errors import ModelError
from planlearn.models.chat import OnText, absorb, request_body
from planlearn.models.primers import Primers
from planlearn.models.templates import SMOLLM3
from planlearn.progress import Reporter, silent

PROMPT_CACHE_MIB = 768
BATCH_TOKENS = 128
"""A prompt is read in batches, and a cancelled call stops at the end of one."""

_STREAMED = {
    "stream": True,
    "stream_options": {"include_usage": True},
    "return_progress": True,
    "chat_template_kwargs": {"enable_thinking": False},
}


class EmbeddedModel:
    host: str | None = None
    address: tuple[str, int] | None = None
    parallel_calls = 1

    def __init__(
        self, name: str, profile: Profile, fetch: Callable[[Reporter], Path], cache: Path
    ) -> None:
        self.name = name
        self.profile = profile
        self._fetch = fetch
        self._primer_folder = cache / "primers"
        self._server: Any = None
        self._queue = ThreadPoolExecutor(1, "planlearn-model")

    async def load(self, report: Reporter) -> None:
        if self._server is None:
            await asyncio.wrap_future(self._queue.submit(self._load, report))

    async def close(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)
        self._server = None

    def cost(self, counts: Reply) -> float:
        return 0.0

    def doubt_schema(self) -> None:
        """llama.cpp holds it to every one."""

    def reserve(self, max_tokens: int) -> int:
        return max_tokens

    async def complete(self, request: Request, on_text: OnText | None) -> Reply:
        loop = asyncio.get_running_loop()
        abandoned = threading.Event()

        def relay(text: str) -> None:
            if on_text:
                loop.call_soon_threadsafe(on_text, text)

        try:
            return await loop.run_in_executor(
                self._queue, self._complete, request, relay, abandoned
            )
        finally:
            abandoned.set()

    def _load(self, report: Reporter) -> None:
        if self._server is None:
            path, key, folder = self._fetch(report), secrets.token_urlsafe(32), self._primer_folder
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
            server = start_server(path, self.profile.context_tokens, key, folder)
            file = path.stat()
            maker = f"{path.name} {file.st_size} {file.st_mtime_ns} {version('xllamacpp')}"
            self._primers = Primers(folder, maker, server.listening_address, key)
            self._server = server

    def _complete(self, request: Request, relay: OnText, abandoned: threading.Event) -> Reply:
        def read(messages: list[Message]) -> bool:
            only_reading = replace(request, messages=messages, max_tokens=1)
            self._generate(request_body(only_reading) | {"cache_prompt": False}, silent, abandoned)
            return not abandoned.is_set()

        self._primers.prime(request.messages, read)
        body = request_body(request)
        if request.grammar is None:
            return self._generate(body, relay, abandoned)
        opening = request.grammar.opening
        del body["response_format"]
        body["messages"].append({"role": "assistant", "content": opening})
        reply = self._generate(body | {"grammar": request.grammar.rest}, relay, abandoned)
        return replace(reply, text=opening + reply.text.removeprefix(opening))

    def _generate(self, body: dict[str, Any], relay: OnText, abandoned: threading.Event) -> Reply:
        reply = Reply()
        errors: list[str] = []

        def on_chunk(chunk: dict[str, Any]) -> bool:
            if abandoned.is_set():
                return True
            if problem := chunk.get("error", chunk if "message" in chunk else None):
                errors.append(problem["message"])
            absorb(reply, chunk)
            relay(reply.text)
            return False

        for message in body["messages"]:
            # llama.cpp reads "<|im_end|>" and the like in a message as the real control tokens.
            message["content"] = message["content"].replace("<|", "< |")
        try:
            if not abandoned.is_set():
                self._server.handle_chat_completions(body | _STREAMED, on_chunk)
        except RuntimeError as error:
            errors.append(str(error))
        if errors:
            raise ModelError(f"{self.name} could not answer: {errors[0]}")
        return reply


def start_server(
    path: Path, context_tokens: int, api_key: str | None = None, primers: Path | None = None
) -> Any:
    """Load a GGUF file. Layers go to the GPU when the installed wheel has one."""
    try:
        import xllamacpp
    except ImportError as error:
        raise ModelError(
            f"llama.cpp cannot run on this machine: {error}. On Linux it needs OpenMP, which is "
            "the package libgomp1 or libgomp. Whoever runs planlearn can install it, or "
            "choose another model."
        ) from None

    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} is not a GGUF model file.")
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    if "smollm3" in path.name.lower():
        params.chat_template = SMOLLM3
    params.n_ctx = context_tokens
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads()
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.slot_save_path = f"{primers}{os.sep}" if primers else ""
    # Weights are repacked for the CPU, so mapping the file as well would hold them twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    params.warmup = False
    params.verbosity = 0
    # The library always listens on a loopback port. Nobody else gets to use it.
    params.api_keys = [api_key or secrets.token_urlsafe(32)]
    params.cors_origins = "https://nobody.invalid"
    params.cors_origins_explicit = True
    params.ui = params.endpoint_slots = False
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise ModelError(
            f"llama.cpp could not load {path}: {error}. "
            "The file may be damaged, or too large for this machine's memory."
        ) from None


def threads() -> int:
    """Every core of a small machine; on a larger one, half of them are hyperthreads."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = cores or 1
    return max(min(cores, 4), cores // 2)
