"""Insights, which the demo calls alerts."""

import time
from collections.abc import AsyncIterable

from fastapi import APIRouter
from fastapi.sse import EventSourceResponse, ServerSentEvent

from planlearn.domain.insight import Insight
from planlearn.server.caller import Runs, Serial, SignedIn
from planlearn.server.demo.shapes import Json, Limit, NamedUser

HEARTBEAT_SECONDS = 5

router = APIRouter(prefix="/alerts")


@router.get("/{user_id:path}/stream", response_class=EventSourceResponse)
async def stream(user: NamedUser, scheduler: Runs) -> AsyncIterable[ServerSentEvent]:
    after = await user.insights.latest_id()
    yield ServerSentEvent(data={"type": "connected", "count": await user.insights.count_new()})
    next_beat = time.monotonic() + HEARTBEAT_SECONDS
    async for new in scheduler.feed.insights(user, after):
        for insight in new:
            yield ServerSentEvent(data={"type": "alert", "alert": _alert(insight)})
        if time.monotonic() >= next_beat:
            next_beat += HEARTBEAT_SECONDS
            yield ServerSentEvent(data={"type": "heartbeat"})


@router.post("/{alert_id}/acknowledge")
async def acknowledge(alert_id: Serial, scheduler: Runs, signed_in: SignedIn) -> Json:
    """The demo names no user here. Where anyone may be anyone, the alert's id says who."""
    user = signed_in or await scheduler.app.insight_owner(alert_id)
    await user.insights.acknowledge(alert_id)
    return {"acknowledged": True, "id": alert_id}


@router.get("/{user_id:path}")
async def alerts(user: NamedUser, limit: Limit = 100) -> list[Json]:
    return [_alert(insight) for insight in await user.insights.newest(limit)]


def _alert(insight: Insight) -> Json:
    fields = insight.model_dump(mode="json", exclude={"grid_id", "changes"})
    metadata = {name: fields.pop(name) for name in ("run_id", "memory_id")}
    return {"alert_type": fields.pop("kind"), **fields, "metadata": metadata}
