"""`planlearn.Memory`."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypeVar

from planlearn.api.engine import blocking, engine
from planlearn.api.ids import HasId, id_of
from planlearn.app import Workspace
from planlearn.app.wrapped import RECALL_SECONDS
from planlearn.config.settings import load_settings
from planlearn.domain import memory as stored
from planlearn.domain.memory import Told
from planlearn.domain.owners import MAX_USER_CHARS, check_user
from planlearn.domain.record import checked
from planlearn.domain.run import Feedback, check_task
from planlearn.domain.wrapped import Begun, Call
from planlearn.errors import UsageError

if TYPE_CHECKING:
    from openai import AsyncOpenAI, OpenAI

MemoryRecord = stored.Memory
T = TypeVar("T")
Client = TypeVar("Client", bound="OpenAI | AsyncOpenAI")

UNNAMED_AGENT = "default"


class Memory:
    """What one user has told their agents, and what those have learned.

    Facts and preferences are the user's, whichever agent heard them. A lesson is for the `agent`
    that learned it. With `user=None`, only calls inside `as_user` have a memory. A wrapped call's
    prompt grows by `max_tokens` at most.
    """

    def __init__(
        self,
        user: str | None = "default",
        *,
        agent: str | None = None,
        max_tokens: int = 500,
        home: str | PathLike[str] | None = None,
    ) -> None:
        if max_tokens < 0:
            raise UsageError(f"max_tokens is 0 or more, not {max_tokens}.")
        if agent is not None and not (0 < len(agent) <= MAX_USER_CHARS and agent.isprintable()):
            raise UsageError(f"An agent's name is 1 to {MAX_USER_CHARS} printable characters.")
        self._user = ContextVar("user", default=None if user is None else check_user(user))
        self._agent = agent or UNNAMED_AGENT
        self._max_tokens = max_tokens
        self._settings = load_settings(home=home)

    def register(self, client: Client) -> Client:
        """Give an `OpenAI` or `AsyncOpenAI` client this memory, and return that same client."""
        from openai import AsyncOpenAI, OpenAI

        from planlearn.api.clients import attach, never_failing

        if not isinstance(client, OpenAI | AsyncOpenAI):
            raise UsageError(f"register takes OpenAI or AsyncOpenAI, not {type(client).__name__}.")
        user = self._user.get()
        if (earlier := vars(client).setdefault("_planlearn_user", user)) != user:
            raise UsageError(
                f"This client is registered for {earlier!r}, whose calls would get the memory of "
                f"{user!r}. Register client.copy(), or serve many users with Memory.as_user."
            )
        attach(client, self._begin)
        with (
            never_failing()
        ):  # So that the first call does not wait for the store and the embedder.
            engine().wait(engine().call(self._settings, user or "default", _warm_up))
        return client

    @contextmanager
    def as_user(self, user: str) -> Iterator[None]:
        """In this thread or task, this memory and its clients are that user's."""
        before = self._user.set(check_user(user))
        try:
            yield
        finally:
            self._user.reset(before)

    async def recall_async(self, text: str) -> list[MemoryRecord]:
        """What bears on a message, the most important first. Often nothing."""
        text, agent = check_task(text), self._agent
        return await self._call(lambda user: user.app.wrapped.recall(user.owner, agent, text))

    async def add_async(
        self, text: str, *, kind: Told | None = None, days: float | None = None
    ) -> stored.Kept:
        """Remember this, for `days` or for good. Without a `kind`, a model says which it is. Its
        `notice` says what became of a memory that it contradicts."""
        return await self._settled(lambda user: user.memory.add(text, kind, days, self._agent))

    async def all_async(self) -> list[MemoryRecord]:
        """Newest first."""
        return await self._settled(lambda user: user.memory.newest())

    async def feedback_async(
        self, response: HasId | str, verdict: Literal["good", "bad"], *, note: str | None = None
    ) -> list[str]:
        """Say how a wrapped call turned out. A note becomes a lesson for messages like that one.
        Gives what that changed."""
        feedback = checked(Feedback, verdict=verdict, note=note)

        async def give(user: Workspace) -> list[str]:
            run = await user.app.wrapped.run_of(user.owner, id_of(response))
            return (await user.feedback(run.id, feedback)).effects

        return await self._call(give)

    async def forget_async(self, memory: HasId | str) -> None:
        """Erase one memory, from the runs that held its words and from the files on disk too."""
        await self._settled(lambda user: user.memory.forget(id_of(memory)))

    async def forget_all_async(self) -> None:
        """Erase all of this user's memories and runs, wrapped calls included."""
        await self._settled(lambda user: user.erase())

    async def flush_async(self) -> None:
        """Wait until the calls so far are stored and learned from, and raise if one is not. A
        process that exits normally waits by itself."""
        await engine().call(self._settings, "default", lambda user: user.app.wrapped.confirm())

    recall = blocking(recall_async)
    add = blocking(add_async)
    all = blocking(all_async)
    feedback = blocking(feedback_async)
    forget = blocking(forget_async)
    forget_all = blocking(forget_all_async)
    flush = blocking(flush_async)

    async def _begin(self, call: Call) -> Begun | None:
        async def begin(user: Workspace) -> Begun:
            return await user.app.wrapped.begin(user.owner, self._agent, call, self._max_tokens)

        if self._user.get() is None:
            return None
        async with asyncio.timeout(RECALL_SECONDS + 1):  # Opening a database can hang too.
            return await self._call(begin)

    async def _settled(self, work: Callable[[Workspace], Awaitable[T]]) -> T:
        async def after_flush(user: Workspace) -> T:
            await user.app.wrapped.flush()
            return await work(user)

        return await self._call(after_flush)

    async def _call(self, work: Callable[[Workspace], Awaitable[T]]) -> T:
        if (user := self._user.get()) is None:
            raise UsageError("This Memory has no user. Call it inside `with memory.as_user(name)`.")
        return await engine().call(self._settings, user, work)


async def _warm_up(user: Workspace) -> None:
    await user.app.wrapped.recall(user.owner, None, "hello")
