"""Usage, patterns and past tasks."""

from collections import Counter

from fastapi import APIRouter

from planlearn.domain.memory import Memory
from planlearn.domain.run import Run
from planlearn.server.demo.shapes import (
    Json,
    Limit,
    NamedUser,
    fact,
    pattern_type,
    run_type,
    times_used,
)

FACTS, SESSIONS, MESSAGES, ACTIVITY = 20, 10, 20, 10
RUNS_TYPED = 200
HIGH_AFTER_WINS = 3

router = APIRouter()


@router.get("/usage/{user_id:path}")
async def usage(user: NamedUser) -> Json:
    limit, used = user.app.settings.limits.free_runs, await user.free_runs_used()
    return {
        "user_id": user.owner,
        "free_uses": used,
        "limit": limit,
        "needs_api_key": limit is not None and used >= limit,
    }


@router.get("/memori/patterns/{user_id:path}")
async def patterns(user: NamedUser, task_type: str | None = None, limit: Limit = 20) -> Json:
    live = [
        memory
        for memory in await user.memory.newest()
        if memory.pattern and memory.status != "retired"
    ]
    chosen = [
        memory for memory in live if not task_type or pattern_type(memory) == task_type.lower()
    ]
    rows = [
        {
            "pattern": memory.text,
            "times_used": times_used(memory),
            "last_used": memory.last_used_at or memory.created_at,
            "created_at": memory.created_at,
            "effectiveness": _effectiveness(memory),
        }
        for memory in sorted(chosen, key=times_used, reverse=True)[:limit]
    ]
    return {"entity_id": user.owner, "task_type": task_type, "count": len(rows), "patterns": rows}


@router.get("/memori/task-stats/{user_id:path}")
async def task_stats(user: NamedUser) -> Json:
    memories = await user.memory.newest()
    types = Counter(map(run_type, await user.runs(RUNS_TYPED)))
    latest = sorted(map(fact, memories), key=lambda row: row["last_mentioned"], reverse=True)
    stats = {
        "total_patterns_learned": sum(memory.kind == "pattern" for memory in memories),
        "total_conversations": (await user.history.totals()).conversations,
        "most_common_task_types": [name for name, _ in types.most_common(5)],
        "recent_activity": [
            {"fact": row["fact"], "timestamp": row["last_mentioned"]} for row in latest[:ACTIVITY]
        ],
    }
    return {"entity_id": user.owner, "stats": stats}


@router.get("/memori/state/{user_id:path}")
async def state(user: NamedUser) -> Json:
    memories, totals = await user.memory.newest(), await user.history.totals()
    messages = [message for run in await user.runs(MESSAGES) for message in _messages(run)]
    return {
        "entity_id": user.owner,
        "facts": [fact(memory) | {"created_at": memory.created_at} for memory in memories[:FACTS]],
        "sessions": [
            {"session_id": session_id, "created_at": began}
            for session_id, began in await user.history.conversations(SESSIONS)
        ],
        "recent_conversations": messages[:MESSAGES],
        "stats": {
            "total_facts": len(memories),
            "total_sessions": totals.conversations,
            "total_messages": totals.messages,
        },
    }


@router.get("/tasks/{user_id:path}")
async def tasks(user: NamedUser, limit: Limit = 20) -> list[Json]:
    return [
        {
            "id": run.id,
            "date": run.created_at.date(),
            "name": run.task,
            "task_type": run_type(run),
            "outcome": _outcome(run),
            "notes": " ".join(run.warning) or run.short_answer or run.error or run.answer,
            "created_at": run.created_at,
        }
        for run in await user.runs(limit)
    ]


def _effectiveness(memory: Memory) -> str:
    lead = memory.wins - memory.losses
    return "high" if lead >= HIGH_AFTER_WINS else "medium" if lead > 1 else "new"


def _outcome(run: Run) -> str:
    if run.standing != "answered":
        return run.standing
    if run.plan.origin == "adapted" or run.earlier_plans:
        return "adapted"
    return "learned" if run.memories_learned else "completed"


def _messages(run: Run) -> list[Json]:
    """Newest first."""
    said = [("assistant", run.answer, run.finished_at), ("user", run.task, run.created_at)]
    return [
        {
            "role": role,
            "content": text,
            "created_at": at or run.created_at,
            "session_id": run.conversation_id,
        }
        for role, text, at in said
        if text
    ]
