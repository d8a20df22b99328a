"""A conversation in the terminal: each message is a run, unless it is a command."""

import asyncio
import re
import signal
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from planlearn.app import Workspace
from planlearn.cli.announce import announce_models
from planlearn.cli.keyboard import CtrlCError, Keyboard
from planlearn.cli.person import see_through
from planlearn.cli.run_view import conclude, verdict_lines
from planlearn.cli.terminal import Terminal, table
from planlearn.concurrency import abandonable
from planlearn.domain.record import checked
from planlearn.domain.run import Feedback, Run, RunOptions, check_task
from planlearn.domain.stamps import new_id
from planlearn.errors import ConflictError, PlanlearnError, UsageError
from planlearn.text.words import shorten

COMMANDS = {
    "/good [NOTE]": "The last answer was right. A note becomes a lesson",
    "/bad [NOTE]": "It was wrong",
    "/answer TEXT": "It was wrong, and this is the right one",
    "/review": "Turn the review of each plan on or off",
    "/web": "Turn the web on or off",
    "/new": "Begin another conversation",
    "/quit": "Leave, as Ctrl-D does. Ctrl-C stops a run",
}
_COMMAND = re.compile(r"/([a-z]+)(?:\s+(.*))?", re.DOTALL)


class Conversation:
    def __init__(
        self, mine: Workspace, terminal: Terminal, paths: Sequence[Path], options: RunOptions
    ) -> None:
        self.runs: list[Run] = []
        """Those that were begun here."""
        self._mine = mine
        self._terminal = terminal
        self._paths = paths
        self._options = options
        self._id = new_id()

    async def take_up_latest(self) -> None:
        recent = await self._mine.runs(100, cells=False)
        if latest := next((run for run in recent if run.options.attended), None):
            self._id = latest.conversation_id
            self._terminal.say(f"Going on from: {shorten(latest.goal, 200)}", style="dim")

    async def hold(self) -> None:
        """Until the person leaves. One message that goes wrong does not end it."""
        async for message in self._messages():
            command = _COMMAND.fullmatch(message)
            if command and command[1] in ("quit", "exit"):
                return
            try:
                await (self._obey(command[1], command[2]) if command else self._ask(message))
            except PlanlearnError as error:
                self._terminal.settle()
                self._terminal.say(str(error), style="red")

    async def _messages(self) -> AsyncIterator[str]:
        if not self._terminal.has_a_keyboard:
            while line := await abandonable(sys.stdin.readline):
                if line.strip():
                    yield line.strip()
            return
        self._terminal.say(
            "Ask anything. /help lists the commands, and Ctrl-D leaves.", style="dim"
        )
        keyboard = Keyboard(remembers=True)
        with suppress(EOFError):
            while True:
                self._terminal.say("")
                with suppress(CtrlCError):
                    if message := await keyboard.read("› "):
                        yield message

    async def _ask(self, task: str) -> None:
        mine, terminal = self._mine, self._terminal
        run = Run(task=check_task(task), conversation_id=self._id)
        run.options = self._options.model_copy(
            update={"source_ids": await mine.prepare(self._paths)}
        )
        await mine.submit(run)
        work = asyncio.create_task(see_through(mine, terminal, run))
        try:
            with _ctrl_c_cancels(work, at_a_keyboard=terminal.has_a_keyboard):
                await asyncio.wait([work])
        finally:
            work.cancel()
            await asyncio.wait([work])
        if work.cancelled():
            with suppress(ConflictError):  # It had just ended.
                await mine.cancel(run.id)
        self.runs.append(await mine.run(run.id) if work.cancelled() else work.result())
        if not terminal.as_json:
            conclude(terminal, self.runs[-1], mine.owner)

    async def _obey(self, command: str, text: str | None) -> None:
        say, options = partial(self._terminal.say, style="dim"), self._options
        match command:
            case "good" | "bad":
                await self._judge(verdict=command, note=text)
            case "answer" if text:
                await self._judge(verdict="bad", answer=text)
            case "review":
                options.review = not options.review
                say(f"Each plan {'waits for you' if options.review else 'runs at once'}.")
            case "web":
                options.web = not options.web
                await announce_models(self._mine.app, self._terminal, web=options.web)
            case "new":
                self._id = new_id()
                say("This is a new conversation. What was learned stays.")
            case _:
                self._terminal.err.print(*table(("Command", ""), [*COMMANDS.items()], empty=""))

    async def _judge(self, **said: str | None) -> None:
        """On the last run that did research, so that a "thanks" may come in between."""
        turns = await self._mine.history.conversation(self._id)
        researched = (run for run in turns[::-1] if run.did_research)
        run = next(researched, None)
        if run is None:
            raise UsageError("There is no answer to judge yet.")
        same_verdict = run.feedback and run.feedback.verdict == said["verdict"]
        before = run.feedback.model_dump() if run.feedback and same_verdict else {}
        feedback = checked(Feedback, **before | {name: text for name, text in said.items() if text})
        run = await self._mine.feedback(run.id, feedback)
        self.runs = [run if one.id == run.id else one for one in self.runs]
        for line in verdict_lines(run):
            self._terminal.say(line, style="cyan")


@contextmanager
def _ctrl_c_cancels(work: "asyncio.Task[Run]", *, at_a_keyboard: bool) -> Iterator[None]:
    if not at_a_keyboard:
        yield
        return
    loop = asyncio.get_running_loop()
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(work.cancel))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
