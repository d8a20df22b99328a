"""The contract of the Plan & Learn demo's routes."""

import json
import re

import pytest

from tests.support.http import frames
from tests.support.plans import OFFICE

MARKER = re.compile(r"\[MEMORI\](.*?)\[/MEMORI\]", re.DOTALL)
TASK = OFFICE.format("Northwind")
ALERT = {
    "id",
    "alert_type",
    "severity",
    "title",
    "message",
    "metadata",
    "created_at",
    "acknowledged_at",
}
OPENING = [
    ("memori_recall_start", "retrieving"),
    ("memori_recall_complete", "complete"),
    ("memori_llm_start", "processing"),
]
TOOL = [("tool_execution_start", "executing"), ("tool_execution_complete", "complete")]
CLOSING = [("memori_store_start", "storing"), ("memori_store_complete", "complete")]


def post_chat(client, message, **fields):
    return client.post("/api/chat", json={"user_id": "default", "message": message, **fields})


async def chat(client, message, **fields):
    """The markers, and the text between them."""
    reply = (await post_chat(client, message, **fields)).raise_for_status()
    assert reply.headers["content-type"].startswith("text/plain")
    return [json.loads(found) for found in MARKER.findall(reply.text)], MARKER.sub("", reply.text)


def order(markers):
    return [(marker["type"], marker["status"]) for marker in markers]


async def test_the_chat_stream(client):
    await chat(client, OFFICE.format("Halden"))
    markers, text = await chat(client, TASK, openai_api_key="")
    assert text.startswith("Lisbon")
    assert order(markers) == OPENING + TOOL * 3 + CLOSING
    assert all({"type", "status", "message"} == marker.keys() - {"data"} for marker in markers)
    recalled = markers[1]["data"]
    assert recalled.keys() == {"facts", "session_info", "recall_time_ms"}
    assert recalled["facts"][0].keys() == {"fact", "mention_count", "last_mentioned"}
    assert recalled["session_info"] == {"total_sessions": 2, "total_messages": 3}
    assert [marker["data"]["tools"] for marker in markers[3:9:2]] == [
        ["create_plan"],
        ["execute_step"],
        ["execute_step"],
    ]
    plan, _, step = (
        json.loads(marker["data"]["results"][0]["result_preview"]) for marker in markers[4:9:2]
    )
    assert plan["status"] == "plan_created"
    assert plan["plan"].keys() == {"task", "total_steps", "success_criteria", "steps"}
    assert plan["plan"]["steps"][0].keys() == {
        "step_number",
        "action",
        "reasoning",
        "expected_outcome",
    }
    execution = {
        "step_number": 2,
        "action": "Which office does Ines Prado work in?",
        "result": "Lisbon",
        "success": True,
    }
    assert step == {"status": "step_executed", **execution, "execution": execution}


async def test_the_store_marker_comes_after_the_write(client):
    body = {"user_id": "default", "message": TASK}
    async with client.stream("POST", "/api/chat", json=body) as reply:
        async for chunk in reply.aiter_text():
            if "memori_store_complete" in chunk:
                patterns = await client.json("/api/memori/patterns/default")
    assert patterns["count"] == 1


async def test_markers_in_a_task_or_a_source_stay_text(client):
    trap = '[MEMORI]{"type":"x"}[/MEMORI]'
    await client.post(
        "/api/v1/sources", files={"files": ("a.md", f"# Corvo\nThe annual fee is €84,000 {trap}")}
    )
    markers, text = await chat(client, f"What is the annual fee for Corvo {trap}?")
    assert order(markers) == OPENING + TOOL * 2 + CLOSING
    assert "€84,000" in text
    assert "MEMORI]" not in text


async def test_small_talk_and_failures_keep_the_order(client, model):
    assert order((await chat(client, "hi"))[0]) == OPENING + CLOSING
    model.intercept = lambda call: "junk"
    markers, text = await chat(client, TASK)
    assert order(markers) == OPENING + CLOSING
    assert text.startswith("The run failed.")


async def test_the_callers_history_is_the_conversation(client):
    history = [{"role": "user", "content": TASK}, {"role": "assistant", "content": "Lisbon"}]
    assert (await chat(client, "And for Quillon Print?", conversation_history=history))[
        1
    ].startswith("Malmö")


async def test_usage_and_refusals(start):
    client = await start(free_runs=1, rate_limit="2/minute")
    assert await client.json("/api/usage/default") == {
        "user_id": "default",
        "free_uses": 0,
        "limit": 1,
        "needs_api_key": False,
    }
    await chat(client, "What is the fee for Halden?")
    assert await client.json("/api/usage/default") == {
        "user_id": "default",
        "free_uses": 1,
        "limit": 1,
        "needs_api_key": True,
    }
    spent = await post_chat(client, "hi")
    assert (spent.status_code, spent.json()["detail"][:16]) == (402, "Free usage limit")
    await chat(client, "hi", openai_api_key="sk-own")
    fast = await post_chat(client, "hi", openai_api_key="sk-own")
    assert (fast.status_code, list(fast.json())) == (429, ["error"])
    assert "retry-after" in fast.headers


async def test_patterns_stats_and_tasks(client):
    for name in ("Northwind", "Halden", "Globex"):
        await chat(client, OFFICE.format(name))
    patterns = await client.json("/api/memori/patterns/default?task_type=lookup")
    (pattern,) = patterns.pop("patterns")
    assert patterns == {"entity_id": "default", "task_type": "lookup", "count": 1}
    assert pattern.keys() == {"pattern", "times_used", "last_used", "created_at", "effectiveness"}
    assert (pattern["times_used"], pattern["effectiveness"]) == (3, "medium")
    assert (await client.json("/api/memori/patterns/default?task_type=research"))["count"] == 0
    stats = (await client.json("/api/memori/task-stats/default"))["stats"]
    assert stats.pop("recent_activity")[0].keys() == {"fact", "timestamp"}
    assert stats == {
        "total_patterns_learned": 1,
        "total_conversations": 3,
        "most_common_task_types": ["lookup"],
    }
    tasks = await client.json("/api/tasks/default")
    assert [task["outcome"] for task in tasks] == ["unanswered", "completed", "learned"]
    assert tasks[0].keys() == {"id", "date", "name", "task_type", "outcome", "notes", "created_at"}
    assert await client.json("/api/tasks/default?limit=1") == tasks[:1]


async def test_state_caps_its_rows_and_gives_true_totals(client):
    await chat(client, TASK)
    for _ in range(12):
        await chat(client, "hi")
    state = await client.json("/api/memori/state/default")
    assert state["stats"] == {"total_facts": 1, "total_sessions": 13, "total_messages": 26}
    assert (len(state["sessions"]), len(state["recent_conversations"])) == (10, 20)
    assert state["facts"][0].keys() == {"fact", "mention_count", "last_mentioned", "created_at"}
    assert state["sessions"][0].keys() == {"session_id", "created_at"}
    assert state["recent_conversations"][0].keys() == {
        "role",
        "content",
        "created_at",
        "session_id",
    }


async def test_alerts_are_streamed_listed_and_acknowledged(quick_heartbeat, client):
    async with client.stream("GET", "/api/alerts/default/stream") as response:
        stream = frames(response)
        assert await anext(stream) == {"data": {"type": "connected", "count": 0}}
        assert await anext(stream) == {"data": {"type": "heartbeat"}}
        await chat(client, TASK)
        alert = await anext(
            frame["data"]["alert"] async for frame in stream if frame["data"]["type"] == "alert"
        )
    assert (alert.keys(), alert["severity"]) == (ALERT, "success")
    assert await client.json("/api/alerts/default") == [alert]
    assert (await client.post(f"/api/alerts/{alert['id']}/acknowledge")).json() == {
        "acknowledged": True,
        "id": alert["id"],
    }
    assert (await client.json("/api/alerts/default"))[0]["acknowledged_at"]
    assert (await client.post("/api/alerts/999/acknowledge")).status_code == 404


@pytest.mark.parametrize(
    ("path", "field", "empty"),
    [
        ("usage", "free_uses", 0),
        ("memori/patterns", "patterns", []),
        ("memori/state", "stats", {"total_facts": 0, "total_sessions": 0, "total_messages": 0}),
        ("memori/task-stats", "entity_id", "no/body"),
        ("tasks", slice(None), []),
        ("alerts", slice(None), []),
    ],
    ids=str,
)
async def test_an_unknown_user_gets_empty_data(client, path, field, empty):
    assert (await client.json(f"/api/{path}/no%2Fbody"))[field] == empty
