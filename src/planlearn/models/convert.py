"""Turns a SmolLM2 or SmolLM3 checkpoint (safetensors) into a quantized GGUF file."""

import json
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from planlearn.models.templates import CHAT_ML, SMOLLM3

DESCRIPTIONS = ("config.json", "tokenizer.json")
WEIGHTS = "model.safetensors"
SHARDS = "model.safetensors.index.json"
"""In place of `WEIGHTS`, for a model that is kept in several files."""

Quant = gguf.GGMLQuantizationType


@dataclass(frozen=True)
class _Family:
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    chat_template: str


_FAMILIES = {
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, "smollm", CHAT_ML),
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", SMOLLM3),
}


def shards_in(index: Path) -> list[str]:
    return sorted({Path(name).name for name in _read_json(index)["weight_map"].values()})


def convert(folder: Path, target: Path, on_progress: Callable[[int, int], None]) -> None:
    """Write the checkpoint in `folder` to `target`, reporting tensors done and in all."""
    config = _read_json(folder / "config.json")
    family = _FAMILIES[config["model_type"]]
    # Four bits suit the sizes from 1.7B up. The smaller ones cannot spare the accuracy.
    quant = Quant.Q4_0 if config["hidden_size"] >= 2048 else Quant.Q8_0
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[family.architecture])
    _add_architecture(writer, config)
    _add_tokenizer(writer, _read_json(folder / "tokenizer.json"), config, family)
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    tensors = [one for file in sorted(folder.glob("*.safetensors")) for one in _tensors(file)]
    total = len(tensors)
    while tensors:  # Each is let go when it is done, or all would stay in memory as mapped pages.
        name, raw = tensors.pop(0)
        if name.endswith("q_proj.weight"):
            raw = _interleave_rotary(raw, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            raw = _interleave_rotary(raw, config["num_key_value_heads"])
        # The embedding doubles as the output layer, where four bits cost the most accuracy.
        kind = Quant.F32 if raw.ndim == 1 else Quant.Q8_0 if "embed" in name else quant
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None:
            raise ValueError(f"the checkpoint has a tensor that its family does not: {name}")
        writer.add_tensor(gguf_name, _quantized(raw, kind), raw_dtype=kind)
        on_progress(total - len(tensors), total)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """Map each tensor without loading it. The safetensors library has no bfloat16 for NumPy."""
    with path.open("rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(header_size))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is {entry['dtype']}, and only BF16 can be converted")
        offset = 8 + header_size + entry["data_offsets"][0]
        yield name, np.memmap(path, np.uint16, "r", offset, tuple(entry["shape"]))


def _quantized(raw: NDArray[np.uint16], kind: Quant) -> NDArray[Any]:
    """In slices, since the embedding alone is a gigabyte as float32, whose top half is bfloat16."""
    slices = (raw[start : start + 4096] for start in range(0, len(raw), 4096))
    widened = ((rows.astype(np.uint32) << 16).view(np.float32) for rows in slices)
    return np.concatenate([gguf.quants.quantize(rows, kind) for rows in widened])


def _interleave_rotary(rows: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """Transformers keeps a head's rotary halves apart; llama.cpp pairs them up."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: Any, config: dict[str, Any], family: _Family
) -> None:
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    kinds = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(family.chat_template)
