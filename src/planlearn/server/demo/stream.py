"""A run as the demo's chat stream: its checked answer among `[MEMORI]{...}[/MEMORI]` markers."""

import re
from collections.abc import AsyncIterator

from pydantic_core import to_json

from planlearn.app import Workspace
from planlearn.domain import events
from planlearn.domain.plan import Plan, Step
from planlearn.domain.run import UNFINISHED
from planlearn.errors import PlanlearnError
from planlearn.server.chats import as_text
from planlearn.server.demo.shapes import Json, fact
from planlearn.workers.feed import Feed

_MARKER = re.compile(r"\[(/?MEMORI)\]")


async def chat_stream(user: Workspace, run_id: str, feed: Feed) -> AsyncIterator[str]:
    """Every write is whole characters, and the seven kinds of marker keep the demo's order."""
    yield _marker("memori_recall_start", "retrieving", "Recalling patterns")
    recalled = False
    try:
        async for update in feed.run(user, run_id):
            event = update.data if isinstance(update, events.Event) else None
            if isinstance(event, events.Recalled) and not recalled:
                recalled = True
                yield await _recalled(user, event)
            elif isinstance(event, events.Planned):
                preview = _plan_created((await user.run(run_id)).goal, event.plan)
                yield _tool_started("create_plan") + _tool_done("create_plan", preview)
            elif isinstance(event, events.StepStarted):
                yield _tool_started("execute_step")
            elif isinstance(event, events.StepFinished):
                # A step that was skipped, or whose result was known, never started.
                yield _tool_started("execute_step") * (event.step.attempts == 0)
                yield _tool_done("execute_step", _step_executed(event.step))
        run = await user.run(run_id)
        if not recalled:
            yield await _recalled(user, events.Recalled(memory_ids=[], milliseconds=0))
    except PlanlearnError as error:
        yield _defused(f"The run could not be followed: {error}")
        return
    yield _defused(as_text(run))
    if run.status not in UNFINISHED:
        # The run's last transaction, which holds what it learned, has been committed by now.
        stored = "Stored the run and a new memory" if run.memories_learned else "Stored the run"
        yield _marker("memori_store_start", "storing", "Storing the run")
        yield _marker("memori_store_complete", "complete", stored)


def without_markers(text: str) -> str:
    """A client may send an earlier reply back with its markers still in it."""
    return "".join(piece.rpartition("[/MEMORI]")[2] for piece in text.split("[MEMORI]")).strip()


async def _recalled(user: Workspace, event: events.Recalled) -> str:
    facts = [fact(memory) for memory in await user.memory.with_ids(event.memory_ids)]
    totals = await user.history.totals()
    data = {
        "facts": facts,
        "session_info": {"total_sessions": totals.conversations, "total_messages": totals.messages},
        "recall_time_ms": event.milliseconds,
    }
    done = _marker("memori_recall_complete", "complete", f"Recalled {len(facts)} from memory", data)
    return done + _marker("memori_llm_start", "processing", "Planning and researching")


def _plan_created(task: str, plan: Plan) -> Json:
    steps = [
        {
            "step_number": _number(step),
            "action": step.label,
            "reasoning": step.why,
            "expected_outcome": step.check,
        }
        for step in plan.top_steps
    ]
    criteria = "; ".join(plan.success_criteria)
    whole = {"task": task, "total_steps": len(steps), "success_criteria": criteria, "steps": steps}
    return {"status": "plan_created", "plan": whole}


def _step_executed(step: Step) -> Json:
    execution = {
        "step_number": _number(step),
        "action": step.label,
        "result": step.result or step.problem or "",
        "success": step.status == "done",
    }
    return {"status": "step_executed", **execution, "execution": execution}


def _number(step: Step) -> int:
    return int((step.parent or step.id)[1:])


def _tool_started(tool: str) -> str:
    return _marker("tool_execution_start", "executing", f"Running {tool}", {"tools": [tool]})


def _tool_done(tool: str, preview: Json) -> str:
    results = [{"tool": tool, "result_preview": to_json(preview).decode()}]
    return _marker("tool_execution_complete", "complete", f"Finished {tool}", {"results": results})


def _marker(kind: str, status: str, message: str, data: Json | None = None) -> str:
    body = {"type": kind, "status": status, "message": message} | ({"data": data} if data else {})
    return f"[MEMORI]{_defused(to_json(body).decode())}[/MEMORI]"


def _defused(text: str) -> str:
    """A source or a task may spell a marker. Round brackets keep it readable, and harmless."""
    return _MARKER.sub(r"(\1)", text)
