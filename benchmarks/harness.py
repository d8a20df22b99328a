"""What the benchmarks share: a home that persists, resumable results, and checks on quotes."""

import argparse
import hashlib
import json
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from planlearn.app import App
from planlearn.config.settings import load_settings
from planlearn.domain.chat import Reply, Request
from planlearn.domain.run import Run
from planlearn.models.chat import ChatModel, OnText, request_body
from planlearn.models.hub import Hub
from planlearn.progress import Notice, Progress, silent

MODEL = "hf:HuggingFaceTB/SmolLM3-3B"
RESULTS = Path(__file__).parent / "results"


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--model", default=MODEL)
    arguments.add_argument("--fresh", action="store_true", help="start again, not where it stopped")
    arguments.add_argument(
        "--cache-replies",
        action="store_true",
        help="ask the model nothing twice; a run's own time is then too short",
    )
    return arguments


@asynccontextmanager
async def open_app(options: argparse.Namespace, home: str = "home") -> AsyncIterator[App]:
    def report(update: object) -> None:
        if isinstance(update, Notice):
            print(update.text, file=sys.stderr)
        elif isinstance(update, Progress) and update.unit == "items" and update.done % 10 == 0:
            print(f"{update.label}: {update.done} of {update.total}", file=sys.stderr)

    async with App(load_settings(home=RESULTS / home, model=options.model), report) as app:
        if options.cache_replies:
            _cache_replies((await app.models()).reader)
        yield app


def model_file(options: argparse.Namespace) -> Path:
    return Hub(load_settings().cache).fetch_converted(options.model.removeprefix("hf:"), silent)


class Replies:
    are_reused = True
    """If not, they are only recorded, and a run's time is its own."""
    seconds_saved = 0.0
    """What the cached replies that this process has used took when they were made."""


def _cache_replies(model: ChatModel) -> None:
    replies = Results("replies", fresh=False)
    complete = model.complete

    async def cached(request: Request, on_text: OnText | None) -> Reply:
        asked = asdict(request) | {"messages": request_body(request)["messages"]}
        key = hashlib.sha256(json.dumps([model.name, asked]).encode()).hexdigest()
        replies.catch_up()
        if key not in replies or not Replies.are_reused:
            started = time.monotonic()
            reply = asdict(await complete(request, on_text))
            replies.add(key, {"reply": reply, "seconds": time.monotonic() - started})
        else:
            Replies.seconds_saved += replies[key]["seconds"]
        return Reply(**replies[key]["reply"])

    model.complete = cached


class Results(dict[str, Any]):
    """Rows by key, appended to a file as they come, so that a benchmark can stop and go on."""

    def __init__(self, name: str, *, fresh: bool) -> None:
        RESULTS.mkdir(exist_ok=True)
        self._path = RESULTS / f"{name}.jsonl"
        if fresh:
            self._path.unlink(missing_ok=True)
        self._bytes_read = 0
        self.catch_up()

    def catch_up(self) -> None:
        """Read what has been added since, by this process or another."""
        with self._path.open("a+b") as file:
            file.seek(self._bytes_read)
            lines = [line for line in file if line.endswith(b"\n")]
        self._bytes_read += sum(map(len, lines))
        self.update((row["key"], row["value"]) for row in map(json.loads, lines))

    def add(self, key: str, value: Any) -> None:
        self[key] = value
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps({"key": key, "value": value}), file=file)


def read_jsonl(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def misquotes(run: Run, folder: Path) -> int:
    """How many of the run's quotes are not, to the letter, in the file on disk that they name."""

    def text_of(source: str, title: str) -> str:
        path = folder / source
        if path.suffix == ".jsonl":
            return "\n".join(row["text"] for row in read_jsonl(path) if row["title"] == title)
        return path.read_bytes().decode("utf-8")

    quotes = [cited for cited in run.citations if not cited.table]
    return sum(cited.quote not in text_of(cited.source, cited.title) for cited in quotes)


def print_table(headings: list[str], rows: list[list[object]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
