"""POST /api/chat."""

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from planlearn.core.run import MAX_TASK_CHARS, Run, Turn, check_task
from planlearn.server.caller import Key, Runs, SignedIn, Text, named_user
from planlearn.server.demo.stream import chat_stream, without_markers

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
    if run.options.history:  # It goes on from an earlier request, so it is part of that session.
        last_said = run.options.history[-1].said.strip()
        same = (other.conversation_id for other in await user.runs(20) if other.task == last_said)
        run.conversation_id = next(same, run.conversation_id)
    await scheduler.submit(user, run, body.openai_api_key)
    return StreamingResponse(chat_stream(user, run.id, scheduler.feed), media_type="text/plain")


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
