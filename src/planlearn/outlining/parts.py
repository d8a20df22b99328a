"""A task that asks several things. A small model gets them one at a time, and their plans are
joined, so that one part can go to a table and another to a document or the web."""

import re
from collections.abc import Sequence
from functools import partial

from planlearn.agent.planning.validate import validated
from planlearn.domain.plan import Plan, Step, fill, rewrite
from planlearn.library.names import names_in
from planlearn.text.words import one_line

MAX_PARTS = 4

_OPENER = r"(?:[Ww]h(?:at|o|en|ere|ich)|[Hh]ow) "
_AND = re.compile(rf"(?:,? and |\? (?:And )?)(?={_OPENER})")
_AND_OR_COMMA = re.compile(rf"(?:,? and |\? (?:And )?|, )(?={_OPENER})")
_PRONOUN = re.compile(r"\b(?:(?P<owns>its|their)|it|they|them)\b")


def questions_in(task: str) -> list[str]:
    """Each as a whole question. Anything but a list of questions is one part."""
    task = one_line(task)
    # Without an "and" at the end of the list, a comma begins a clause: "Lumo, which we pay".
    is_a_list = re.match(_OPENER, task) and _AND.search(task)
    parts = _AND_OR_COMMA.split(task) if is_a_list else [task]
    if not 1 < len(parts) <= MAX_PARTS or any(len(part.split()) < 3 for part in parts):
        return [task]
    if names := names_in(parts[0]):
        named = partial(_PRONOUN.sub, lambda found: names[0] + "'s" * bool(found["owns"]))
        parts[1:] = map(named, parts[1:])
    return [f"{part[0].upper()}{part[1:].rstrip('?')}?" for part in parts]


def joined(plans: Sequence[Plan]) -> Plan:
    steps: list[Step] = []
    answer_from = []
    for plan in plans:
        ids = {step.id: f"s{number}" for number, step in enumerate(plan.steps, len(steps) + 1)}
        renumber = partial(fill, values={old: f"{{{new}}}" for old, new in ids.items()})
        steps += [
            Step(id=ids[step.id], tool=step.tool, args=rewrite(step.args, renumber), why=step.why)
            for step in plan.steps
        ]
        answer_from += [ids[step_id] for step_id in plan.answer_from]
    return validated(Plan(steps=steps, answer_from=answer_from))
