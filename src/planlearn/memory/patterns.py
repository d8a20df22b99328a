"""Makes a pattern from a plan that worked, and the steps of a new plan from a pattern."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import partial

from planlearn.core.memory import Pattern, PatternStep
from planlearn.core.names import names_in
from planlearn.core.plan import Args, Plan, Step, fill, rewrite, strings_in
from planlearn.core.text import one_line, terms
from planlearn.core.values import find_numbers
from planlearn.memory.wording import SLOT, is_plain_name, match

MAX_SLOTS = 4
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*\b")
_NAMING_ARGUMENTS = ("about", "source", "labels")


def make_pattern(task: str, plan: Plan, tool_versions: dict[str, int]) -> Pattern | None:
    """None when the task cannot be told apart from a wording's own notation."""
    task = one_line(task).replace("’", "'")
    if SLOT.search(task):
        return None
    steps = _renumbered(plan)
    slots = _slots(task, steps)
    mask = partial(_masked, slots=slots)
    if match(mask(task), task) is None or not terms(SLOT.sub("", mask(task))):
        slots.clear()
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
        tool_versions={step.tool: tool_versions[step.tool] for step in steps},
    )


def filled_steps(pattern: Pattern, values: dict[str, str]) -> list[Step]:
    put = partial(fill, values=values)
    return [
        Step(id=step.id, tool=step.tool, args=rewrite(step.args, put), why=put(step.why))
        for step in pattern.steps
    ]


def identity(pattern: Pattern) -> str:
    """Equal for patterns that are the same plan, whatever their wordings."""
    calls = [[step.tool, step.args] for step in pattern.steps]
    return hashlib.sha256(
        json.dumps([calls, pattern.answer_from], sort_keys=True).encode()
    ).hexdigest()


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


def _slots(task: str, steps: list[Step]) -> dict[str, str]:
    """The slot for each name and number that the plan copied from the task."""
    texts = [text for step in steps for text in strings_in(step.args)]
    named = {name for step in steps for name in _names(step.args) if _whole(name).search(task)}
    slots: dict[str, str] = {}
    for name in sorted(named, key=lambda name: task.lower().find(name.lower())):
        inside_another = any(name != other and name.lower() in other.lower() for other in named)
        # If the plan also has a piece of the name, replaying it would mix two subjects.
        rest = terms(" ".join(_whole(name).sub("", text) for text in texts))
        pieces = terms(name) & (rest - terms(_whole(name).sub("", task)))
        if is_plain_name(name) and not _is_a_figure(name) and not inside_another and not pieces:
            slots[name] = "name"
    planned = set(_NUMBER.findall(_masked(" ".join(texts), slots)))
    given = _NUMBER.findall(_masked(task, slots))
    # A number of the plan's own may follow from the task's, as 2023 does from "since last year".
    if planned <= set(given):
        slots |= {number: "number" for number in given if number in planned}
    numbered: dict[str, str] = {}
    for value, kind in list(slots.items())[:MAX_SLOTS]:
        count = sum(slot.startswith(kind) for slot in numbered.values())
        numbered[value] = f"{kind}{count + 1}" if count else kind
    return numbered


def _is_a_figure(name: str) -> bool:
    return any(span.of(name) == name for span in find_numbers(name))


def _names(args: Args) -> Iterator[str]:
    for key in _NAMING_ARGUMENTS:
        for text in filter(None, strings_in(args.get(key))):
            # A source is often a name and a noun, and only the name varies: "Corvo audit".
            yield from (names_in(f"for {text}") if key == "source" else [text])


def _masked(text: str, slots: dict[str, str]) -> str:
    for value in sorted(slots, key=len, reverse=True):
        text = _whole(value).sub("{" + slots[value] + "}", text)
    return text


def _whole(value: str) -> re.Pattern[str]:
    spelled = re.escape(value.replace("’", "'")).replace("'", "['’]")
    return re.compile(rf"(?<![\w{{])(?<!\d[.,]){spelled}(?![\w}}]|[.,]\d)", re.IGNORECASE)
