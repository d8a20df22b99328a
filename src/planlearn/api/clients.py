"""Puts memory into an OpenAI client, at the one method that all of its calls go through."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from typing import Any
from urllib.parse import quote

from openai import AsyncAzureOpenAI, AsyncOpenAI, AsyncStream, AzureOpenAI, OpenAI, Stream

from planlearn.api import wire
from planlearn.api.engine import engine
from planlearn.app.recorder import warn
from planlearn.domain.wrapped import Begun, Call, Response, Server

Begin = Callable[[Call], Awaitable[Begun | None]]
"""It gives None for a call that is to have no memory."""

_PATHS = ("/chat/completions", "/responses")


def attach(client: OpenAI | AsyncOpenAI, begin: Begin) -> None:
    """In place of whatever was attached before. Copies of the client get it too."""
    kind: Any = type(client)

    def request(cast_to: Any, options: Any, **more: Any) -> Any:
        if _is_for_a_model(options):
            with never_failing():
                options = engine().wait(_with_memory(options, client, begin))
        return kind.request(client, cast_to, options, **more)

    async def request_async(cast_to: Any, options: Any, **more: Any) -> Any:
        if _is_for_a_model(options):
            with never_failing():
                options = await _with_memory(options, client, begin)
        return await kind.request(client, cast_to, options, **more)

    @wraps(client.copy)
    def copy(**changes: Any) -> Any:
        attach(copied := kind.copy(client, **changes), begin)
        return copied

    vars(client).update(
        request=request_async if isinstance(client, AsyncOpenAI) else request,
        copy=copy,
        with_options=copy,
    )


def _is_for_a_model(options: Any) -> bool:
    return options.method == "post" and options.url in _PATHS and bool(options.json_data)


def _server(client: OpenAI | AsyncOpenAI, model: str) -> Server:
    url = str(client.base_url)
    if isinstance(client, AzureOpenAI | AsyncAzureOpenAI):
        deployment = url if "/deployments/" in url else f"{url}deployments/{quote(model)}"
        url = f"{deployment.rstrip('/')}?api-version={client.default_query['api-version']}"
    return Server(url, client.api_key)


async def _with_memory(options: Any, client: OpenAI | AsyncOpenAI, begin: Begin) -> Any:
    call = wire.call_in(options.json_data)
    if (begun := await begin(replace(call, server=_server(client, call.model)))) is None:
        return options

    # The SDK hands its result to this, also when a caller parses a raw response later.
    def post_parser(result: Any) -> Any:
        with never_failing():
            _Watch(begun.end).over(result)
        return options.post_parser(result) if options.post_parser else result

    body = options.json_data
    body = wire.briefed(body, begun.briefing) if begun.briefing else body
    return options.model_copy(update={"json_data": body, "post_parser": post_parser})


class _Watch:
    def __init__(self, end: Callable[[Response], None]) -> None:
        self._end = end
        self._transcript = wire.Transcript()
        self._reported = Response()

    def over(self, result: Any) -> None:
        if isinstance(result, Stream):
            result._iterator = self._pieces(result._iterator)
        elif isinstance(result, AsyncStream):
            result._iterator = self._pieces_async(result._iterator)
        else:
            self._transcript.add(result)
            self._report()

    def _pieces(self, pieces: Iterator[Any]) -> Iterator[Any]:
        try:
            for piece in pieces:
                self._see(piece)
                yield piece
        finally:
            self._report()

    async def _pieces_async(self, pieces: Any) -> AsyncIterator[Any]:
        try:
            async for piece in pieces:
                self._see(piece)
                yield piece
        finally:
            self._report()
            await pieces.aclose()

    def _see(self, piece: Any) -> None:
        """Many callers stop reading at the piece that says the model has finished."""
        with never_failing():
            if self._transcript.add(piece):
                self._report()

    def _report(self) -> None:
        with never_failing():
            if (response := self._transcript.response()) != self._reported:
                self._reported = response
                self._end(response)


@contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn("The call goes on without memory", error)
