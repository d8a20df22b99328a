"""How fast the embedded model reads and writes, beside llama-cpp-python on the same file.

The peer is compiled for this CPU, which needs a C++ compiler and some minutes, once.
"""

import json
import time
from statistics import median
from typing import Any

from benchmarks import harness
from benchmarks.peers.environment import python_with
from benchmarks.peers.process import started
from planlearn.app import EXAMPLE_LIBRARY
from planlearn.models.embedded import start_server, threads

PEER = "llama-cpp-python==0.3.38"
PROMPT_CHARS, WRITTEN_TOKENS = 1000, 24


def ours(server: Any, prompt: str) -> list[float]:
    """Tokens a second, read and then written, by the same clock as the peer's."""
    times, counts = [time.perf_counter()], []

    def on_chunk(chunk: dict[str, Any]) -> None:
        times.append(time.perf_counter())
        counts.append(chunk["usage"]["prompt_tokens"] if "usage" in chunk else 0)

    body = {"prompt": prompt, "max_tokens": WRITTEN_TOKENS, "temperature": 0, "stream": True}
    server.handle_completions(body | {"cache_prompt": False, "ignore_eos": True}, on_chunk)
    return [max(counts) / (times[1] - times[0]), (WRITTEN_TOKENS - 1) / (times[-1] - times[1])]


def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--rounds", type=int, default=3)
    options = arguments.parse_args()
    gguf, python = harness.model_file(options), python_with("llama-cpp-python", [PEER])
    text = " ".join(path.read_text() for path in sorted(EXAMPLE_LIBRARY.rglob("*.md")))
    server, rounds = start_server(gguf, 4096), []
    with started(python, "llama_cpp_python", gguf, threads(), WRITTEN_TOKENS) as peer:
        for number in range(options.rounds + 1):
            prompt = text[number * PROMPT_CHARS :][: PROMPT_CHARS if number else 40]
            rounds.append([ours(server, prompt), peer(prompt)])
            print(json.dumps(rounds[-1]))
    del rounds[0]  # It only warmed both up.
    rows = []
    for column, work in enumerate(["Reading a prompt", "Writing"]):
        pairs = [(mine[column], theirs[column]) for mine, theirs in rounds]
        speeds = [f"{median(side):.1f}" for side in zip(*pairs, strict=True)]
        rows.append([work, *speeds, f"{median(mine / theirs for mine, theirs in pairs):.2f}"])
    harness.print_table([f"Tokens a second, {threads()} threads", "Ours", PEER, "Ratio"], rows)


if __name__ == "__main__":
    main()
