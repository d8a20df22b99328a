"""What practice changed in one step, kept so that any plan can try it when that step fails.

A pattern serves only its own wordings, but the same lookup is in the plans of many.
"""

from collections.abc import Mapping
from contextlib import suppress

import sqlalchemy as sa

from planlearn.domain.memory import Memory, PatternStep
from planlearn.domain.plan import Step
from planlearn.domain.run import Run
from planlearn.errors import NotFoundError
from planlearn.memory.identity import digest
from planlearn.memory.patterns import can_replay
from planlearn.memory.record import revise
from planlearn.store import memories, runs

Ways = dict[str, tuple[PatternStep, str]]
"""By the key of a step that went wrong: the step that did not, and its pattern's id."""

_SUBJECT = "\0"


def keep_detours(db: sa.Connection, owner: str, run: Run, memory: Memory) -> None:
    """For a practice run that reached the user's correction by this memory's pattern."""
    exercise, pattern = run.options.practice, memory.pattern
    if not (exercise and exercise.right and pattern):
        return
    with suppress(NotFoundError):  # The run that went wrong may have been deleted.
        wrong = runs.get(db, owner, exercise.run_id).branches[0].top_steps
        if [_about(step) for step in wrong] != [_about(step) for step in run.plan.top_steps]:
            return  # It is another plan altogether, and no step stands for another.
        found = {
            _key(was): step.id
            for was, step in zip(wrong, pattern.steps, strict=False)
            if _question(was) and _question(step) and _key(was) != _key(step)
        }
        if found:
            pattern = pattern.model_copy(update={"detours": pattern.detours | found})
            revise(db, owner, memory, {"pattern": pattern})


def practised_ways(db: sa.Connection, owner: str, tool_versions: Mapping[str, int]) -> Ways:
    return {
        key: (step, memory.id)
        for memory in reversed(memories.of_owner(db, owner, "pattern"))
        if memory.is_live and (pattern := memory.pattern) and can_replay(pattern, tool_versions)
        for key, step_id in pattern.detours.items()
        for step in pattern.steps
        if step.id == step_id and step.tool == "lookup" and _question(step)
    }


def detoured(failed: list[Step], ways: Ways) -> list[tuple[Step, str]]:
    """Each step that practice found another way to do, done that way, with its pattern's id."""
    found = []
    for step in failed:
        if _question(step) and _key(step) in ways:
            way, memory_id = ways[_key(step)]
            question = _question(way).replace(_SUBJECT, _about(step))
            args = step.args | way.args | {"about": _about(step), "question": question}
            found.append((step.model_copy(update={"tool": way.tool, "args": args}), memory_id))
    return found


def _about(step: Step | PatternStep) -> str:
    return str(step.args.get("about", ""))


def _question(step: Step | PatternStep) -> str:
    """Without its subject. Empty unless that is all in it that varies from task to task."""
    about, question = _about(step), str(step.args.get("question", ""))
    general = question.replace(about, _SUBJECT) if about else ""
    return general if _SUBJECT in general and "{" not in general else ""


def _key(step: Step | PatternStep) -> str:
    return digest(step.tool, _question(step).casefold())
