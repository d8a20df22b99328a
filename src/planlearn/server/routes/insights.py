"""Insights: listed, pushed and acknowledged."""

from collections.abc import AsyncIterable

from fastapi import APIRouter
from fastapi.sse import EventSourceResponse, ServerSentEvent

from planlearn.domain.insight import Insight
from planlearn.server.caller import Caller, LastEventId, Limit, Runs, Serial

router = APIRouter(tags=["insights"])


@router.get("/insights")
async def list_insights(user: Caller, limit: Limit = 100) -> list[Insight]:
    """Newest first."""
    return await user.insights.newest(limit)


@router.get("/insights/events", response_class=EventSourceResponse)
async def follow_insights(
    user: Caller, scheduler: Runs, last_event_id: LastEventId = None
) -> AsyncIterable[ServerSentEvent]:
    """An `insight` event for each new one, or for each since `Last-Event-ID`. It does not end."""
    after = await user.insights.latest_id() if last_event_id is None else last_event_id
    yield ServerSentEvent(comment="connected")
    async for new in scheduler.feed.insights(user, after):
        for insight in new:
            yield ServerSentEvent(id=str(insight.id), event="insight", data=insight)


@router.post("/insights/{insight_id}/acknowledge")
async def acknowledge_insight(insight_id: Serial, user: Caller) -> Insight:
    return await user.insights.acknowledge(insight_id)
