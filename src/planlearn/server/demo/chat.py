"""POST /api/chat."""

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from planlearn.server.caller import Key, Runs, SignedIn, named_user
from planlearn.server.chats import Said, take_message
from planlearn.server.demo.stream import chat_stream, without_markers

router = APIRouter()


class Chat(BaseModel):
    user_id: str
    message: str
    openai_api_key: Key = None
    conversation_history: list[Said] | None = None


@router.post("/chat")
async def chat(body: Chat, scheduler: Runs, signed_in: SignedIn) -> StreamingResponse:
    user = await named_user(body.user_id, scheduler, signed_in)
    history = body.conversation_history or []
    if history and (history[-1].role, history[-1].content) == ("user", body.message):
        history.pop()
    for said in history:
        if said.role == "assistant":
            said.content = without_markers(said.content)
    run = await take_message(scheduler, user, body.message, history, body.openai_api_key)
    return StreamingResponse(chat_stream(user, run.id, scheduler.feed), media_type="text/plain")
