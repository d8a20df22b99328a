"""Makes a pattern from a plan that worked, and a new plan from a pattern."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from planlearn.domain.memory import PATTERN_FORMAT, Memory, Pattern, PatternStep
from planlearn.domain.plan import REFERENCE, Args, Plan, Step, fill, rewrite, strings_in
from planlearn.library.names import names_in
from planlearn.memory.wording import (
    SLOT,
    is_capitalised,
    is_plain_name,
    masked,
    slot_name,
    split,
    whole,
    years_to,
)
from planlearn.text.values import find_numbers, periods_in, read_numbers
from planlearn.text.words import one_line, shorten, terms

MAX_SLOTS = 4
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")
_NAMING_ARGUMENTS = ("about", "source", "labels", "parameters", "arguments")


@dataclass(frozen=True)
class Fit:
    """A pattern that fits a task, and the task's value for each slot."""

    memory: Memory
    pattern: Pattern
    values: dict[str, str]

    def plan(self) -> Plan:
        put = partial(fill, values=self.values)
        used = SLOT.findall(self.pattern.model_dump_json())
        return Plan(
            origin="replayed",
            pattern_id=self.memory.id,
            slots={slot: value for slot, value in self.values.items() if slot in used},
            steps=[
                Step(id=step.id, tool=step.tool, args=rewrite(step.args, put), why=put(step.why))
                for step in self.pattern.steps
            ],
            answer_from=self.pattern.answer_from,
            success_criteria=list(map(put, self.pattern.success_criteria)),
        )


def can_replay(pattern: Pattern, tool_versions: Mapping[str, int]) -> bool:
    """One whose format or tools have changed since is only an example."""
    same_tools = pattern.tool_versions.items() <= tool_versions.items()
    return pattern.format == PATTERN_FORMAT and same_tools


def make_pattern(task: str, plan: Plan, tool_versions: Mapping[str, int]) -> Pattern | None:
    """None when the task cannot be told apart from a wording's own notation."""
    task = one_line(task).replace("’", "'")
    if SLOT.search(task):
        return None
    steps = _renumbered(plan)
    values = _slots(task, steps, _known_as_names(plan))
    mask = partial(masked, values=values)
    is_general = terms(SLOT.sub("", mask(task))) and not _has_its_own_subject(plan, task, values)
    if split(mask(task), task) is None or not is_general:
        values.clear()
    slots = [f"{{{slot}}}" for slot in values if slot.startswith("name")]
    ids = {old.id: new.id for old, new in zip(plan.top_steps, steps, strict=True)}
    return Pattern(
        wordings=[mask(task)],
        steps=[
            PatternStep(
                id=step.id, tool=step.tool, args=rewrite(step.args, mask), why=mask(step.why)
            )
            for step in steps
        ],
        answer_from=[ids[step_id] for step_id in plan.answer_from],
        success_criteria=[mask(criterion) for criterion in plan.success_criteria],
        # A miscopied name would escape its slot.
        outline=plan.outline and rewrite(plan.outline, mask) | {"names": [*slots]},
        tool_versions={step.tool: tool_versions.get(step.tool, 0) for step in steps},
    )


def in_a_line(pattern: Pattern) -> str:
    """Its steps, for a lesson or an example."""
    return "; ".join(
        f"{step.id} {step.args.get('tool', step.tool)} "
        f"“{shorten(max(strings_in(step.args), key=len, default=''), 120)}”"
        for step in pattern.steps
    )


def _renumbered(plan: Plan) -> list[Step]:
    """The steps as s1, s2 and so on, so that a plan is the same however it was reached."""
    ids = {step.id: f"{{s{number}}}" for number, step in enumerate(plan.top_steps, start=1)}
    return [
        Step(
            id=ids[step.id][1:-1],
            tool=step.tool,
            why=step.why,
            args=rewrite(step.args, partial(fill, values=ids)),
        )
        for step in plan.top_steps
    ]


def _slots(task: str, steps: list[Step], written: Set[str]) -> dict[str, str]:
    """A slot for each name and number that the plan copied from the task, and its value."""
    texts = [text for step in steps for text in strings_in(step.args)]
    named = {name for step in steps for name in _names(step.args) if whole(name).search(task)}
    names = []
    for name in sorted(named, key=lambda name: task.lower().find(name.lower())):
        inside_another = any(name != other and name.lower() in other.lower() for other in named)
        # If the plan also has a piece of the name, replaying it would mix two subjects.
        rest = terms(" ".join(whole(name).sub("", text) for text in texts))
        pieces = terms(name) & (rest - terms(whole(name).sub("", task)))
        is_a_name = is_plain_name(name) or name[0].isupper() or name in written
        is_a_name = is_a_name and not _is_a_figure(name)
        if is_a_name and not inside_another and not pieces:
            names.append(name)
    values = {slot_name("name", count): name for count, name in enumerate(names)}
    if any(step.tool == "figure" for step in steps):
        return _with_years(task, texts, dict(list(values.items())[:MAX_SLOTS]))
    planned = set(_NUMBER.findall(masked(" ".join(texts), values)))
    given = dict.fromkeys(_NUMBER.findall(masked(task, values)))
    # A number of the plan's own may follow from the task's, as 2023 does from "since last year".
    if planned <= given.keys():
        fixed = _numbers_in_queries(steps)
        # "2 million" may be there as 2000000, so one that cannot be traced to the task fixes all.
        traced = fixed <= _amounts(" ".join(given)) | {Decimal(0), Decimal(1)}
        numbers = [one for one in given if traced and one in planned and not _amounts(one) & fixed]
        values |= {slot_name("number", count): number for count, number in enumerate(numbers)}
    return dict(list(values.items())[:MAX_SLOTS])


def _numbers_in_queries(steps: list[Step]) -> set[Decimal]:
    """A query is never filled in, so a replay would keep these whatever the task said."""
    queries = " ".join(str(step.args.get("sql", "")) for step in steps)
    return set(map(Decimal, re.findall(r"(?<![\w$.])\d+(?:\.\d+)?", queries)))


def _amounts(text: str) -> set[Decimal]:
    return {number.amount for number in read_numbers(text)}


def _with_years(task: str, texts: list[str], names: dict[str, str]) -> dict[str, str]:
    """A formula's other numbers are its own. Its years go by the task's last, and if one cannot,
    none has a slot."""
    asked, planned = (set(periods_in(masked(text, names))) for text in (task, " ".join(texts)))
    years = years_to(int(max(asked))) if asked else {}
    return names | years if planned and asked | planned <= set(years.values()) else names


def _known_as_names(plan: Plan) -> set[str]:
    """The subjects that the sources write with capitals, however the task does."""
    return {
        about
        for step in plan.top_steps
        if (about := str(step.args.get("about", ""))) and step.outcome
        if any(is_capitalised(about, f"{one.title} {one.quote}") for one in step.outcome.evidence)
    }


def _has_its_own_subject(plan: Plan, task: str, values: dict[str, str]) -> bool:
    """Whether it would go on asking about a name that is not the task's, such as one typed in
    place of a reference, whatever its slots were filled with."""
    for step in plan.top_steps:
        about = REFERENCE.sub("", str(step.args.get("about", "")))
        if terms(about) - terms(task):
            return True
    if plan.review != "edited":
        return False
    names = [value for slot, value in values.items() if slot.startswith("name")]
    asked = (one for one in plan.top_steps if one.tool == "lookup" and not one.needs)
    texts = (" ".join(strings_in(step.args)) for step in asked)
    return not all(any(whole(name).search(text) for name in names) for text in texts) and bool(
        names
    )


def _is_a_figure(name: str) -> bool:
    return any(span.of(name) == name for span in find_numbers(name))


def _names(args: Args) -> Iterator[str]:
    for key in _NAMING_ARGUMENTS:
        for text in filter(None, strings_in(args.get(key))):
            # A source is often a name and a noun, and only the name varies: "Corvo audit".
            yield from (names_in(f"for {text}") if key == "source" else [text])
