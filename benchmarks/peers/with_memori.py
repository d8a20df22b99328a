"""Memori on SQLite. Its own runtime embeds the query, from the same model file as ours."""

import os
import sqlite3
import sys
from pathlib import Path

import onnxruntime
from memori import Memori
from memori.storage._builder import Builder
from serving import LIMIT, filling, memories_in, serve

USER = "ann"


def main(data: Path, core: str) -> None:
    (runtime,) = Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.so.*")
    os.environ["ORT_DYLIB_PATH"] = str(runtime)  # Or it would download one.
    (folder := data / "memori").mkdir(exist_ok=True)
    memori = Memori(
        conn=lambda: sqlite3.connect(folder / "memori.db", check_same_thread=False),
        use_rust_core=core == "rust",
    )
    storage = memori.attribution(entity_id=USER).config.storage
    with filling(folder) as is_empty:
        if is_empty:  # It has no public call that writes a fact: its cloud finds them.
            Builder(memori.config).disable_banner().execute()
            vectors, entity = memories_in(data), storage.driver.entity.create(USER)
            storage.driver.entity_fact.create(entity, [*vectors], [*vectors.values()])
            storage.adapter.commit()

    def recall(query: str) -> list[str]:
        found = memori.recall(query, LIMIT)
        return [one["content"] if isinstance(one, dict) else one.content for one in found]

    serve(recall)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[3])
