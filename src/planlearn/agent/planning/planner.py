"""A model that can plan writes the step graph itself."""

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pydantic import BaseModel, create_model

from planlearn import prompts
from planlearn.agent.planning.tables.written import Schemas
from planlearn.agent.planning.validate import validated
from planlearn.core.memory import Pattern
from planlearn.core.plan import Plan, Step, rewrite
from planlearn.core.text import one_line, shorten
from planlearn.memory.patterns import in_a_line
from planlearn.models.metered import MeteredModel
from planlearn.tools import TOOLS
from planlearn.tools.sql import Sql
from planlearn.tools.tool import call_type, fitting, unwrap

TOKENS_A_STEP = 90

if TYPE_CHECKING:
    Call = BaseModel
else:
    Call = call_type(tool for tool in TOOLS.values() if tool is not Sql)


class WrittenStep(BaseModel):
    id: str
    why: str = ""
    call: Call


class WrittenPlan(BaseModel):
    success_criteria: list[str] = []
    steps: list[WrittenStep]
    answer_from: list[str]


if TYPE_CHECKING:
    PlanWithQueries = WrittenPlan
else:  # A library with no tables is spared the tokens of their schema.
    _Step = create_model("WrittenStep", __base__=WrittenStep, call=(call_type(TOOLS.values()), ...))
    PlanWithQueries = create_model("WrittenPlan", __base__=WrittenPlan, steps=(list[_Step], ...))


@dataclass(frozen=True)
class Guidance:
    examples: list[Pattern]
    lessons: list[str]
    schemas: Schemas


async def write_plan(
    model: MeteredModel, task: str, guidance: Guidance, last: Plan, reason: str | None
) -> Plan | None:
    """A first plan, or with `reason`, one that goes on from the finished steps of `last`."""
    profile, tables = model.model.profile, guidance.schemas.lines
    max_tokens = min(200 + TOKENS_A_STEP * profile.plan_steps, profile.context_tokens // 4)
    prompt = partial(
        prompts.render,
        "plan",
        task=task,
        examples=[(one.wordings[0], shorten(in_a_line(one), 800)) for one in guidance.examples],
        lessons=[shorten(lesson, 600) for lesson in guidance.lessons],
        max_steps=profile.plan_steps,
        tools={
            name: one_line(tool.__doc__ or "")
            for name, tool in TOOLS.items()
            if tables or tool is not Sql
        },
        tables=tables,
        reason=reason and shorten(reason, 600),
        next_id=1 + max((int(step.id[1:]) for step in last.top_steps), default=0),
    )
    history = fitting(
        [_line(step) for step in last.top_steps], model.room(prompt(steps=[]), max_tokens)
    )
    build = partial(_build, last=last, max_steps=profile.plan_steps, schemas=guidance.schemas)
    shape = PlanWithQueries if tables else WrittenPlan
    said = await model.ask(prompt(steps=history), shape, max_tokens, check=build)
    return build(said.value)


def _line(step: Step) -> str:
    ending = f"found: {step.result}" if step.status == "done" else f"failed: {step.problem}"
    return shorten(f"{step.id} {step.tool} “{step.label}” {ending}", 400)


def _build(written: WrittenPlan, last: Plan, max_steps: int, schemas: Schemas) -> Plan | None:
    if last.steps and not written.steps:
        return None
    if len(written.steps) > max_steps:
        raise ValueError(f"the plan has {len(written.steps)} steps, and the limit is {max_steps}")
    finished = [step for step in last.top_steps if step.status == "done"]
    steps = [Step(id=step.id, tool=step.tool, args=step.args, why=step.why) for step in finished]
    for step in written.steps:
        tool, args = unwrap(step.call)
        args = schemas.prepared(args) if tool == Sql.name else args
        if not any((old.id, old.tool, old.args) == (step.id, tool, args) for old in finished):
            args = rewrite(args, partial(_by_reference, finished=finished))
            steps.append(Step(id=step.id, tool=tool, args=args, why=step.why))
    sections = [
        step.id
        for step in finished
        if step.id in last.answer_from and TOOLS[step.tool].gives != "value"
    ]
    criteria = last.success_criteria or written.success_criteria
    return validated(
        Plan(steps=steps, answer_from=sections + written.answer_from, success_criteria=criteria)
    )


def _by_reference(text: str, finished: list[Step]) -> str:
    """A result that the planner copied in becomes a reference to the step that found it."""
    for step in finished:
        if step.tool == "lookup" and step.result and step.result not in ("yes", "no"):
            text = re.sub(rf"(?<![\w{{]){re.escape(step.result)}(?![\w}}])", f"{{{step.id}}}", text)
    return text
