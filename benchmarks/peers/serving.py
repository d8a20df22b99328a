"""The half of `benchmarks.peers.recall` that runs inside a peer's environment."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

LIMIT = 5

Recall = Callable[[str], list[str]]


def memories_in(data: Path) -> dict[str, list[float]]:
    """Each text, oldest first, and its vector."""
    texts = json.loads((data / "texts.json").read_text("utf-8"))
    return dict(zip(texts, np.load(data / "vectors.npy").tolist(), strict=True))


@contextmanager
def filling(folder: Path) -> Iterator[bool]:
    """Says whether the store in this folder has yet to be filled."""
    yield not (folder / "filled").exists()
    (folder / "filled").touch()


def timed(recall: Recall, query: str) -> dict:
    wall, cpu = time.perf_counter(), time.process_time()
    texts = recall(query)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {"ms": 1000 * wall, "cpu_ms": 1000 * cpu, "texts": texts}


def serve(recall: Recall) -> None:
    """A line of JSON for each query. The clock runs here, so the pipe costs nothing."""
    for query in sys.stdin:
        print(json.dumps(timed(recall, json.loads(query))), flush=True)
