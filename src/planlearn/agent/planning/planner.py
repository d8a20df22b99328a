"""A model that can plan writes the step graph itself."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from types import GenericAlias
from typing import Any

from pydantic import BaseModel, create_model

from planlearn.agent.planning import own_tools
from planlearn.agent.planning.schemas import Schemas
from planlearn.agent.planning.validate import described, validated
from planlearn.domain.chat import Message
from planlearn.domain.memory import Pattern
from planlearn.domain.plan import Plan, Step, references, rewrite
from planlearn.memory.patterns import in_a_line
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.steps import BUILT_IN, READINGS, TOOLS
from planlearn.steps.figure import Figure
from planlearn.steps.sql import Sql
from planlearn.steps.tool import call_type, unwrap
from planlearn.text.words import fitting, one_line, shorten
from planlearn.toolbox.toolbox import Toolbox

TOKENS_A_STEP = 70
KEPT_FREE_TOKENS = 700
"""For the task and what is known of it, whatever examples have to go."""


class WrittenStep(BaseModel):
    id: str
    call: BaseModel


class WrittenPlan(BaseModel):
    steps: list[WrittenStep]
    answer_from: list[str]


@dataclass(frozen=True)
class Guidance:
    examples: list[Pattern]
    lessons: list[str]
    schemas: Schemas
    siblings: list[Plan]
    """The plans that were tried from the same starting point."""
    web: bool
    reports: bool
    """Whether the task may be for documents that have figures by year."""


def starting_point(last: Plan, redo: Step | None = None) -> Plan:
    """`last` as the planner is to see it: with `redo` in doubt, and nothing that rests on it."""
    if redo is None or redo.status != "done":
        return last
    start = last.model_copy(deep=True)
    for step in start.top_steps:
        if any(one.id == redo.id for one in start.leading_to([step.id])):
            step.status, step.problem = "failed", f"It gave “{step.result}”, which is in doubt."
    start.branch.shortfall = last.branch.shortfall or f"The result of {redo.id} is in doubt."
    return start


async def write_plan(
    model: MeteredModel, task: str, guidance: Guidance, last: Plan, toolbox: Toolbox
) -> Plan | None:
    """A whole plan if `last` is empty, or else one that goes on from its finished steps.

    A planner is offered the operator's tools, or shown what was read, but never both. So no source
    can talk it into a call.
    """
    profile, reason = model.model.profile, last.branch.shortfall
    failed = any(step.status == "failed" for step in last.top_steps)
    is_first_repair = failed and last.branch.parent is None and not last.branch.informed
    with_tools = bool(toolbox.tools) and (not last.steps or is_first_repair)
    tables = guidance.schemas.lines
    # A library is spared the tokens that describe a tool for what it does not have.
    is_of_use = {Sql.name: bool(tables), Figure.name: guidance.reports}
    calls: dict[str, type[BaseModel]] = {
        name: tool for name, tool in BUILT_IN.items() if is_of_use.get(name, True)
    }
    descriptions, line = {name: one_line(calls[name].__doc__ or "") for name in calls}, _line
    if with_tools:
        calls |= own_tools.call_shapes(toolbox)
        descriptions |= own_tools.descriptions(toolbox)
        line, reason = _bare_line, reason and "A step failed."
    max_tokens = TOKENS_A_STEP * profile.plan_steps * (1 + profile.explains)
    max_tokens = min(max_tokens, profile.context_tokens // 4)
    prompt = partial(
        prompts.render,
        "plan",
        task=task,
        examples=[(one.wordings[0], shorten(in_a_line(one), 800)) for one in guidance.examples],
        lessons=[shorten(lesson, 600) for lesson in guidance.lessons],
        max_steps=profile.plan_steps,
        tools=descriptions,
        tables=tables,
        own_tools=with_tools,
        explains=profile.explains,
        web=guidance.web,
        tried=[
            "; ".join(described(step).label for step in plan.top_steps)[:600]
            for plan in guidance.siblings
            if not (with_tools and plan.branch.informed)
        ],
        reason=reason and shorten(reason, 600),
        next_id=1 + max((int(step.id[1:]) for step in last.top_steps), default=0),
    )
    rules, asked = prompt(steps=[])
    examples = _examples(model, rules, max_tokens, with_sql=bool(tables))
    opening = [replace(rules, is_fixed=not with_tools), *examples]
    history = fitting(list(map(line, last.top_steps)), model.room([*opening, asked], max_tokens))
    build = partial(_build, last=last, max_steps=profile.plan_steps, schemas=guidance.schemas)
    shape = _shape_with(profile.explains, **calls)
    said = await model.ask([*opening, prompt(steps=history)[-1]], shape, max_tokens, check=build)
    if plan := build(said.value):
        plan.branch.informed = bool(last.steps) and not with_tools
    return plan


def _examples(
    model: MeteredModel, rules: Message, max_tokens: int, *, with_sql: bool
) -> list[Message]:
    """As many as there is room for, the same for every task, so that a prompt cache holds them."""
    examples = prompts.render("plan_examples") + prompts.render("plan_sql_examples") * with_sql
    while examples and model.room([rules, *examples], max_tokens) < KEPT_FREE_TOKENS:
        del examples[:2]
    return examples


@lru_cache(maxsize=16)  # Making it, and then its schema, takes 50 ms.
def _shape_with(explains: bool, /, **calls: type[BaseModel]) -> type[WrittenPlan]:
    why: dict[str, Any] = {"why": (str, "")} if explains else {}
    criteria: dict[str, Any] = {"success_criteria": (list[str], [])} if explains else {}
    step = create_model("WrittenStep", __base__=WrittenStep, call=(call_type(calls), ...), **why)
    steps: Any = GenericAlias(list, step)
    return create_model("WrittenPlan", __base__=WrittenPlan, steps=(steps, ...), **criteria)


def _bare_line(step: Step) -> str:
    """As it was planned, before anything was read."""
    return shorten(f"{step.id} {step.tool} “{described(step).label}” {step.status}", 400)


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
    for draft in (step for step in steps if step.tool == "analyze"):  # It ran on what there was.
        found = [f"{{{one.id}}}" for one in finished if one.id in last.step(draft.id).needs]
        draft.args = draft.args | {"inputs": [*found]}
    for step in written.steps:
        tool, args = own_tools.as_step(*unwrap(step.call))
        args = schemas.prepared(args) if tool == Sql.name else args
        if not any((old.id, old.tool, old.args) == (step.id, tool, args) for old in finished):
            args = rewrite(args, partial(_by_reference, finished=finished))
            steps.append(Step(id=step.id, tool=tool, args=args, why=getattr(step, "why", "")))
    sections = _earlier_sections(last, steps, written.answer_from)
    criteria = last.success_criteria or getattr(written, "success_criteria", [])
    return validated(
        Plan(steps=steps, answer_from=sections + written.answer_from, success_criteria=criteria)
    )


def _earlier_sections(last: Plan, steps: list[Step], answer_from: list[str]) -> list[str]:
    """Those of the last answer that stay. A reader wants one draft, so a new analysis is given the
    inputs of an old one and takes its place, and that of any section which it is written from."""
    sections = [
        step
        for step in steps
        if step.id in last.answer_from and last.step(step.id).outcome
        if TOOLS[step.tool].gives != "value"
    ]
    drafts = [step for step in steps if step.id in answer_from and step.tool == "analyze"]
    if not drafts:
        return [step.id for step in sections]
    older = [step for step in sections if step.tool == "analyze" and step is not drafts[-1]]
    inputs = references({step.id: step.args["inputs"] for step in (*older, drafts[-1])})
    drafts[-1].args["inputs"] = [f"{{{one}}}" for one in inputs if all(one != o.id for o in older)]
    return [step.id for step in sections if step not in older and step.id not in inputs]


def _by_reference(text: str, finished: list[Step]) -> str:
    """A result that the planner copied in becomes a reference to the step that found it."""
    for step in finished:
        if step.tool in READINGS and step.result and step.result not in ("yes", "no"):
            text = re.sub(rf"(?<![\w{{]){re.escape(step.result)}(?![\w}}])", f"{{{step.id}}}", text)
    return text
