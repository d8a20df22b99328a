"""Starting, following, stopping and reading runs."""

from collections.abc import AsyncIterable
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, ConfigDict, Field

from planlearn.app import Workspace
from planlearn.app.drafts import run_for
from planlearn.domain.events import Draft
from planlearn.domain.export import as_html, as_markdown
from planlearn.domain.requests import Reply
from planlearn.domain.run import Citation, Feedback, Run, RunOptions, Strategy, check_task
from planlearn.errors import NotFoundError
from planlearn.server import errors
from planlearn.server.caller import MAX_NUMBER, Caller, Key, LastEventId, Limit, Runs, Serial, Text
from planlearn.workers.replies import reply_and_go_on

CONTEXT_CHARS = 20_000

router = APIRouter(tags=["runs"])


class Way(BaseModel):
    """How a run is to go about its task."""

    model_config = ConfigDict(extra="forbid")

    sources: list[Text] | None = Field(
        default=None, description="Ids or names of sources in the library. Null or empty: all."
    )
    memory: bool = True
    review: bool = Field(default=False, description="Each plan waits for your approval.")
    strategy: Strategy = Field(default="auto", description="How to search for a plan.")
    web: bool | None = Field(
        default=None, description="Lets search queries leave the server. Null: as its setting is."
    )
    openai_api_key: Key = Field(default=None, description="Serves this run only. Never stored.")

    async def options(self, user: Workspace, draft: str | None) -> RunOptions:
        source_ids = await user.library.named(self.sources) if self.sources else None
        if draft:
            return RunOptions(source_ids=source_ids, draft=draft)
        web = user.app.settings.web if self.web is None else self.web
        chosen = self.model_dump(include={"memory", "review", "strategy"})
        return RunOptions(source_ids=source_ids, web=web, attended=True, **chosen)


class NewRun(Way):
    task: str
    verify: bool = Field(
        default=False,
        description="The task is a draft, and each of its statements gets a `verdict`.",
    )
    conversation_id: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z0-9_-]{1,64}$",
        description="Goes on from that conversation's runs.",
    )


class KeyedReply(Reply):
    openai_api_key: Key = Field(default=None, description="For a run that began on your own key.")


class QuoteInSource(BaseModel):
    """A quote with the text around it, from the version of the source that the run read."""

    citation: Citation
    before: str
    after: str
    more_before: bool
    more_after: bool


async def _run(run_id: str, user: Caller) -> Run:
    return await user.run(run_id)


OwnRun = Annotated[Run, Depends(_run)]
Once = Annotated[str | None, Header(max_length=200)]


@router.post("/runs", status_code=202, responses=errors.REFUSALS | errors.CONFLICT)
async def create_run(
    body: NewRun, user: Caller, scheduler: Runs, idempotency_key: Once = None
) -> Run:
    """Start a run. It goes on whether or not anyone follows it."""
    run = run_for(body.task) if body.verify else Run(task=check_task(body.task))
    run.options = await body.options(user, run.options.draft)
    run.conversation_id = body.conversation_id or run.conversation_id
    return await scheduler.submit(user, run, body.openai_api_key, idempotency_key)


@router.post("/runs/{run_id}/retry", status_code=202, responses=errors.REFUSALS | errors.CONFLICT)
async def retry_run(
    body: Way, run: OwnRun, user: Caller, scheduler: Runs, idempotency_key: Once = None
) -> Run:
    """Start a new run of its task as that was understood, with the file that it was to go to."""
    again = run.again(await body.options(user, run.options.draft))
    return await scheduler.submit(user, again, body.openai_api_key, idempotency_key)


@router.get("/runs")
async def list_runs(
    user: Caller,
    q: Annotated[Text, Query(max_length=200, description="Words in the task or answer.")] = "",
    limit: Limit = 50,
    offset: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
    cells: Annotated[bool, Query(description="Include those that filled a grid's cells.")] = True,
) -> list[Run]:
    """Newest first."""
    return await user.runs(limit, offset, q, cells=cells)


@router.get("/runs/{run_id}")
async def get_run(run: OwnRun) -> Run:
    return run


@router.delete("/runs/{run_id}", status_code=204, responses=errors.CONFLICT)
async def delete_run(run: OwnRun, user: Caller) -> None:
    """What it taught stays."""
    await user.delete_run(run.id)


@router.get("/conversations/{conversation_id}")
async def get_conversation(conversation_id: str, user: Caller) -> list[Run]:
    """Its runs, oldest first."""
    if runs := await user.history.conversation(conversation_id):
        return runs
    raise NotFoundError(f"There is no conversation '{conversation_id}'.")


@router.get("/runs/{run_id}/events", response_class=EventSourceResponse)
async def follow_run(
    run: OwnRun,
    user: Caller,
    scheduler: Runs,
    last_event_id: LastEventId = None,
    drafts: bool = False,
) -> AsyncIterable[ServerSentEvent]:
    """The run's numbered events, until it ends or waits.

    With `drafts`, unnumbered `draft` events carry unchecked text as it is written, each
    `{"append": text}` or `{"replace": text}`. The run's answer replaces them.
    """
    shown = ""
    async for update in scheduler.feed.run(user, run.id, last_event_id or 0):
        if not isinstance(update, Draft):
            data = {"seq": update.seq, "at": update.at, **update.data.model_dump(mode="json")}
            yield ServerSentEvent(id=str(update.seq), event=update.data.type, data=data)
        elif drafts:
            grows = shown and update.text.startswith(shown)
            change = {"append": update.text[len(shown) :]} if grows else {"replace": update.text}
            shown = update.text
            yield ServerSentEvent(event="draft", data=change)


@router.post("/runs/{run_id}/cancel", responses=errors.CONFLICT)
async def cancel_run(run: OwnRun, user: Caller, scheduler: Runs) -> Run:
    return await scheduler.cancel(user, run.id)


@router.post("/runs/{run_id}/feedback", responses=errors.CONFLICT)
async def give_feedback(body: Feedback, run: OwnRun, user: Caller, scheduler: Runs) -> Run:
    """A verdict on a run that has ended. It takes the place of any earlier one, and the run's
    `effects` say what it changed."""
    run = await user.feedback(run.id, body, served=True)
    scheduler.feed.wake(user, None)
    return run


@router.post("/runs/{run_id}/reply", status_code=202, responses=errors.CONFLICT)
async def reply_to_run(body: KeyedReply, run: OwnRun, user: Caller, scheduler: Runs) -> Run:
    """Answer a run that is `waiting`. Its `waiting_for` says what it needs."""
    reply = Reply.model_validate(body.model_dump(exclude={"openai_api_key"}))
    return await reply_and_go_on(scheduler, user, run, reply, body.openai_api_key)


@router.get("/runs/{run_id}/citations/{n}")
async def get_citation(n: Serial, run: OwnRun, user: Caller) -> QuoteInSource:
    citation = next((citation for citation in run.citations if citation.n == n), None)
    if citation is None:
        raise NotFoundError(f"Run {run.id} has no citation {n}.")
    text = citation.quote if citation.table else await user.library.text(citation.version)
    start, end = max(citation.start - CONTEXT_CHARS, 0), citation.end + CONTEXT_CHARS
    return QuoteInSource(
        citation=citation,
        before=text[start : citation.start],
        after=text[citation.end : end],
        more_before=start > 0,
        more_after=end < len(text),
    )


@router.get(
    "/runs/{run_id}/report",
    response_class=Response,
    responses={200: {"content": {"text/markdown": {}, "text/html": {}}}},
)
async def download_report(run: OwnRun, format: Literal["md", "html"] = "md") -> Response:
    """The answer and its quotes as one file."""
    text, kind = (as_html(run), "html") if format == "html" else (as_markdown(run), "markdown")
    saved_as = {"Content-Disposition": f'attachment; filename="planlearn-{run.id}.{format}"'}
    return Response(text, headers=saved_as, media_type=f"text/{kind}")
