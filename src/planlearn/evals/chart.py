"""The learning curve as SVG: a panel for each measure, over the tasks in the order they ran."""

from collections.abc import Callable, Mapping, Sequence
from statistics import mean

from planlearn.evals.comparison import Result

WIDTH, PANEL, LEFT, RIGHT, TOP, BOTTOM = 680, 130, 52, 16, 30, 22

_PANELS: dict[str, Callable[[Result], float]] = {
    "F1": lambda result: result.f1,
    "Tokens a task": lambda result: result.usage.tokens,
    "Share of tasks replayed": lambda result: result.origin == "replayed",
}


def curve_svg(results: Sequence[Result]) -> str:
    window = max(min(len(results) // 5, 30), 1)
    panels = [
        _panel(f"{name}, mean of the last {window}", list(map(of, results)), window, index)
        for index, (name, of) in enumerate(_PANELS.items())
    ]
    return _svg(panels)


def line_svg(title: str, shares: Mapping[int, float]) -> str:
    """By how many reviews there were."""
    return _svg([_drawn(title, {n: 100 * share for n, share in shares.items()}, 100, "review", 0)])


def _svg(panels: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {PANEL * len(panels)}" '
        'role="img" aria-label="The learning curve" font-family="system-ui, sans-serif" '
        f'font-size="12" fill="#7a7f87">{"".join(panels)}</svg>'
    )


def _panel(title: str, values: Sequence[float], window: int, index: int) -> str:
    means = {end: mean(values[end - window : end]) for end in range(window, len(values) + 1)}
    return _drawn(title, means, max(*means.values(), 1), "task", index)


def _drawn(title: str, values: Mapping[int, float], highest: float, noun: str, index: int) -> str:
    top, base, last = index * PANEL + TOP, (index + 1) * PANEL - BOTTOM, max(values)
    points = [
        f"{LEFT + (WIDTH - LEFT - RIGHT) * end / last:.1f},"
        f"{base - (base - top) * value / highest:.1f}"
        for end, value in values.items()
    ]
    rules = "".join(
        f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="#8884"/>'
        f'<text x="{LEFT - 8}" y="{y + 4}" text-anchor="end">{label:,.0f}</text>'
        for y, label in ((top, highest), (base, 0))
    )
    return (
        f'<text x="{LEFT}" y="{top - 10}" font-weight="600">{title}</text>{rules}'
        f'<text x="{WIDTH - RIGHT}" y="{base + 16}" text-anchor="end">{noun} {last:,}</text>'
        f'<polyline points="{" ".join([points[0], *points])}" fill="none" stroke="#5b6ee1" '
        'stroke-width="2" stroke-linejoin="round" stroke-linecap="round"/>'
    )
