"""POST /api/chat."""

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from planlearn.app import Workspace
from planlearn.core.follow_ups import leans_on_history
from planlearn.core.record import checked
from planlearn.core.requests import QuestionRequest, Reply
from planlearn.core.run import MAX_TASK_CHARS, Run, Turn, check_task
from planlearn.core.small_talk import short_reply
from planlearn.server.caller import Key, Runs, SignedIn, Text, named_user
from planlearn.server.demo.stream import chat_stream, without_markers
from planlearn.workers.replies import reply_and_go_on

MAX_TURNS = 1000

router = APIRouter()


class Said(BaseModel):
    role: str
    content: Text


class Chat(BaseModel):
    user_id: str
    message: str
    openai_api_key: Key = None
    conversation_history: list[Said] | None = None


@router.post("/chat")
async def chat(body: Chat, scheduler: Runs, signed_in: SignedIn) -> StreamingResponse:
    user = await named_user(body.user_id, scheduler, signed_in)
    run = Run(task=check_task(body.message))
    run.options.web = scheduler.app.settings.web
    run.options.history = _turns(body.conversation_history or [], body.message)
    run.options.attended = True
    last = await _last_run(user, run.options.history)
    run.conversation_id = last.conversation_id if last else run.conversation_id
    if last and _answers(run.task, last):
        reply = checked(Reply, answer=run.task)
        run = await reply_and_go_on(scheduler, user, last, reply, body.openai_api_key)
    else:
        await scheduler.submit(user, run, body.openai_api_key)
    return StreamingResponse(chat_stream(user, run.id, scheduler.feed), media_type="text/plain")


async def _last_run(user: Workspace, history: list[Turn]) -> Run | None:
    """That of the earlier request which this one goes on from."""
    said = history[-1].said.strip() if history else None
    return next((run for run in await user.runs(20) if run.task == said), None) if said else None


def _answers(message: str, last: Run) -> bool:
    """Whether it answers that run's question, and is not a task of its own."""
    asked = isinstance(last.waiting_for, QuestionRequest)
    return asked and leans_on_history(message) and not short_reply(message)


def _turns(history: list[Said], message: str) -> list[Turn]:
    if history and (history[-1].role, history[-1].content) == ("user", message):
        history = history[:-1]
    turns: list[Turn] = []
    for said in history:
        if said.role == "user":
            turns.append(Turn(said=said.content[:MAX_TASK_CHARS]))
        elif said.role == "assistant" and turns:
            turns[-1].answer = without_markers(said.content)[:MAX_TASK_CHARS]
    return turns[-MAX_TURNS:]
