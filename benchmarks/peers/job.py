"""What an arm of the side-by-side works with, and how a peer's answers become cells."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import harness
from benchmarks.contracts import Judged
from planlearn.app import Workspace
from planlearn.domain.cell import Cell, Quote
from planlearn.domain.chat import Reply, Request
from planlearn.domain.source import Scope
from planlearn.library.shelf import Shelf
from planlearn.models.chat import ChatModel
from planlearn.text.typed import typed, values_in

ANSWERED_WITH = {
    "yes_no": '"yes"',
    "date": "the date",
    "duration": 'the length of time, such as "30 days"',
    "text": "a few words",
}
"""A peer is told each column's kind, which planlearn has to work out."""


class Found(NamedTuple):
    answer: str
    quotes: list[str]


@dataclass
class Job:
    user: Workspace
    model: ChatModel
    data: Path
    split: str
    examples: int
    tokens: int = 0

    @cached_property
    def columns(self) -> dict[str, dict[str, Any]]:
        """A label of each, which has its question and its kind."""
        return {key["column"]: key for key in harness.read_jsonl(self.data / "learn.jsonl")}

    @property
    def at_once(self) -> int:
        return self.user.app.settings.concurrency

    def keys(self, split: str) -> Iterator[dict[str, Any]]:
        labels = harness.read_jsonl(self.data / f"{split}.jsonl")
        return (key for key in labels if (self.data / split / key["file"]).exists())

    async def shelves(self, split: str) -> dict[str, Shelf]:
        """Each contract by its file's name, as planlearn's readers read it."""
        folder, app = (self.data / split).resolve(), self.user.app
        await self.user.add([folder])
        return {
            Path(one.path).name: Shelf(app.store, app.index, Scope.of(self.user.owner, [one.id]))
            for one in await self.user.library.sources()
            if Path(one.path).parent == folder
        }

    async def ask(self, request: Request) -> Reply:
        reply = await self.model.complete(request, None)
        self.tokens += (reply.input_tokens or 0) + (reply.output_tokens or 0)
        return reply

    def judged(self, found: Mapping[tuple[str, str], Found | None]) -> list[Judged]:
        """Given what was found, by file and column."""
        keys = list(self.keys(self.split))
        files = list(dict.fromkeys(key["file"] for key in keys))
        return [
            Judged(
                _cell(files.index(key["file"]), key, found.get((key["file"], key["column"]))), key
            )
            for key in keys
        ]


def value_in(answer: str, kind: str) -> str:
    """Words around a value are forgiven."""
    if kind == "yes_no":
        return answer.split()[0].strip(".,").lower() if answer.strip() else ""
    return answer if typed(answer, kind) else next(iter(values_in(answer, kind)), "")


def _cell(row: int, key: dict[str, Any], found: Found | None) -> Cell:
    """An answer that is not of its column's kind counts as none, and not as a wrong one."""
    cell = Cell(row=row, task=key["question"], column=0, column_type=key["kind"])
    if found and typed(value := value_in(found.answer, key["kind"]), key["kind"]) and value:
        cell.text = value
        cell.evidence = [Quote(source=key["file"], locator="", quote=one) for one in found.quotes]
    return cell
