"""How quickly the server answers, idle and while the embedded model is writing reports."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import httpx2

from benchmarks import harness
from planlearn.app import EXAMPLE_TASKS
from tests.support.processes import Server, wait_for

STARTS, READS = 40, 400
PAUSE_SECONDS = 0.05


@contextmanager
def serving(model: str, **settings: str) -> Iterator[str]:
    """`planlearn serve` on an empty home. Gives its address."""
    with TemporaryDirectory() as home:
        os.environ.update(PLANLEARN_HOME=home, PLANLEARN_MODEL=model, **settings)
        server = Server()
        try:
            yield server.url
        finally:
            server.kill()


def milliseconds(action: Callable[[int], float | None], times: int) -> list[float]:
    """`action` may give the moment at which it had what it was timed for."""
    samples = []
    for number in range(times):
        started = time.perf_counter()
        samples.append(1000 * ((action(number) or time.perf_counter()) - started))
        time.sleep(PAUSE_SECONDS)
    return samples


def measure(api: httpx2.Client, run_id: str, state: str) -> list[list[object]]:
    def first_event(_number: int) -> float:
        run = api.post("/runs", json={"task": EXAMPLE_TASKS[0]}).raise_for_status().json()
        with api.stream("GET", f"/runs/{run['id']}/events") as events:
            next(line for line in events.iter_lines() if line.startswith("data:"))
            arrived = time.perf_counter()
        api.post(f"/runs/{run['id']}/cancel")
        return arrived

    def read(number: int) -> None:
        paths = [f"/runs/{run_id}", "/runs?limit=20", "/sources", "/memories", "/account"]
        api.get(paths[number % len(paths)]).raise_for_status()

    timed = {
        "Other requests": milliseconds(read, READS),
        "POST to the first event": milliseconds(first_event, STARTS),
    }
    return [
        [
            name,
            state,
            len(ms),
            *(f"{x:.0f}" for x in (median(ms), quantiles(ms, n=20)[-1], max(ms))),
        ]
        for name, ms in timed.items()
    ]


def main() -> None:
    options = harness.parser(__doc__).parse_args()
    with serving(options.model) as url, httpx2.Client(base_url=f"{url}/api/v1", timeout=600) as api:
        api.post("/sources/example")
        warm = api.post("/runs", json={"task": EXAMPLE_TASKS[0]}).json()["id"]
        api.get(f"/runs/{warm}/events")
        rows = measure(api, warm, "idle at the start")
        report = {"task": EXAMPLE_TASKS[-1], "memory": False}
        reports = [api.post("/runs", json=report).json()["id"] for _ in range(3)]
        wait_for(lambda: api.get(f"/runs/{reports[0]}").json()["stage"] == "plan")
        rows += measure(api, reports[0], "busy")
        if api.get(f"/runs/{reports[-1]}").json()["status"] not in ("queued", "running"):
            raise SystemExit("The model finished before the measuring did, so it was not busy.")
    harness.print_table(["Request", "Model", "Samples", "p50 ms", "p95 ms", "Slowest ms"], rows)


if __name__ == "__main__":
    main()
