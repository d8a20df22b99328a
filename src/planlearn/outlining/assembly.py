"""From an outline to a plan."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field, JsonValue

from planlearn.domain.plan import Plan
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.outlining import details
from planlearn.outlining.details import Each, Several, Then
from planlearn.outlining.outline import Outline
from planlearn.outlining.steps import ASKED, Steps
from planlearn.steps.compare import Test
from planlearn.text.values import Expects, periods_in
from planlearn.text.words import one_line, terms

_LOW: tuple[Then, ...] = ("earlier", "lower")
_EXPECTS: dict[Then, Expects] = {"earlier": "date", "later": "date"}
_EXPECTS |= {"lower": "number", "higher": "number", "add": "number", "subtract": "number"}
_BOUNDS: dict[str, Test] = {"over": "greater", "under": "less"}


class Subject(NamedTuple):
    name: str
    year: str


class Angles(BaseModel):
    headings: list[str] = Field(min_length=3, max_length=12)


async def assembled(model: MeteredModel, outline: Outline, task: str) -> Plan:
    names = outline.names
    if outline.kind == "summary":
        return _summary(task, names or [outline.of or "this"])
    if outline.kind == "report":
        angles = (await model.ask(prompts.render("angles", task=task), Angles, 160)).value
        return _report(task, " ".join(names) or outline.of or task, angles.headings)
    if outline.kind == "each":
        listed = names * (len(names) > 1)
        return _for_each(await details.each(model, task, listed), outline, listed)
    subjects = _subjects(names, task)
    if len(subjects) > 1 and (plan := await _for_several(model, outline, subjects, task)):
        return plan
    name = outline.names[0] if names else ""
    if await details.is_about_someone_else(model, outline):
        steps = Steps()
        someone = steps.identify(outline.of, name)
        question = task.replace(outline.of, someone)
        return steps.plan(steps.look_up(someone, question, outline.expects))
    return as_it_stands(task, name, outline.expects, " ".join(outline.find))


def as_it_stands(task: str, name: str, expects: Expects, topic: str = "") -> Plan:
    """One lookup in the task's own words, so that no condition of it is lost."""
    steps = Steps()
    topic *= not terms(topic) <= terms(task)
    return steps.plan(steps.look_up(name, task, expects, topic=topic))


async def _for_several(
    model: MeteredModel, outline: Outline, subjects: list[Subject], task: str
) -> Plan | None:
    """None if it is about one thing after all, in a span of years."""
    names, said = outline.names, await details.several(model, task, outline.names)
    if said.then == "say" and len(names) == 1 and outline.expects != "number":
        return None
    if said.then == "both":
        return _for_all(await details.each(model, task, names), outline, subjects)
    if said.then == "table" and said.of == details.ITSELF and not subjects[0].year:
        return _point_by_point(said.find, names, task)
    return _side_by_side(said, subjects, task, is_yes_no=outline.expects == "yes_no")


def _summary(task: str, documents: list[str]) -> Plan:
    steps, year = Steps(), "".join(periods_in(task)[:1])
    documents = [name if year in name else f"{name} {year}" for name in documents]
    read = [steps.add("read", "What is to be summarised", source=name) for name in documents]
    return steps.plan(steps.add("analyze", ASKED, instruction=task, inputs=[*read]))


def _report(task: str, topic: str, angles: list[str]) -> Plan:
    # What was asked comes first, in case the sources have none of the model's angles.
    asked = task if task.endswith("?") else topic[0].upper() + topic[1:]
    distinct = {terms(heading): heading for heading in (asked, *map(one_line, angles)) if heading}
    steps, why = Steps(), "A section of the report"
    return steps.plan(
        *(steps.add("gather", why, topic=topic, angle=angle) for angle in distinct.values())
    )


def _subjects(names: list[str], task: str) -> list[Subject]:
    """Each name with the year that follows it, if each has one; or else with every year."""
    between = re.split("|".join(map(re.escape, names)), task) if names else []
    own = [periods_in(text) for text in between[1:]]
    if len(own) == len(names) and all(len(years) == 1 for years in own):
        return [Subject(name, years[0]) for name, years in zip(names, own, strict=True)]
    return [Subject(name, year) for name in names for year in periods_in(" ".join(between)) or [""]]


def _point_by_point(points: list[str], names: list[str], task: str) -> Plan:
    """A question of the model's own about a point strays from it, or is about both documents."""
    steps = Steps()
    found = [
        steps.look_up(name, f"What does the text provide as to {point}?", "text", topic=point)
        for point in points
        for name in names
    ]
    return steps.plan(steps.add("analyze", ASKED, instruction=task, inputs=[*found]))


def _side_by_side(
    said: Several, subjects: Sequence[Subject], task: str, *, is_yes_no: bool
) -> Plan:
    """Look the same things up for each subject, and put the results together."""
    steps, then = Steps(), said.then
    is_a_role = said.of != details.ITSELF and terms(said.of) and terms(said.of) <= terms(task)
    about = {
        name: steps.identify(f"the {said.of} of {name}", name) if is_a_role else name
        for name in dict(subjects)
    }
    finds = [find.removesuffix(f" of {said.of}") for find in said.find]
    values = [
        steps.look_up(about[name], _what_is(find, about[name], year), _EXPECTS.get(then, "text"))
        for find in (finds if then in ("say", "table") else finds[:1])
        for name, year in subjects
    ]
    if len(subjects) > len(about) > 1 and then not in ("say", "add"):
        then = "table"  # Of several names in several years, code cannot tell which to set together.
    match then:
        case "say":
            return steps.plan(*values)
        case "table":
            return steps.plan(steps.add("analyze", ASKED, instruction=task, inputs=[*values]))
        case "add" | "subtract":
            sums = " + ".join(values) if then == "add" else f"abs({values[0]} - {values[1]})"
            return steps.plan(steps.add("calculate", "Code does the sum", expression=sums))
        case "same" | "same_not":
            test: Test = "same" if then == "same" else "different"
        case _ if is_yes_no:
            test = "less" if then in _LOW else "greater"
        case _:
            test = "lowest" if then in _LOW else "highest"
    return steps.plan(steps.compare(test, values, _labels(subjects)))


def _labels(subjects: Sequence[Subject]) -> list[str]:
    """What tells each from the others."""
    names = list(dict.fromkeys(subject.name for subject in subjects))
    if len(names) == len(subjects):
        return names
    return [year if len(names) == 1 else f"{name} {year}" for name, year in subjects]


def _what_is(find: str, subject: str, year: str = "") -> str:
    find = one_line(re.sub("|".join(periods_in(find)), "", find) if year else find)
    return f"What is the {find} of {subject}{f' in {year}' * bool(year)}?"


def _asking(said: Each, outline: Outline, subject: str) -> tuple[str, Expects]:
    """Code holds a figure to its limit, so the model is asked only for the figure."""
    if said.keep in _BOUNDS:
        return _what_is(said.figure, subject), "number"
    question = re.sub(r"\bX\b", lambda _: subject, one_line(said.ask))
    if said.keep != "all":
        return question, "yes_no"
    return question, "text" if outline.expects == "list" else outline.expects


def _for_all(said: Each, outline: Outline, subjects: Sequence[Subject]) -> Plan:
    steps, values, labels = Steps(), [], _labels(subjects)
    for (name, year), label in zip(subjects, labels, strict=True):
        question, expects = _asking(said, outline, name)
        if year and periods_in(question.replace(name, "")) != [year]:
            question = f"In {year} alone: {question}"
        found = steps.look_up(name, question, expects)
        if said.keep in _BOUNDS:
            found = steps.compare(_BOUNDS[said.keep], [found, said.limit], [label, said.limit])
        values.append(found)
    if said.keep in ("no", "all"):
        return steps.plan(*values)
    return steps.plan(steps.compare("all", values, labels))


def _for_each(said: Each, outline: Outline, names: list[str]) -> Plan:
    """Of the names, or else of the documents of the kind that the task says."""
    question, expects = _asking(said, outline, "{item}")
    calls: list[JsonValue] = [
        {"lookup": {"about": "{item}" * bool(names), "question": question, "expects": expects}}
    ]
    if said.keep in _BOUNDS:
        values: JsonValue = ["{previous}", said.limit]
        labels: JsonValue = ["{item}", said.limit]
        calls.append({"compare": {"test": _BOUNDS[said.keep], "values": values, "labels": labels}})
    steps, over = Steps(), "; ".join(names) or said.things
    keep = "no" if said.keep == "no" else "yes"
    return steps.plan(steps.add("for_each", ASKED, over=over, steps=calls, keep=keep))
