"""Turns a SmolLM2 checkpoint (safetensors, Llama layout) into a quantized GGUF file."""

import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

Quant = gguf.GGMLQuantizationType


def convert(folder: Path, target: Path, on_progress: Callable[[int, int], None]) -> None:
    """Write the checkpoint in `folder` to `target`, reporting tensors done and in all."""
    config = _read_json(folder / "config.json")
    # Four bits suit the 1.7B size. The smaller ones cannot spare the accuracy.
    quant = Quant.Q4_0 if config["hidden_size"] >= 2048 else Quant.Q8_0
    writer = gguf.GGUFWriter(target, "llama")
    _add_architecture(writer, config)
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = list(_tensors(folder / "model.safetensors"))
    for done, (name, raw) in enumerate(tensors, start=1):
        values = (raw.astype(np.uint32) << 16).view(np.float32)  # bfloat16 is float32's top half
        if name.endswith("q_proj.weight"):
            values = _interleave_rotary(values, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            values = _interleave_rotary(values, config["num_key_value_heads"])
        # The embedding doubles as the output layer, where four bits cost the most accuracy.
        kind = Quant.F32 if values.ndim == 1 else Quant.Q8_0 if "embed" in name else quant
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None:
            raise ValueError(f"the checkpoint has a tensor that Llama does not: {name}")
        writer.add_tensor(gguf_name, gguf.quants.quantize(values, kind), raw_dtype=kind)
        on_progress(done, len(tensors))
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


def _interleave_rotary(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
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


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    vocabulary: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(folder / "tokenizer_config.json")["chat_template"])
