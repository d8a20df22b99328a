"""Memories in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from planlearn.cli.terminal import plain, table
from planlearn.domain.memory import Memory, Revision
from planlearn.memory.patterns import in_a_line
from planlearn.text.words import shorten


def listed(memories: Sequence[Memory], empty: str) -> list[RenderableType]:
    rows = [
        (one.id, one.kind, one.status, one.uses, one.wins, one.losses, shorten(one.text, 200))
        for one in memories
    ]
    return table(("Id", "Kind", "Status", "Uses", "Wins", "Losses", "Text"), rows, empty=empty)


def in_full(memory: Memory, history: Sequence[Revision]) -> Iterator[RenderableType]:
    pattern = memory.pattern
    fields = {
        "Id": memory.id,
        "Kind": memory.kind,
        "Status": " ".join(filter(None, (memory.status, memory.retired_because))),
        "Applies to": memory.applies_when,
        "Also fits": pattern and "\n".join(pattern.wordings[1:]),
        "Steps": pattern and in_a_line(pattern).replace("”; ", "”\n"),
        "Guideline": memory.teaching and memory.teaching.guideline,
        "Record": f"{memory.uses} uses, {memory.wins} wins, {memory.losses} losses",
        "Strength": f"{memory.strength:.0%}",
        "Expires": memory.expires_at and f"{memory.expires_at.astimezone():%Y-%m-%d %H:%M}",
        "From run": memory.source_run,
    }
    yield plain(memory.text, "bold")
    for name, value in fields.items():
        for index, line in enumerate(str(value or "").splitlines()):
            yield plain(f"{'' if index else name:<12}", "dim") + plain(line)
    yield plain("\nHistory", "bold")
    for revision in history:
        detail = revision.detail or (revision.was and f"It was: {revision.was}") or ""
        when = plain(f"{revision.at.astimezone():%Y-%m-%d %H:%M}  ", "dim")
        yield when + plain(f"{revision.change:<15}{detail}".rstrip())
