"""Patterns and lessons as Agent Skills: a folder each, with a SKILL.md (agentskills.io)."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from planlearn.domain.memory import Memory, Pattern
from planlearn.domain.plan import Args
from planlearn.errors import PlanlearnError, UsageError
from planlearn.memory.identity import digest
from planlearn.memory.wording import SLOT
from planlearn.outputs import Outputs
from planlearn.text.words import fold, one_line, shorten

MAX_NAME_CHARS, MAX_DESCRIPTION_CHARS = 64, 1024
ID_CHARS = 8

_ACTIONS = {
    "lookup": "Look up one fact, and note the sentence that states it",
    "search": "Find the documents that have these words",
    "gather": "Collect quoted findings on one angle",
    "read": "Read a whole document",
    "analyze": "Work from earlier results alone",
    "sql": "Query the tables",
    "compare": "Compare earlier results, with code",
    "calculate": "Calculate, with code",
    "figure": "Read each figure in the report's tables, and calculate, with code",
    "for_each": "Repeat these steps for each one",
    "call": "Call a tool",
    "call_for": "Call a tool, and take one fact from what it gives",
}


async def write_skills(memories: Sequence[Memory], folder: Path, outputs: Outputs) -> list[str]:
    """Those that are proven or pinned, in place of what was written for any of these memories
    before. Gives their names. Other files in the folder stay."""
    skills = {_name(memory): memory for memory in memories if _is_a_skill(memory)}
    for file in await asyncio.to_thread(_outdated, folder, memories, list(skills)):
        await outputs.check(file)  # One that has been edited is the person's.
        await asyncio.to_thread(file.unlink)
    for name, memory in skills.items():
        text = "\n".join([*_front_matter(name, memory), *_body(memory), ""])
        await outputs.write(folder / name / "SKILL.md", text)
    return list(skills)


def _outdated(folder: Path, memories: Sequence[Memory], names: list[str]) -> list[Path]:
    """Make a folder for each name. Gives the skills of these memories that have another."""
    if not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
        raise UsageError(f"Cannot write {folder}: it is a file, or its folder does not exist.")
    try:
        for name in ("", *names):
            (folder / name).mkdir(exist_ok=True)
    except OSError as error:
        raise PlanlearnError(f"Cannot write {error.filename}: {error.strerror}.") from None
    ours = {_name(memory)[-ID_CHARS:] for memory in memories}
    files = (file for file in folder.glob("*/SKILL.md") if file.parent.name not in names)
    return [file for file in files if file.parent.name[-ID_CHARS:] in ours]


def _is_a_skill(memory: Memory) -> bool:
    is_a_method = memory.kind in ("pattern", "lesson")
    return is_a_method and memory.status in ("proven", "pinned")


def _name(memory: Memory) -> str:
    words = re.findall(r"[a-z0-9]+", fold(SLOT.sub(" ", memory.text)))
    start = "-".join(words)[: MAX_NAME_CHARS - ID_CHARS - 1].rstrip("-") or memory.kind
    return f"{start}-{digest(memory.id)[:ID_CHARS]}"


def _front_matter(name: str, memory: Memory) -> list[str]:
    if memory.pattern:
        tasks = " or ".join(f"“{wording}”" for wording in memory.pattern.wordings)
        description = f"A research plan that has worked before. Use it for tasks like {tasks}"
    else:
        tasks = (
            f"tasks like “{memory.applies_when}”" if memory.applies_when else "tasks on its topic"
        )
        description = f"A lesson from earlier work. Use it for {tasks}: {memory.text}"
    return [
        "---",
        f"name: {name}",
        f"description: {_scalar(shorten(description, MAX_DESCRIPTION_CHARS))}",
        "metadata:",
        f"  planlearn-memory: {_scalar(memory.id)}",
        "---",
        "",
    ]


def _scalar(text: str) -> str:
    """JSON's strings are YAML's too. Readers end the front matter at any three hyphens."""
    plain = "".join(letter for letter in text if letter.isprintable())
    return json.dumps(plain, ensure_ascii=False).replace("---", "-\\u002d-")


def _body(memory: Memory) -> Iterator[str]:
    if memory.pattern:
        yield from _plan(memory.pattern)
    else:
        yield from ("# Lesson", "", one_line(memory.text))
        if memory.applies_when:
            yield from ("", f"It is for tasks like {_code(memory.applies_when)}.")
    yield from ("", f"Wins so far: {memory.wins:,}. Losses: {memory.losses:,}.")


def _plan(pattern: Pattern) -> Iterator[str]:
    yield from ("# Plan", "", "For these tasks:", "")
    yield from (f"- {_code(wording)}" for wording in pattern.wordings)
    if pattern.misfits:
        yield from ("", "Not for these:", "")
        yield from (f"- {_code(wording)}" for wording in pattern.misfits)
    yield from ("", "## Steps", "")
    yield "Put the task's own values in place of `{name}` and `{number}`, and the result of step 1"
    yield from ("in place of `{s1}`. Read the sources again each time.", "")
    for number, step in enumerate(pattern.steps, start=1):
        yield f"{number}. {_ACTIONS.get(step.tool, 'Use ' + _code(step.tool))}."
        yield from _arguments(step.args)
    last = " and ".join(f"`{{{step_id}}}`" for step_id in pattern.answer_from)
    yield from ("", f"Answer from {last}, with the quotes. If a step finds nothing, say so.")
    if pattern.success_criteria:
        yield from ("", "## Check", "")
        yield from (f"- {_code(criterion)}" for criterion in pattern.success_criteria)


def _arguments(args: Args) -> Iterator[str]:
    for name, value in args.items():
        if value not in (None, "", [], {}):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield f"    - {one_line(name)}: {_code(text)}"


def _code(text: str) -> str:
    """As a span of code, whatever backticks it has."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * (len(fence) > 1)
    return f"{fence}{padding}{one_line(text)}{padding}{fence}"
