"""How fast the embedded model reads and writes, beside llama.cpp's own `llama-bench` on the same
file. That must be on PATH. Both are timed by the CPU seconds of their process."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks import harness
from planlearn.models.embedded import start_server, threads

READ_TOKENS, WRITTEN_TOKENS = 128, 16


def ours(file: Path, rounds: int) -> list[float]:
    """Tokens a CPU second, read and then written."""
    server, clock, reading, writing = start_server(file, 4096), [], 0.0, 0.0

    def on_chunk(_chunk: dict[str, Any]) -> None:
        clock.append(time.process_time())

    prompt = list(range(1000, 1000 + READ_TOKENS))
    body = {"prompt": prompt, "max_tokens": WRITTEN_TOKENS + 1, "temperature": 0, "stream": True}
    for _ in range(rounds):
        clock[:] = [time.process_time()]
        server.handle_completions(body | {"cache_prompt": False, "ignore_eos": True}, on_chunk)
        reading, writing = reading + clock[1] - clock[0], writing + clock[-1] - clock[1]
    return [rounds * READ_TOKENS / reading, rounds * WRITTEN_TOKENS / writing]


def theirs(file: Path, rounds: int) -> list[float]:
    """It says when it begins each kind of work, and prints a line of JSON at the end of it."""
    work = f"-p {READ_TOKENS} -n {WRITTEN_TOKENS} -r {rounds} -t {threads()}"
    how = "--mmap 0 --no-warmup --progress --output jsonl"
    command, speeds = ["llama-bench", "-m", file, *work.split(), *how.split()], []
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as peer:
        for line in peer.stdout:
            now = sum(peer.cpu_times()[:2])
            if " run 1/" in line:
                began = now
            elif line.startswith("{"):
                done = json.loads(line)
                speeds.append(rounds * (done["n_prompt"] + done["n_gen"]) / (now - began))
    print(f"`llama-bench` ran with {done['backends']}, on {done['cpu_info']}")
    return speeds


def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--rounds", type=int, default=3)
    options = arguments.parse_args()
    file = harness.model_file(options)
    pairs = zip(ours(file, options.rounds), theirs(file, options.rounds), strict=True)
    rows = [
        [work, f"{mine:.1f}", f"{other:.1f}", f"{mine / other:.2f}"]
        for work, (mine, other) in zip(["Reading a prompt", "Writing"], pairs, strict=True)
    ]
    harness.print_table(["Tokens a CPU second", "Ours", "`llama-bench`", "Ratio"], rows)


if __name__ == "__main__":
    main()
