"""Ends the streams of a token that was revoked, by whichever process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.types import Message, Send

from planlearn.app.tokens import Tokens
from planlearn.domain.token import Credential
from planlearn.errors import PlanlearnError

CHECK_SECONDS = 1.0


class Revocation:
    """One query a second covers all open streams, and there is none while no stream is open."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._streams: dict[asyncio.Timeout, str] = {}
        self._watcher: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def ending(self, credential: Credential, send: Send) -> AsyncIterator[Send]:
        """Gives the `send` to reply with. If the reply is still going out when `credential`
        lapses, the body of the `with` is cancelled and the reply is ended."""
        deadline = asyncio.timeout(None)

        async def send_watched(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._watch(deadline, credential)
            elif not message.get("more_body"):
                self._streams.pop(deadline, None)
            await send(message)

        try:
            async with deadline:
                yield send_watched
        except TimeoutError:
            if not deadline.expired():
                raise
            await send({"type": "http.response.body"})
        finally:
            self._streams.pop(deadline, None)

    def _watch(self, deadline: asyncio.Timeout, credential: Credential) -> None:
        self._streams[deadline] = credential.digest
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._end_lapsed())

    async def _end_lapsed(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            if not self._streams:
                return
            with suppress(PlanlearnError):  # Without the database, streams have nothing to send.
                lapsed = await self._tokens.lapsed(set(self._streams.values()))
                for deadline in [one for one, digest in self._streams.items() if digest in lapsed]:
                    del self._streams[deadline]
                    deadline.reschedule(0)
