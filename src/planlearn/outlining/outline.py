"""A small model reads well and plans badly. So it only outlines the task, and code builds the plan.

The outline has no room for the usual faults: padding, a missing name, or the wrong direction.
"""

import json
import re
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel, Field

from planlearn.domain.chat import Message
from planlearn.domain.memory import Pattern
from planlearn.domain.plan import Plan, fill, rewrite
from planlearn.memory.wording import STAND_INS
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.outlining import english
from planlearn.outlining.english import is_english
from planlearn.outlining.several import by_date_instead, plan_each, plan_several
from planlearn.outlining.steps import ASKED, Outline, Steps
from planlearn.outlining.task_names import pinned
from planlearn.text.values import Expects, periods_in
from planlearn.text.words import STOP_WORDS, coverage, one_line, terms

MAX_ANGLES = 12
MAX_ASPECTS = 4

_ABOUT_MANY = re.compile(
    r"(?:which of|list|show all|find all)\b"
    # A plural, but not that of "which sales office is", nor "which status".
    r"|which (?!has|was|does|is)[a-z]+(?-i:[^sui\W])s "
    r"(?!the\b|(?!that )[a-z]+ (?:is|was|has|does|should|must)\b)"
    r"|.*\b(?:each|every) (?-i:[a-z])",
    re.IGNORECASE,
)
_OWNED = re.compile(r"['’]s(?: [A-Z]+)?(?: [a-z][\w-]*)+$")
"""What follows a name in "Corvo's handbook", which a model may take for a part of it."""


class Angles(BaseModel):
    headings: list[str] = Field(min_length=3, max_length=MAX_ANGLES)


class Aspect(BaseModel):
    question: str
    expects: Expects


class Aspects(BaseModel):
    questions: list[Aspect] = Field(min_length=1)


async def outline_plan(model: MeteredModel, task: str, examples: Sequence[Pattern] = ()) -> Plan:
    task = english.direct(one_line(task))

    def is_about_the_task(outline: Outline) -> None:
        said = terms(" ".join([*outline.names, outline.via, outline.find]))
        if not pinned(outline.names, task) and terms(task) and not coverage(said, terms(task)):
            raise ValueError('"names" must be copied from the task')

    *fixed, asked = prompts.render("outline", task=task)
    messages = [*fixed, *(said for example in examples for said in _as_exchange(example)), asked]
    outline = (await model.ask(messages, Outline, 160, check=is_about_the_task)).value
    if _kind(outline, task) != "report":
        plan, names = build_plan(outline, task), pinned(outline.names, task)
        is_ranked = any(step.tool in ("compare", "calculate") for step in plan.steps)
        if outline.kind == "compare" and len(names) > 1 and english.is_open(task) and not is_ranked:
            return await _side_by_side(model, task, names)
        return plan.model_copy(update={"outline": outline.model_dump()})
    angles = (await model.ask(prompts.render("angles", task=task), Angles, 160)).value
    return _report(
        task, " ".join(pinned(outline.names, task) or outline.names) or task, angles.headings
    )


def build_plan(outline: Outline, task: str) -> Plan:
    names, kind = pinned(outline.names, task), _kind(outline, task)
    if kind == "summary":
        return _summary(task, names)
    if kind == "each" and (plan := plan_each(outline, task)):
        return plan
    return plan_several(outline, task, names) or _fact(outline, task, names[0] if names else "")


def second_try(task: str, failed: Plan) -> Plan | None:
    """What code can try without the model, which would only give the same outline again."""
    task, first, last = english.direct(one_line(task)), failed.steps[0], failed.steps[-1]
    if (first.tool, last.tool) == ("lookup", "compare") and english.asks_which_is_older(task):
        return by_date_instead(failed)
    is_a_chain = [step.needs for step in failed.steps] == [
        [],
        [first.id],
    ] and first.tool == "lookup"
    if not is_a_chain or first.status != "failed":
        return None
    steps, name = Steps(), str(first.args["about"])
    if (role := english.role_of(name, task, "")) and role.is_a_doer:
        return None
    # Only the model took the noun for someone's role, and nobody has it: ask the task as it stands.
    return steps.plan(steps.look_up(name, task, english.expected_type(task)))


async def _side_by_side(model: MeteredModel, task: str, names: list[str]) -> Plan:
    aspects = (await model.ask(prompts.render("aspects", task=task), Aspects, 200)).value.questions
    steps = Steps()
    found = [
        steps.look_up(name, one_line(aspect.question), aspect.expects)
        for aspect in aspects[:MAX_ASPECTS]
        for name in names
    ]
    return steps.plan(steps.add("analyze", ASKED, instruction=task, inputs=[*found]))


def _as_exchange(example: Pattern) -> list[Message]:
    if example.outline is None:
        return []
    put = partial(fill, values=STAND_INS)
    answer = json.dumps(rewrite(example.outline, put), ensure_ascii=False)
    return [Message("user", put(example.wordings[0])), Message("assistant", answer)]


def _kind(outline: Outline, task: str) -> str:
    if re.match(r"summari[sz]e\b", task, re.IGNORECASE):
        return "summary"
    if re.match(r"(?:research|explain|write a report)\b", task, re.IGNORECASE):
        return "report"
    if outline.kind != "report" and _ABOUT_MANY.match(task):
        return "each"
    if outline.kind == "each" and is_english(task):
        return "fact"
    asks_one_value = english.expected_type(task) not in ("text", "yes_no")
    return "fact" if asks_one_value and outline.kind in ("report", "summary") else outline.kind


def _fact(outline: Outline, task: str, name: str) -> Plan:
    steps, expects, name = Steps(), english.expected_type(task), _OWNED.sub("", name)
    if name.islower() and re.search(rf"\b(?:which|what) {re.escape(name)}\b", task, re.IGNORECASE):
        name = ""  # In "which supplier", it is the kind of answer, and not the subject.
    # A title can have "That" in it, and a model can take a whole description for a name.
    if english.is_involved(task.replace(name, "X") if name[:1].isupper() else task):
        return steps.plan(steps.look_up("", task, expects))
    role = english.role_of(name, task, outline.via) if name else None
    is_someone = role and (role.is_a_doer or terms(role.noun) & terms(outline.via))
    if role and is_someone and english.asks_more_than(task, role):
        someone = steps.identify(role.noun, name)
        question = task[: role.start] + someone + task[role.end :]
        return steps.plan(steps.look_up(someone, question, expects))
    if name and not role and outline.find and (via := outline.role_in(task, outline.find)):
        someone = steps.identify(via, name)
        question = f"What is the {outline.find} of {someone}?"
        return steps.plan(steps.look_up(someone, question, expects))
    return steps.plan(steps.look_up(name, task, expects))


def _summary(task: str, names: list[str]) -> Plan:
    """Each document is named with the noun and the year that the task gives it."""
    steps = Steps()
    period = sorted(periods_in(task))[:1]
    for name in names or ["this"]:
        noun = re.search(rf"{re.escape(name)}(?:['’]s)? ([a-z]+)\b", task)
        kind = (
            [noun[1]] if noun and noun[1] not in STOP_WORDS and not noun[1].endswith("ly") else []
        )
        source = " ".join([name, *kind, *(year for year in period if year not in name)])
        steps.add("read", "What is to be summarised", source=source)
    read = [f"{{{step.id}}}" for step in steps]
    return steps.plan(steps.add("analyze", ASKED, instruction=task, inputs=[*read]))


def _report(task: str, topic: str, angles: list[str]) -> Plan:
    # What was asked comes first, in case the sources have none of the model's angles.
    asked = task if task.endswith("?") else topic[0].upper() + topic[1:]
    headings = [asked, *map(one_line, angles)]
    distinct = {terms(heading): heading for heading in headings if heading}
    steps, why = Steps(), "A section of the report"
    return steps.plan(
        *(steps.add("gather", why, topic=topic, angle=angle) for angle in distinct.values())
    )
