"""How long the quick commands take, as a share of the time that importing LangGraph does.

It counts CPU time, and the commands take turns, so the shares hold on a slow or a busy machine.
"""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import harness

ROUNDS = 3
BASELINE = "import langgraph.graph"
BARS = {"--help": 0.35, "runs list": 0.75}


def cpu_seconds(*arguments: str) -> float:
    before = os.times()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def one_round() -> dict[str, float]:
    commands = {name: cpu_seconds("-m", "planlearn", *name.split()) for name in BARS}
    return commands | {BASELINE: cpu_seconds("-c", BASELINE)}


def main() -> None:
    with TemporaryDirectory() as home:
        os.environ["PLANLEARN_HOME"] = home
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        one_round()  # It makes the database, and compiles what has changed.
        rounds = [one_round() for _ in range(ROUNDS)]
    rows: list[list[object]] = []
    for name in (BASELINE, *BARS):
        shares = [times[name] / times[BASELINE] for times in rounds]
        share = f"{median(shares):.2f} ({min(shares):.2f} to {max(shares):.2f})"
        seconds = median(times[name] for times in rounds)
        rows.append([name, f"{seconds:.2f}", share, BARS.get(name, "")])
    harness.print_table(["Command", "CPU seconds", "Share", "At most"], rows)


if __name__ == "__main__":
    main()
