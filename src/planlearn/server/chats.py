"""For the routes whose callers send a whole chat each time, and can show only text."""

from collections.abc import Sequence

from pydantic import BaseModel, SecretStr

from planlearn.app import Workspace
from planlearn.domain.export import place, quoted
from planlearn.domain.record import checked
from planlearn.domain.requests import MAX_ANSWER_CHARS, QuestionRequest, Reply
from planlearn.domain.run import MAX_TASK_CHARS, UNFINISHED, Run, Turn, check_task
from planlearn.domain.waiting import waiting_text
from planlearn.server.caller import Text
from planlearn.workers.replies import reply_and_go_on
from planlearn.workers.scheduler import Scheduler

MAX_TURNS = 1000
REPLIES_PASSED = 4
WAITS = "The run is waiting for your answer."


class Said(BaseModel):
    role: str
    content: Text


async def take_message(
    scheduler: Scheduler,
    user: Workspace,
    message: str,
    history: Sequence[Said],
    key: SecretStr | None = None,
    idempotency_key: str | None = None,
) -> Run:
    """Start its run, or go on with the run whose question it answers."""
    run = Run(task=check_task(message))
    run.options.web = scheduler.app.settings.web
    run.options.history = _turns(history)
    run.options.attended = True
    last = await _last_run(user, run.options.history)
    if last and _answers(run.task, last):
        return await reply_and_go_on(scheduler, user, last, checked(Reply, answer=run.task), key)
    run.conversation_id = last.conversation_id if last else run.conversation_id
    return await scheduler.submit(user, run, key, idempotency_key)


def as_text(run: Run) -> str:
    if run.waiting_for:  # The next message answers a question, so that needs no more said.
        is_a_question = run.waiting_for.kind == "question"
        return f"{run.waiting_for.text} {WAITS}" if is_a_question else waiting_text(run)
    if run.status in UNFINISHED:
        then = "Send your message again" if run.options.own_key else f"Run {run.id} goes on"
        return f"The server is stopping. {then} when it is back."
    if not run.answer:
        return f"The run failed. {run.error}" if run.error else "The run was cancelled."
    quotes = [f"[{cited.n}] {place(cited)}: “{quoted(cited)}”" for cited in run.citations]
    return "\n\n".join([*run.warning, run.answer, *quotes])


async def _last_run(user: Workspace, history: list[Turn]) -> Run | None:
    """That of the earlier request which this one goes on from. Two chats may have had the same
    message, so the reply counts too. A message that only replied to a run had none of its own."""
    recent = await user.runs(20) if history else []
    for age, turn in enumerate(reversed(history[-REPLIES_PASSED:])):
        same = [
            run for run in recent if run.task == turn.said.strip() and (run.exchanges or not age)
        ]
        if same:
            return next(
                (run for run in same if run.answer and run.answer[:500] in turn.answer), same[0]
            )
    return None


def _answers(message: str, last: Run) -> bool:
    """That run reads it, and finds out whether it is an answer or another task."""
    return isinstance(last.waiting_for, QuestionRequest) and len(message) <= MAX_ANSWER_CHARS


def _turns(history: Sequence[Said]) -> list[Turn]:
    turns: list[Turn] = []
    for said in history:
        if said.role == "user":
            turns.append(Turn(said=said.content[:MAX_TASK_CHARS]))
        elif said.role == "assistant" and turns:
            turns[-1].answer = said.content[:MAX_TASK_CHARS]
    return turns[-MAX_TURNS:]
