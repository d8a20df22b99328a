"""Times short things by the clock, and by the CPU time of all of the process's threads, which
other work on the machine disturbs less."""

import time
from collections.abc import Callable
from statistics import median, quantiles
from typing import NamedTuple

HEADINGS = ["p50 ms", "p95 ms", "CPU p50 ms"]


class Timing(NamedTuple):
    ms: float
    cpu_ms: float


def stopwatch() -> Callable[[], Timing]:
    wall, cpu = time.perf_counter(), time.process_time()
    return lambda: Timing(1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu))


def figures(timings: list[Timing]) -> list[str]:
    ms, cpu_ms = zip(*timings, strict=True)
    return [f"{figure:.1f}" for figure in (median(ms), quantiles(ms, n=20)[-1], median(cpu_ms))]
