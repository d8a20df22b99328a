"""The feed on PostgreSQL, where any server follows any run, woken by LISTEN and NOTIFY."""

import asyncio
import logging
from contextlib import suppress

import psycopg

from planlearn.app import Workspace
from planlearn.domain.events import Draft, Event, Listener
from planlearn.errors import PlanlearnError
from planlearn.store import news
from planlearn.store.database import Store
from planlearn.workers.feed import TICK_SECONDS, Feed, topic

DRAFT_SECONDS = 0.1

_log = logging.getLogger(__name__)


class SharedFeed(Feed):
    poll_seconds = 15.0
    gather_seconds = 0.2

    def __init__(self, store: Store, conninfo: str, *, has_followers: bool) -> None:
        super().__init__()
        self._store = store
        self._conninfo = conninfo
        self._has_followers = has_followers
        self._unsent: dict[str, str] = {}
        self._drafted = asyncio.Event()

    async def relay(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._send_drafts())
            if self._has_followers:
                tasks.create_task(self._listen())

    def listener(self, user: Workspace, run_id: str) -> Listener:
        """The database itself tells of an event, when it is committed."""

        def listen(update: Event | Draft) -> None:
            if isinstance(update, Draft):
                self._unsent[topic(user, run_id)] = update.text
                self._drafted.set()

        return listen

    async def _send_drafts(self) -> None:
        while await self._drafted.wait():
            self._drafted.clear()
            drafts, self._unsent = self._unsent, {}
            with suppress(PlanlearnError):  # A draft is not worth another try.
                await self._store.write_unlocked(news.send_drafts, drafts)
            await asyncio.sleep(DRAFT_SECONDS)

    async def _listen(self) -> None:
        while True:
            try:
                async with news.listening(self._conninfo) as heard:
                    self._wake(*self._followers)  # For what was said while nobody listened.
                    async for name, draft in heard:
                        if draft is not None and name in self._followers:
                            self._drafts[name] = Draft(draft)
                        self._wake(name)
            except psycopg.OperationalError:  # The database will be back.
                await asyncio.sleep(TICK_SECONDS)
            except psycopg.Error as error:
                _log.error("Runs cannot be followed live, so their events will be late: %s", error)
                return
