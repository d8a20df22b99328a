"""mem0, given our embedder's model in its own process, by its `langchain` embedder setting."""

import sys
from pathlib import Path
from uuid import uuid4

import numpy as np
import onnxruntime
from langchain.embeddings.base import Embeddings
from mem0 import Memory
from serving import LIMIT, filling, memories_in, serve
from tokenizers import Tokenizer

USER = "ann"


class Onnx(Embeddings):
    """planlearn cannot be imported here. This does the same work, and knows the stored vectors."""

    def __init__(self, model: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model / "onnx/model_quantized.onnx", options)
        tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self.known: dict[str, list[float]] = {}

    def embed_query(self, text: str) -> list[float]:
        if text in self.known:
            return self.known[text]
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(self.embed_query, texts))


def main(data: Path, model: Path, store: str) -> None:
    folder, embedder = data / f"mem0-{store}", Onnx(model)
    folder.mkdir(exist_ok=True)
    where = {"path": str(folder / "vectors"), "embedding_model_dims": 384}
    more = {"on_disk": True} if store == "qdrant" else {"distance_strategy": "cosine"}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "langchain", "config": {"model": embedder}},
            "vector_store": {"provider": store, "config": where | more},
            "history_db_path": ":memory:",
        }
    )
    with filling(folder) as is_empty:
        if is_empty:
            memory.reset()
            embedder.known = memories_in(data)
            fill(memory, embedder.known, store)
            embedder.known = {}

    def recall(query: str) -> list[str]:
        found = memory.search(query, top_k=LIMIT, filters={"user_id": USER})
        return [one["memory"] for one in found["results"]]

    serve(recall)


def fill(memory: Memory, vectors: dict[str, list[float]], store: str) -> None:
    if store == "faiss":  # `add` would write the whole index to disk for each memory.
        payloads = [{"data": text, "user_id": USER} for text in vectors]
        memory.vector_store.insert([*vectors.values()], payloads, [str(uuid4()) for _ in vectors])
    else:
        messages = [{"role": "user", "content": text} for text in vectors]
        memory.add(messages, user_id=USER, infer=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
