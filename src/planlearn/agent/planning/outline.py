"""A small model reads well and plans badly. So it only outlines the task, and code builds the plan.

The outline has no room for the usual faults: padding, a missing name, or the wrong direction.
"""

import re
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from planlearn import prompts
from planlearn.agent.planning import english
from planlearn.agent.planning.task_names import pinned
from planlearn.agent.planning.validate import validated
from planlearn.core.plan import Plan, Step
from planlearn.core.text import coverage, is_english, one_line, terms
from planlearn.core.values import Expects, find_years
from planlearn.models.metered import MeteredModel

MAX_ANGLES = 10


class Outline(BaseModel):
    kind: Literal["fact", "compare", "each", "summary", "report"]
    names: list[str] = Field(max_length=4)
    via: str
    find: str


class Angles(BaseModel):
    headings: list[str] = Field(min_length=3, max_length=MAX_ANGLES)


class _Steps(list[Step]):
    def add(self, tool: str, why: str, **args: JsonValue) -> str:
        """Add a step, and give the reference to its result."""
        self.append(Step(id=f"s{len(self) + 1}", tool=tool, args=args, why=why))
        return f"{{{self[-1].id}}}"

    def identify(self, role: str, name: str) -> str:
        question = f"Who is the {role} of {name}?"
        return self.add(
            "lookup", f"The {role} is not named", about=name, question=question, expects="name"
        )

    def look_up(self, about: str, question: str, expects: Expects) -> str:
        return self.add(
            "lookup", "This is what was asked", about=about, question=question, expects=expects
        )

    def plan(self, *answers: str) -> Plan:
        return validated(Plan(steps=list(self), answer_from=list(answers)))


async def outline_plan(model: MeteredModel, task: str) -> Plan:
    task = one_line(task)

    def is_about_the_task(outline: Outline) -> None:
        said = terms(" ".join([*outline.names, outline.via, outline.find]))
        if not pinned(outline.names, task) and terms(task) and not coverage(said, terms(task)):
            raise ValueError('"names" must be copied from the task')

    messages = prompts.render("outline", task=task)
    outline = (await model.ask(messages, Outline, 160, check=is_about_the_task)).value
    if _kind(outline, task) != "report":
        return build_plan(outline, task)
    angles = (await model.ask(prompts.render("angles", task=task), Angles, 160)).value
    topic = " ".join(pinned(outline.names, task) or outline.names) or task
    # The topic itself comes first, in case the sources have none of the model's angles.
    headings = [topic[0].upper() + topic[1:], *map(one_line, angles.headings)]
    distinct = {terms(heading): heading for heading in headings if terms(heading)}.values()
    steps, why = _Steps(), "A section of the report"
    return steps.plan(
        *(steps.add("gather", why, topic=topic, angle=angle) for angle in distinct or [task])
    )


def build_plan(outline: Outline, task: str) -> Plan:
    names, kind, steps = pinned(outline.names, task), _kind(outline, task), _Steps()
    if kind == "summary":
        read = [
            steps.add("read", "What is to be summarised", source=name) for name in names or ["this"]
        ]
        return steps.plan(
            steps.add("analyze", "This is what was asked", instruction=task, inputs=list(read))
        )
    if kind == "each":
        return _each(outline, task)
    if len(names) > 1 and (kind == "compare" or re.search(r"\b(?:or|both|same|than)\b", task)):
        return _comparison(outline, task, names)
    return _fact(outline, task, names[0] if names else "")


def second_try(task: str, failed: Plan) -> Plan | None:
    """When nobody has the role, the task may not have meant one: ask it as it stands."""
    first = failed.steps[0]
    if [step.tool for step in failed.steps] != ["lookup", "lookup"] or first.status != "failed":
        return None
    steps, task = _Steps(), one_line(task)
    return steps.plan(steps.look_up(str(first.args["about"]), task, english.expected_type(task)))


def _kind(outline: Outline, task: str) -> str:
    if re.match(r"(?:please )?summari[sz]e\b", task, re.IGNORECASE):
        return "summary"
    if re.match(r"(?:please )?(?:research|explain|write a report)\b", task, re.IGNORECASE):
        return "report"
    asks_one_value = english.expected_type(task) not in ("text", "yes_no")
    return "fact" if asks_one_value and outline.kind in ("report", "summary") else outline.kind


def _fact(outline: Outline, task: str, name: str) -> Plan:
    steps, expects = _Steps(), english.expected_type(task)
    role = english.role_of(name, task, outline.via) if name else None
    if (
        role
        and english.asks_more_than(task, role)
        and (role.is_a_doer or terms(role.noun) & terms(outline.via))
    ):
        someone = steps.identify(role.noun, name)
        return steps.plan(
            steps.look_up(someone, task[: role.start] + someone + task[role.end :], expects)
        )
    if name and not role and outline.find and (via := _via(outline, task)):
        someone = steps.identify(via, name)
        return steps.plan(
            steps.look_up(someone, f"What is the {outline.find} of {someone}?", expects)
        )
    return steps.plan(steps.look_up(name, task, expects))


def _via(outline: Outline, task: str) -> str | None:
    """The outline's role, if the task uses it as one and it is not the very thing to find."""
    via = outline.via.strip()
    if not terms(via) or terms(via) & terms(outline.find) or not english.is_used_as_role(via, task):
        return None
    return via if via.endswith("ss") else via.removesuffix("s")


def _comparison(outline: Outline, task: str, names: list[str]) -> Plan:
    steps, rest = _Steps(), task
    for name in names:  # A name can have a word such as "first" in it.
        rest = rest.replace(name, "X")
    find = english.compared_property(rest, outline.find, outline.via)
    outline = outline.model_copy(update={"find": find})
    of_dates = bool(re.search(r"\b(?:date|year|day)\b", find))
    operator, test = english.arithmetic(rest), english.comparison(rest, of_dates=of_dates)
    role = english.role_of("X", rest, outline.via)
    via = _via(outline, rest) or (role.noun.removesuffix("s") if role and role.is_a_doer else None)
    ranked = operator or test not in (None, "same", "different")
    expects: Expects = "date" if of_dates else "number" if ranked else "text"
    period = "".join(f" in {year}" for year in sorted(find_years(rest))[:1])
    both = (
        None if operator or test else re.fullmatch(r"(\w+) (?:both )?X and X (?:both )?(.+)", rest)
    )
    values: list[JsonValue] = []
    for name in names:
        subject = steps.identify(via, name) if via else name
        if both and english.expected_type(rest) == "yes_no":
            values.append(steps.look_up(subject, f"{both[1]} {subject} {both[2]}", "yes_no"))
            test = "all"
        else:
            values.append(
                steps.look_up(subject, f"What is the {find} of {subject}{period}?", expects)
            )
    if operator:
        expression = f" {operator} ".join(map(str, values))
        return steps.plan(
            steps.add(
                "calculate",
                "Code does the sum",
                expression=f"abs({expression})" if operator == "-" else expression,
            )
        )
    if test:
        return steps.plan(
            steps.add("compare", "Code compares", test=test, values=values, labels=list(names))
        )
    return steps.plan(steps.add("analyze", "Weigh what was found", instruction=task, inputs=values))


def _each(outline: Outline, task: str) -> Plan:
    steps = _Steps()
    over = (pinned(outline.names, task) or [""])[0]
    if re.search(r"\b(?:each|every|all)\b", task, re.IGNORECASE) and not task.lower().startswith(
        "which"
    ):
        question, expects = f"What is the {outline.find} of {{item}}?", english.expected_type(task)
    else:
        question, expects = f"Does {{item}} {outline.find}?" if is_english(task) else task, "yes_no"
    lookup: JsonValue = {"lookup": {"about": "", "question": question, "expects": expects}}
    return steps.plan(steps.add("for_each", "Every document is checked", over=over, steps=[lookup]))
