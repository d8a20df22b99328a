"""The one way to call a tool that changes things: with a person's approval, and at most once.

That the call has begun is committed before it is made, and its output after. A run that finds the
first without the second cannot know whether the call took effect, so it asks again and says so.
"""

from planlearn.agent.person.request import NeedsPerson
from planlearn.agent.session import Session
from planlearn.domain.plan import Args
from planlearn.domain.requests import CallRequest, Exchange
from planlearn.domain.run import Run
from planlearn.text.words import shorten
from planlearn.toolbox.own import DeniedError, ToolError
from planlearn.toolbox.toolbox import MAX_OUTPUT_CHARS, Output

CUT_OFF = (
    "This call was begun before, and it is not known whether it took effect. Check that first: "
    "approving makes it again."
)
MADE = "This run has made the same call already. Approving makes it again."
MAY_STAND = "It had been begun before, and that may have taken effect."


async def change(session: Session, step_id: str, tool: str, written: Args) -> Output:
    """Raises NeedsPerson until there is a reply; DeniedError; and what `Toolbox.call` raises."""
    arguments = session.toolbox.arguments(tool, written)
    same = [
        (exchange, asked.step_id)
        for exchange in session.run.exchanges
        if isinstance(asked := exchange.request, CallRequest)
        if (asked.tool, asked.arguments) == (tool, arguments)
    ]
    last = next((exchange for exchange, step in reversed(same) if step == step_id), None)
    if last is None or (last.begun and not last.has_ended):
        begun = [exchange for exchange, _ in same if exchange.begun]
        request = CallRequest(
            text=f"Call {tool}, which may change things?",
            step_id=step_id,
            tool=tool,
            description=shorten(session.toolbox.named(tool).description, 300),
            arguments=arguments,
            warning=(MADE if begun[-1].has_ended else CUT_OFF) if begun else None,
        )
        raise NeedsPerson(request)
    if last.reply.decision != "approve":
        raise DeniedError(MAY_STAND if any(exchange.begun for exchange, _ in same) else "")
    if not last.begun:
        await _make(session, last, tool, written)
    if last.output is None:
        raise ToolError(last.problem)
    return Output(last.output, cut=len(last.output) >= MAX_OUTPUT_CHARS)


def in_doubt(run: Run) -> list[str]:
    """For a run that stops early: a warning of each call that was cut off."""
    return [
        f"The call to {exchange.request.tool} was cut off, and may have taken effect."
        for exchange in run.exchanges
        if exchange.request.kind == "call" and exchange.begun and not exchange.has_ended
    ]


async def _make(session: Session, approved: Exchange, tool: str, written: Args) -> None:
    approved.begun = True
    await session.journal.commit()
    try:
        approved.output = (await session.toolbox.call(tool, written, approved=True)).text
    except ToolError as error:
        approved.problem = str(error)
    await session.journal.commit()
