"""The agent as an OpenAI-compatible model: /v1/models and /v1/chat/completions."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from pydantic_core import to_json

from planlearn.app import Workspace
from planlearn.domain.requests import Reply
from planlearn.domain.run import Run
from planlearn.domain.waiting import in_full
from planlearn.domain.wrapped import text_of
from planlearn.errors import NotFoundError, PlanlearnError, UsageError
from planlearn.server import errors
from planlearn.server.caller import Caller, Runs
from planlearn.server.chats import Said, as_text, take_message
from planlearn.text.words import one_line
from planlearn.workers.replies import reply_and_go_on

MODEL = {"id": "planlearn", "object": "model", "created": 0, "owned_by": "planlearn"}
KEEP_ALIVE_SECONDS = 10

Json = dict[str, Any]

_ASKED = re.compile(r"\(Request \d+ of run (\w+)\)")
_DECISIONS: dict[str, Literal["approve", "reject"]] = {"yes": "approve", "no": "reject"}


class _Route(APIRoute):
    """Its errors are in OpenAI's shape, which is the one that chat front ends show."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def explained(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                return errors.openai_reply_to(UsageError(errors.fields_at_fault(error)))
            except PlanlearnError as error:
                return errors.openai_reply_to(error)

        return explained


router = APIRouter(prefix="/v1", route_class=_Route, include_in_schema=False)


class Message(BaseModel):
    role: str
    content: str | list[Json] | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Format(BaseModel):
    type: Literal["text"]


class Completion(BaseModel):
    """What only steers a model's sampling, and a client's own tools, are passed over."""

    model: str
    messages: list[Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    response_format: Format | None = None


@router.get("/models")
async def list_models(_user: Caller) -> Json:
    return {"object": "list", "data": [MODEL]}


@router.get("/models/{name}")
async def get_model(name: str, _user: Caller) -> Json:
    if name != MODEL["id"]:
        raise NotFoundError(f"There is no model '{name[:100]}'. The only one is 'planlearn'.")
    return MODEL


@router.post("/chat/completions")
async def complete(
    body: Completion,
    user: Caller,
    scheduler: Runs,
    idempotency_key: Annotated[str | None, Header(max_length=200)] = None,
) -> Response:
    await get_model(body.model, user)
    *earlier, last = [Said(role=one.role, content=text_of(one.content)) for one in body.messages]
    if last.role != "user":
        raise UsageError("The last message must be the user's.")
    if replied := await _decision_in(user, earlier, last.content):
        run = await reply_and_go_on(scheduler, user, *replied, None)
    else:
        run = await take_message(scheduler, user, last.content, earlier, None, idempotency_key)

    async def to_the_end() -> Run:
        async for _ in scheduler.feed.run(user, run.id):
            pass
        ended = await user.run(run.id)
        if ended.status in ("queued", "running", "failed"):
            raise PlanlearnError(as_text(ended))
        return ended

    if body.stream:
        with_usage = bool(body.stream_options and body.stream_options.include_usage)
        chunks = _chunks(run, to_the_end, with_usage=with_usage)
        unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        return StreamingResponse(chunks, media_type="text/event-stream", headers=unbuffered)
    try:
        run = await to_the_end()
    except PlanlearnError as error:  # A client that tried again would be charged for a new run.
        return errors.openai_reply_to(error, {"X-Should-Retry": "false"})
    message = {"role": "assistant", "content": _content(run)}
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(run)}
    return JSONResponse(_head(run, "chat.completion") | {"choices": [choice], "usage": _usage(run)})


async def _decision_in(user: Workspace, earlier: list[Said], said: str) -> tuple[Run, Reply] | None:
    """A yes or a no counts only if the message before it shows the whole of an open request."""
    shown = earlier[-1].content if earlier and earlier[-1].role == "assistant" else ""
    asked, decision = _ASKED.findall(shown), _DECISIONS.get(said.lower().rstrip(".!"))
    with suppress(NotFoundError):
        run = await user.run(asked[-1]) if asked and decision else None
        if run and run.waiting_for and one_line(_content(run)) in one_line(shown):
            return run, Reply(to=run.waiting_for.number, decision=decision)
    return None


async def _chunks(
    run: Run, to_the_end: Callable[[], Coroutine[Any, Any, Run]], *, with_usage: bool
) -> AsyncIterator[str]:
    """The text comes after its checks, all at once."""
    head = _head(run, "chat.completion.chunk")

    def chunk(delta: Json, finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return _frame(head | {"choices": [choice]})

    yield chunk({"role": "assistant", "content": ""})
    ending = asyncio.create_task(to_the_end())
    try:
        while not (await asyncio.wait([ending], timeout=KEEP_ALIVE_SECONDS))[0]:
            yield ": working\n\n"
        run = ending.result()
    except PlanlearnError as error:
        yield _frame(errors.openai_problem(str(error), 503))
        return
    finally:
        ending.cancel()
    yield chunk({"content": _content(run)}) + chunk({}, _finish_reason(run))
    if with_usage:
        yield _frame(head | {"choices": [], "usage": _usage(run)})
    yield "data: [DONE]\n\n"


def _content(run: Run) -> str:
    if run.waiting_for is None or run.waiting_for.kind == "question":
        return as_text(run)
    return f"{in_full(run.id, run.waiting_for)}\n\nReply yes or no."


def _head(run: Run, kind: str) -> Json:
    created = int(run.created_at.timestamp())
    return {"id": f"chatcmpl-{run.id}", "object": kind, "created": created, "model": MODEL["id"]}


def _finish_reason(run: Run) -> str:
    return "length" if run.status == "partial" else "stop"


def _usage(run: Run) -> Json:
    return {
        "prompt_tokens": run.usage.input_tokens,
        "completion_tokens": run.usage.output_tokens,
        "total_tokens": run.usage.tokens,
    }


def _frame(data: Json) -> str:
    return f"data: {to_json(data).decode()}\n\n"
