"""Asks what a task is about, when neither it nor its conversation says."""

from planlearn.agent.person.request import NeedsPerson
from planlearn.agent.session import Session
from planlearn.core.gaps import gap_in
from planlearn.core.requests import QuestionRequest


async def clarify(session: Session) -> None:
    """At most once in a run."""
    run = session.run
    asked = any(exchange.request.kind == "question" for exchange in run.exchanges)
    if asked or not run.options.attended or (gap := gap_in(run.goal)) is None:
        return
    _, documents = await session.shelf.openings("", 1)
    if documents != 1:  # With one document to read, "it" is that one.
        raise NeedsPerson(QuestionRequest(text=gap.question))
