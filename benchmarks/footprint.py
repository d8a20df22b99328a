"""The size of an install from this checkout, and the peak memory of its `ask` and `serve`.

It reads each process's peak from /proc or wait4, and so needs Linux.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from benchmarks import harness
from benchmarks.peers.environment import python_with
from planlearn.app import EXAMPLE_LIBRARY, EXAMPLE_TASKS

ROOT = Path(__file__).parents[1]


def megabytes_in(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6


def ask(command: list[object]) -> float:
    asking = [*command, "ask", EXAMPLE_TASKS[0], "--source", EXAMPLE_LIBRARY]
    with subprocess.Popen(asking) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("`ask` did not answer.")
    return usage.ru_maxrss * 1024 / 1e6


def serve(command: list[object]) -> list[float]:
    """Before any run, and after one."""

    def peak() -> float:
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    serving = [*command, "serve", "--port", "0"]
    with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            with httpx2.Client(base_url=f"{url}/api/v1", timeout=900) as api:
                api.get("/runs").raise_for_status()
                idle = peak()
                run = api.post("/runs", json={"task": EXAMPLE_TASKS[0], "memory": False}).json()
                api.get(f"/runs/{run['id']}/events")
                if api.get(f"/runs/{run['id']}").json()["status"] != "answered":
                    raise SystemExit("`serve` did not answer.")
            return [idle, peak()]
        finally:
            process.terminate()


def main() -> None:
    options = harness.parser(__doc__).parse_args()
    shutil.rmtree(harness.RESULTS / "peers" / "ourselves", ignore_errors=True)
    python = python_with("ourselves", [str(ROOT)])
    (package,) = python.parents[1].glob("lib/*/site-packages/planlearn")
    rows = [
        ["Installed, with its dependencies", megabytes_in(package.parent)],
        ["Of that, planlearn and its dashboard", megabytes_in(package)],
    ]
    command = [python, "-I", "-m", "planlearn"]
    with TemporaryDirectory() as home:
        os.environ.update(PLANLEARN_HOME=home, PLANLEARN_MODEL=options.model)
        rows.append(["Peak memory of `ask`", ask(command)])
        rows += zip(["`serve`, before any run", "`serve`, after one"], serve(command), strict=True)
    harness.print_table(["", "MB"], [[name, f"{size:,.0f}"] for name, size in rows])


if __name__ == "__main__":
    main()
