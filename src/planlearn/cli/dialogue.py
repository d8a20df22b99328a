"""Puts a run's request to the person at the keyboard."""

from planlearn.app import Workspace
from planlearn.cli.keyboard import CtrlCError, Keyboard
from planlearn.cli.terminal import Terminal
from planlearn.domain.record import checked
from planlearn.domain.requests import PlanRequest, Reply, Request
from planlearn.domain.run import Run
from planlearn.domain.waiting import read_script, script_text
from planlearn.errors import UsageError

_CHOICES = {"plan": "[y]es, [e]dit or [n]o: ", "call": "[y]es or [n]o: "}
_DECISIONS = {"y": "approve", "yes": "approve", "n": "reject", "no": "reject"}
_HOW_TO_EDIT = (
    "Enter runs it, Alt-Enter adds a line, Ctrl-X Ctrl-E opens your editor, and Ctrl-C goes back."
)


async def put_to_person(
    mine: Workspace, terminal: Terminal, run: Run, request: Request
) -> Run | None:
    """The run after their reply, or None if they leave it waiting. Enter alone is no reply."""
    keyboard = Keyboard()
    keyboard.forget_typed_ahead()
    while True:
        try:
            typed = await keyboard.read(_CHOICES.get(request.kind, "Your answer: "))
        except (EOFError, CtrlCError):
            return None
        try:
            if isinstance(request, PlanRequest) and typed.lower() in ("e", "edit"):
                return await _edited(mine, terminal, run, request, keyboard)
            if reply := _as_reply(typed, request):
                return await mine.reply(run.id, reply)
        except UsageError as error:
            terminal.say(str(error), style="red")
        except (EOFError, CtrlCError):
            continue


def _as_reply(typed: str, request: Request) -> Reply | None:
    if request.kind == "question":
        return checked(Reply, to=request.number, answer=typed) if typed else None
    decision = _DECISIONS.get(typed.lower())
    return checked(Reply, to=request.number, decision=decision) if decision else None


async def _edited(
    mine: Workspace, terminal: Terminal, run: Run, request: PlanRequest, keyboard: Keyboard
) -> Run:
    terminal.say(_HOW_TO_EDIT, style="dim")
    text = script_text(request.plan)
    while True:
        text = await keyboard.read("", start=text)
        try:
            return await mine.reply(run.id, Reply(to=request.number, plan=read_script(text)))
        except UsageError as error:
            terminal.say(str(error), style="red")
