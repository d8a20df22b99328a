"""Our things in the demo's words."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import Depends
from pydantic import AfterValidator

from planlearn.app import Workspace
from planlearn.domain.memory import Memory
from planlearn.domain.run import Run
from planlearn.server.caller import named_user

Json = dict[str, Any]

_TASK_TYPES = {
    "gather": "research",
    "for_each": "survey",
    "analyze": "analysis",
    "compare": "comparison",
    "calculate": "calculation",
    "lookup": "lookup",
}


Limit = Annotated[int, AfterValidator(lambda limit: min(max(limit, 0), 1000))]
"""The demo took any number, so one that is out of range is no error here."""
NamedUser = Annotated[Workspace, Depends(named_user)]


def task_type(tools: Iterable[str]) -> str:
    used = set(tools)
    return next((name for tool, name in _TASK_TYPES.items() if tool in used), "general")


def run_type(run: Run) -> str:
    return task_type(step.tool for step in run.plan.steps)


def pattern_type(memory: Memory) -> str:
    return task_type(step.tool for step in memory.pattern.steps) if memory.pattern else "general"


def times_used(memory: Memory) -> int:
    """The run that made it counts as the first."""
    return memory.uses + 1


def fact(memory: Memory) -> Json:
    last = memory.last_used_at or memory.created_at
    return {"fact": memory.text, "mention_count": times_used(memory), "last_mentioned": last}
