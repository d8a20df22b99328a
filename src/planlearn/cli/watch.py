"""A watched grid in the terminal."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import RenderableType

from planlearn.app import Workspace
from planlearn.cli.terminal import Terminal, plain
from planlearn.concurrency import cancel_all
from planlearn.domain.grid import GridBudget
from planlearn.domain.insight import Insight
from planlearn.domain.watch import StoredWatch, Watch, WatchChange
from planlearn.errors import NotFoundError, PlanlearnError
from planlearn.grids import messages, webhooks
from planlearn.grids.grids import Grids
from planlearn.grids.watching import Watching
from planlearn.library.intake import look_at
from planlearn.library.settling import Settling
from planlearn.text.words import counted
from planlearn.workers.folders import Folders
from planlearn.workers.grids import EMBED_SECONDS

INSIGHTS_A_TURN = 1000


def in_words(watch: Watch) -> Iterator[str]:
    cost = watch.spent.cost_usd or 0
    yield f"Web pages and network drives are read every {counted(watch.every_minutes, 'minute')}."
    yield (
        f"This month it has spent ${cost:,.2f} of ${watch.monthly_cost:,.2f}, and "
        f"{watch.spent.tokens:,} of {watch.monthly_tokens:,} tokens."
    )
    yield from of_its_webhook(watch)
    yield from filter(None, [watch.problem])


def of_its_webhook(watch: Watch) -> Iterator[str]:
    if watch.webhook_host:
        yield f"Changes and their quotes go to {watch.webhook_host}, as {watch.webhook_format}."
    if watch.signing_secret:
        yield f"They are signed with {watch.signing_secret}, which is not shown again."


async def let_settle(user: Workspace, paths: Sequence[Path]) -> None:
    """Before the first filling, since a file may be arriving already."""
    settling = Settling(set(map(str, paths)), user.app.settings.settle_seconds)
    user.app.settling[user.owner] = settling
    await user.add(paths)
    if settling.held:
        await asyncio.sleep(settling.seconds)


@dataclass
class Watcher:
    """Does a server's part for one grid, in this process and with this command's model."""

    terminal: Terminal
    user: Workspace
    grid_id: str
    own_files: Sequence[Path]
    """Its rows and its questions."""
    lay_out: Callable[[], Awaitable[object]]
    output: Path | None
    _last_insight: int = 0
    _written: int = 0

    async def run(self) -> None:
        """Until it is stopped, or the grid is deleted."""
        watching, problem = Watching(self.user, self.grid_id), None
        self._last_insight = await self.user.insights.latest_id()
        self._written = (await Grids(self.user).get(self.grid_id)).revision
        await watching.change(WatchChange())

        async def its_own() -> list[StoredWatch]:
            return [await watching.stored()]

        await self._turn(watching)  # The folders are known from then on.
        folders = asyncio.create_task(Folders(self.user.app, its_own).keep())
        self.terminal.say("Watching. Ctrl-C stops it.")
        try:
            async for has_changed in self._beats():
                try:
                    if has_changed:
                        await self.lay_out()
                        await watching.change(WatchChange())
                    await self._turn(watching)
                    problem = None
                except NotFoundError:
                    raise
                except PlanlearnError as error:
                    if problem != (problem := str(error)):
                        self.terminal.say(problem, style="yellow")
        finally:
            await cancel_all([folders])

    async def _beats(self) -> AsyncIterator[bool]:
        """Each says whether its own files have changed, and been still since the last."""
        taken = last = await asyncio.to_thread(self._stamps)
        while True:
            await asyncio.sleep(self.user.app.settings.settle_seconds / 2)
            before, last = last, await asyncio.to_thread(self._stamps)
            yield (has_changed := taken != last == before)
            taken = last if has_changed else taken

    def _stamps(self) -> list[object]:
        return list(map(look_at, self.own_files))

    async def _turn(self, watching: Watching) -> None:
        while await watching.look(self._fill):
            pass
        await webhooks.deliver(self.user, self.grid_id)
        for insight in (await self.user.insights.newest(INSIGHTS_A_TURN, self._last_insight))[::-1]:
            self._last_insight = insight.id
            if insight.grid_id == self.grid_id:
                self.terminal.result(insight, _blocks(insight))
        grids = Grids(self.user)
        if self.output and (revision := (await grids.get(self.grid_id)).revision) != self._written:
            await grids.save(self.grid_id, self.output)
            self._written = revision

    async def _fill(self, budget: GridBudget) -> None:
        await self.user.embed(seconds=EMBED_SECONDS)
        await Grids(self.user).fill(self.grid_id, budget)


def _blocks(insight: Insight) -> Iterator[RenderableType]:
    style = "yellow" if insight.severity == "warning" else "bold"
    yield plain(f"\n{insight.created_at.astimezone():%Y-%m-%d %H:%M} {insight.message}", style)
    for change in insight.changes or []:
        yield "  " + "\n    ".join(messages.lines(change))
