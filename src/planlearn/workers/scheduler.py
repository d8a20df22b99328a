"""Executes a server's runs in the background, so that they outlive the requests that made them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from pydantic import SecretStr

from planlearn.app import App, Workspace
from planlearn.core.errors import ConflictError, NotFoundError, PlanlearnError
from planlearn.core.run import Run
from planlearn.models.choose import Models
from planlearn.models.endpoint import check_key
from planlearn.workers.feed import Feed

RUNS_ON_OWN_KEYS = 16
ADOPT_SECONDS = 10

_log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, app: App) -> None:
        self.app = app
        self.feed = Feed()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._own_key_places = asyncio.Semaphore(RUNS_ON_OWN_KEYS)
        self._places: asyncio.Semaphore | None = None

    async def submit(
        self, user: Workspace, run: Run, key: SecretStr | None, idempotency_key: str | None = None
    ) -> Run:
        """Admit the run and start it. `key` is kept by its task alone, and goes when that ends."""
        check_key(key)
        run.options.served, run.options.own_key = True, key is not None
        run.options.model = None if key else self.app.settings.chosen_model
        # A caller who hangs up between these two must not leave a run that nobody starts.
        return await asyncio.shield(self._admit_and_start(user, run, key, idempotency_key))

    async def go_on(self, user: Workspace, run_id: str, key: SecretStr | None) -> None:
        """Start a run that a reply has queued again."""
        if pausing := self._tasks.get(run_id):
            await asyncio.wait([pausing])
        self._start(run_id, self._execute(user, run_id, key))

    async def cancel(self, user: Workspace, run_id: str) -> Run:
        run = await user.cancel(run_id)
        if task := self._tasks.get(run_id):
            task.cancel()
        self.feed.wake(user, run_id)
        return run

    def embed(self, user: Workspace) -> None:
        """Embed the user's new passages in the background, unless that is going on already."""

        async def until_done() -> None:
            while await user.embedding_left() and not await user.embed():
                pass

        self._start(f"embed/{user.owner}", until_done())

    async def open(self) -> None:
        """Take up the runs that a server left: now, and whenever another one on this home dies."""
        await self._adopt(at_start=True)

        async def keep_adopting() -> None:
            while True:
                await asyncio.sleep(ADOPT_SECONDS)
                await self._adopt(at_start=False)
                with suppress(PlanlearnError):  # The database is busy. The next turn tries again.
                    await self.app.delete_overdue_runs()

        self._start("adopt", keep_adopting())

    async def _adopt(self, *, at_start: bool) -> None:
        for user, run in await self.app.served_runs_left():
            if run.id in self._tasks or user.is_executing(run.id):
                continue
            if not run.options.own_key:
                self._start(run.id, self._execute(user, run.id, None))
            elif at_start or run.status == "running":  # A queued one may be in another's queue.
                with suppress(ConflictError):
                    await user.wait_for_key(run.id)

    async def close(self) -> None:
        """Runs that are under way go back to being queued, for the next start."""
        self.feed.close()
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _admit_and_start(
        self, user: Workspace, run: Run, key: SecretStr | None, idempotency_key: str | None
    ) -> Run:
        admitted = await user.admit(run, idempotency_key)
        if admitted.id == run.id:
            self._start(run.id, self._execute(user, run.id, key))
        return admitted

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        if name in self._tasks:
            work.close()
            return

        def finished(task: asyncio.Task[None]) -> None:
            del self._tasks[name]
            if not task.cancelled() and task.exception():
                _log.error("Background work failed", exc_info=task.exception())

        self._tasks[name] = asyncio.create_task(work)
        self._tasks[name].add_done_callback(finished)

    async def _execute(self, user: Workspace, run_id: str, key: SecretStr | None) -> None:
        listener = self.feed.listener(user, run_id)
        try:
            async with self._place(key) as models:
                if (await user.add([])).added:
                    self.embed(user)
                await user.execute(run_id, listener=listener, models=models)
        except (ConflictError, NotFoundError):
            _log.info("Run %s was cancelled or deleted, or is running elsewhere", run_id)
        except Exception as error:
            known = isinstance(error, PlanlearnError)
            await user.fail(run_id, str(error) if known else "The run could not be started.")
            if not known:
                raise
        finally:
            self.feed.end_draft(run_id)
            self.feed.wake(user, run_id)

    @asynccontextmanager
    async def _place(self, key: SecretStr | None) -> AsyncIterator[Models | None]:
        """Wait for a turn, and give the models to use in it: None for the server's own."""
        if key:
            async with self._own_key_places:
                models = await self.app.models_for_key(key)
                try:
                    yield models
                finally:
                    await models.close()
            return
        # The embedded model takes runs one at a time, so that waiting uses up nobody's budget.
        parallel = (await self.app.models()).reader.parallel_calls
        self._places = self._places or asyncio.Semaphore(parallel)
        async with self._places:
            yield None
