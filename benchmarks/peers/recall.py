"""Recall from 10,000 memories of one user, beside mem0 and Memori. It needs Linux's `unshare`."""

import argparse
import asyncio
import json
import os
import shutil
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from huggingface_hub import hf_hub_download

from benchmarks import harness, many_memories
from benchmarks.peers.environment import python_with
from benchmarks.peers.process import Exchange, exchanging
from benchmarks.peers.serving import filling, timed
from benchmarks.timing import embed_afresh
from planlearn import Memory
from planlearn.app import App
from planlearn.config.settings import Settings, load_settings
from planlearn.models.embedder import Embedder
from planlearn.progress import silent

COUNT, QUERIES_A_TURN, USER = 10_000, 10, "ann"
HERE, DATA = Path(__file__).parent, harness.RESULTS / "peers" / "memories"
PLANTED = dict(line.split("\t") for line in (HERE / "planted.tsv").read_text().splitlines())
RUNTIME = "onnxruntime==1.32.0"
REQUIREMENTS = {
    "mem0": [
        "mem0ai==2.2.1",
        "langchain==1.7.1",
        "faiss-cpu==1.16.1",
        "tokenizers==1.0.0",
        RUNTIME,
    ],
    "memori": ["memori==3.3.6", RUNTIME],
}
PEERS = {
    "mem0, on its default store (Qdrant, embedded)": ("mem0", "qdrant"),
    "Memori, with its default core (Rust)": ("memori", "rust"),
    "Memori, with its Python core": ("memori", "python"),
    "mem0, on FAISS": ("mem0", "faiss"),
}
MODEL_FILES = ["config.json", "special_tokens_map.json", "tokenizer_config.json", "tokenizer.json"]


def prepare(settings: Settings, embedder: Embedder) -> None:
    """Every memory is really embedded, once, and each product is given those vectors."""
    texts = [many_memories.statement(number) for number in range(COUNT)]
    for number, text in enumerate(PLANTED):
        texts[number * COUNT // len(PLANTED)] = text
    DATA.mkdir(parents=True, exist_ok=True)
    if not (DATA / "texts.json").exists():
        np.save(DATA / "vectors.npy", embedder.embed(texts))
        (DATA / "texts.json").write_text(json.dumps(texts), "utf-8")

    async def fill() -> None:
        async with App(settings) as app:
            await many_memories.store(app.user(USER), texts, iter(np.load(DATA / "vectors.npy")))

    with filling(settings.home) as is_empty:
        if is_empty:
            shutil.rmtree(settings.home, ignore_errors=True)
            asyncio.run(fill())


def fetch_model(name: str) -> Path:
    """In the layout in which Memori looks for it."""
    for file in ["onnx/model_quantized.onnx", *MODEL_FILES]:
        path = hf_hub_download(name, file, cache_dir=DATA / "models")
    return Path(path).parent


def peer(name: str, variant: str, model: Path) -> AbstractContextManager[Exchange]:
    """In a process with no network, since both call their makers by default."""
    nowhere = "http://127.0.0.1:9"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(DATA),
        "ORT_DISABLE_TELEMETRY": "1",
        "MEM0_TELEMETRY": "False",
        "OPENAI_API_KEY": "none",
        "OPENAI_BASE_URL": nowhere,
        "MEMORI_API_URL_BASE": nowhere,
        "MEMORI_COLLECTOR_URL_BASE": nowhere,
        "MEMORI_ORT_AUTO_DOWNLOAD": "0",
        "MEMORI_EMBEDDINGS_MODEL": "AllMiniLML6V2Q",
        "MEMORI_RECALL_EMBEDDINGS_LIMIT": str(COUNT),
        "FASTEMBED_CACHE_DIR": str(DATA / "models"),
    }
    script = [python_with(name, REQUIREMENTS[name]), HERE / f"with_{name}.py", DATA, model, variant]
    return exchanging(name, ["unshare", "-rn", *script], environment)


def in_turns(arms: dict[str, Exchange], queries: list[str]) -> dict[str, list[dict]]:
    """The first query of each turn only warms up."""
    samples: dict[str, list[dict]] = {name: [] for name in arms}
    for first in range(0, len(queries), QUERIES_A_TURN):
        for name, ask in arms.items():
            ask(many_memories.question(first))
            samples[name] += map(ask, queries[first : first + QUERIES_A_TURN])
    return samples


def main() -> None:
    embed_afresh()
    argparse.ArgumentParser(description=__doc__).parse_args()
    settings = load_settings(home=DATA / "planlearn")
    (embedder := Embedder(settings.embedder, settings.cache)).load(silent)
    prepare(settings, embedder)
    memory, model = Memory(USER, home=settings.home), fetch_model(settings.embedder)

    def embed_only(text: str) -> list[str]:
        embedder.embed([text])
        return []

    with ExitStack() as stack:
        arms = {"planlearn": partial(timed, lambda text: [m.text for m in memory.recall(text)])}
        for label, (name, variant) in PEERS.items():
            arms[label] = stack.enter_context(peer(name, variant, model))
            arms[label]("Ready?")  # It fills its store first, which the next may share.
        arms["Embedding the query, alone"] = partial(timed, embed_only)
        samples = in_turns(arms, [*PLANTED.values()])
    ours, rows = median(one["ms"] for one in samples["planlearn"]), []
    for name, replies in samples.items():
        ms, cpu_ms = (median(one[clock] for one in replies) for clock in ("ms", "cpu_ms"))
        found = sum(text in one["texts"] for text, one in zip(PLANTED, replies, strict=True))
        rows.append([name, f"{ms:.1f}", f"{cpu_ms:.1f}", f"{ms / ours:.1f}", found])
    headings = ["", "p50 ms", "Of CPU", "Times ours", f"Found, of {len(PLANTED)}"]
    harness.print_table(headings, rows)


if __name__ == "__main__":
    main()
