"""After "Our carrier is Lumo", a task about our carrier is one about Lumo."""

import re

from planlearn.core.memory import Memory
from planlearn.core.run import Run
from planlearn.core.text import terms
from planlearn.memory.statements import Statement
from planlearn.memory.wording import whole

_IS_A_VERB = re.compile(r"(?:i|we) ", re.IGNORECASE)


def put_in_definitions(run: Run, memories: list[Memory]) -> list[Memory]:
    """Rewrite the run's question, and give the memories that changed it."""
    used = []
    for memory in sorted(memories, key=lambda memory: memory.stated_at, reverse=True):
        subject, value = Statement(memory.text).definition or ("", "")
        if memory.kind != "fact" or not subject or value[0].islower() or _IS_A_VERB.match(subject):
            continue
        rest = _around(subject, value, run.goal)
        # A task that asks for the subject itself is for the sources to answer.
        if len(rest) > 1 and terms(" ".join(rest)) - terms("much many long"):
            run.question = value.join(rest)
            used.append(memory)
    return used


def _around(subject: str, value: str, task: str) -> list[str]:
    """The task, split at the subject. The "Lumo" of "Lumo Ltd" is not put in a second time."""
    mention = re.compile(rf"\b{re.escape(subject)}\b") if subject.isupper() else whole(subject)
    spelled_out = [found.span() for found in whole(value).finditer(task)]
    edges = [
        edge
        for found in mention.finditer(task)
        if not any(start <= found.start() and found.end() <= end for start, end in spelled_out)
        for edge in found.span()
    ]
    starts, ends = [0, *edges[1::2]], [*edges[::2], len(task)]
    return [task[start:end] for start, end in zip(starts, ends, strict=True)]
