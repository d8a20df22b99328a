"""The one event loop, in a thread of its own, on which the Python API does its work.

So a call may come from any thread or loop, a notebook's included, and all of them share one store
and one loaded model.
"""

import asyncio
import atexit
import logging
import os
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from contextlib import suppress
from contextvars import Context
from functools import wraps
from importlib import import_module
from typing import Any, Concatenate, ParamSpec, TypeVar

from planlearn.app import App, Workspace
from planlearn.config.settings import Settings
from planlearn.errors import PlanlearnError, UsageError
from planlearn.progress import Notice, Progress

F = TypeVar("F", bound=Callable[..., object])
P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

CLOSE_SECONDS = 10
FINISH_SECONDS = 60

_log = logging.getLogger("planlearn")


class Engine:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._apps: list[App] = []
        self._opening = threading.Lock()
        self._thread = threading.Thread(target=self.loop.run_forever, name="planlearn", daemon=True)
        self._thread.start()
        # Python shuts its thread pools before any `atexit` function runs, and learning needs them.
        # They are shut by this same hook, which runs the last function first.
        import_module("concurrent.futures.thread")
        with suppress(RuntimeError):  # It is exiting already.
            vars(threading)["_register_atexit"](self._finish)

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        if threading.current_thread() is self._thread:
            work.close()
            raise UsageError("An async tool must await the method whose name ends in _async.")
        future = asyncio.run_coroutine_threadsafe(work, self.loop)
        try:
            return future.result()
        finally:
            future.cancel()  # For Ctrl-C.

    async def call(
        self, settings: Settings, user: str, work: Callable[[Workspace], Awaitable[T]]
    ) -> T:
        async def with_workspace() -> T:
            app = self.opened(settings) or await asyncio.to_thread(self._open, settings)
            return await work(app.user(user))

        # With the caller's context, our graph would take itself for a part of their LangGraph.
        if threading.current_thread() is self._thread:
            return await self.loop.create_task(with_workspace(), context=Context())
        future = Context().run(asyncio.run_coroutine_threadsafe, with_workspace(), self.loop)
        return await asyncio.wrap_future(future)

    def opened(self, settings: Settings) -> App | None:
        return next((app for app in self._apps if vars(app.settings) == vars(settings)), None)

    def close_apps(self) -> None:
        while self._apps:
            closing = asyncio.run_coroutine_threadsafe(self._apps.pop().close(), self.loop)
            with suppress(RuntimeError, TimeoutError):  # At exit no new thread can be started.
                closing.result(CLOSE_SECONDS)

    def _finish(self) -> None:
        """What is not learned by then is in the store, for the next process."""
        for app in [app for app in self._apps if "wrapped" in vars(app)] * self._thread.is_alive():
            learning = asyncio.run_coroutine_threadsafe(app.wrapped.flush(), self.loop)
            with suppress(PlanlearnError, TimeoutError):
                learning.result(FINISH_SECONDS)

    def _open(self, settings: Settings) -> App:
        with self._opening:
            if (app := self.opened(settings)) is None:
                self._apps.append(app := App(settings, _Reporter()))
            return app


class _Reporter:
    """A download is named once, so that nobody waits for gigabytes without knowing why."""

    def __init__(self) -> None:
        self._named: set[str] = set()

    def __call__(self, update: Progress | Notice) -> None:
        if isinstance(update, Notice):
            _log.warning("%s", update.text)
        elif update.of_model and update.label not in self._named:
            self._named.add(update.label)
            _log.warning("%s…", update.label)


_engines: dict[int, Engine] = {}
_starting = threading.Lock()


def engine() -> Engine:
    """By process, since a fork inherits neither threads nor usable connections."""
    if (process := os.getpid()) not in _engines:
        with _starting:
            if process not in _engines:
                _engines[process] = Engine()
    return _engines[process]


@atexit.register
def close_apps() -> None:
    if running := _engines.get(os.getpid()):
        running.close_apps()


def blocking(
    method: Callable[Concatenate[S, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[S, P], T]:
    """The plain twin of an async method."""

    @wraps(method)
    def plain(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return engine().wait(method(self, *args, **kwargs))

    return _named_after(method, plain)


def blocking_stream(
    method: Callable[Concatenate[S, P], AsyncGenerator[T]],
) -> Callable[Concatenate[S, P], Generator[T]]:
    @wraps(method)
    def plain(self: S, /, *args: P.args, **kwargs: P.kwargs) -> Generator[T]:
        items = method(self, *args, **kwargs)

        async def following() -> T:
            return await anext(items)

        # If the caller stops early, asyncio closes `items` once nothing refers to it.
        with suppress(StopAsyncIteration):
            while True:
                yield engine().wait(following())

    return _named_after(method, plain)


def _named_after(method: Callable[..., object], plain: F) -> F:
    plain.__name__ = method.__name__.removesuffix("_async")
    plain.__qualname__ = method.__qualname__.removesuffix("_async")
    return plain
