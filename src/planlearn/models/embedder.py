"""Sentence embeddings with ONNX Runtime."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planlearn.errors import ModelError
from planlearn.models.hub import Hub
from planlearn.progress import Reporter

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
REMEMBERED = 8192
"""Texts. A row's columns rank the same clauses, and a column's rows ask the same question."""
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


class Embedder:
    """`name` is a hub repository or a folder, with a tokenizer and a quantized ONNX model."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self._hub = Hub(cache)
        self._loading = threading.Lock()
        self._session: Any = None
        self._remembered = lru_cache(REMEMBERED)(self._embed)
        self._turns = [threading.Lock() for _ in range(64)]

    def load(self, report: Reporter) -> None:
        with self._loading:
            if self._session is None:
                self._load(*(self._file(filename, report) for filename in _FILES))

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. One at a time: it is fastest, and batches change vectors."""
        return np.stack([self._once(text) for text in texts])

    def _once(self, text: str) -> Vectors:
        with self._turns[hash(text) % len(self._turns)]:  # Another thread may be at the same text.
            return self._remembered(text)

    def _file(self, filename: str, report: Reporter) -> Path:
        if (folder := Path(self.name).expanduser()).is_dir():
            return folder / filename
        return self._hub.fetch(self.name, filename, report)

    def _load(self, tokenizer_file: Path, model_file: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Callers bring their own threads.
        options.log_severity_level = 3
        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.truncation, tokenizer.padding = Truncation(MAX_TOKENS), None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                model_file, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a base class for its errors.
            raise ModelError(f"Cannot load the embedder {self.name}: {error}") from None

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {entry.name: inputs[entry.name] for entry in self._session.get_inputs()}
        mean = self._session.run(None, wanted)[0][0].mean(axis=0)
        vector: Vectors = (mean / np.linalg.norm(mean)).astype(np.float32)
        return vector
