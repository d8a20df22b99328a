"""A grid's learning curves, as one HTML file."""

from collections.abc import Sequence
from html import escape

from planlearn.domain.export import html_page
from planlearn.domain.grid import ColumnLearning, Located
from planlearn.domain.record import Record
from planlearn.domain.stamps import now
from planlearn.evals.chart import line_svg

SIZES = (2, 5, 10, 20, 40)
WINDOW = 10


class Curve(Record):
    heading: str
    learning: ColumnLearning
    found: list[Located]


def as_html(name: str, curves: Sequence[Curve]) -> str:
    blocks = [f"<h1>What {escape(name)} has learned</h1>"]
    for curve in curves:
        outcomes = curve.learning.outcomes
        recent = {end: outcomes[max(end - WINDOW, 0) : end] for end in range(1, len(outcomes) + 1)}
        lines = {
            f"Right before it was reviewed, of the last {WINDOW}": {
                end: sum(some) / len(some) for end, some in recent.items()
            },
            "The clause came first, in documents that it had not seen": {
                one.reviews: one.first / one.of for one in curve.found if one.of
            },
        }
        drawn = [line_svg(title, points) for title, points in lines.items() if points]
        blocks += [
            f"<h2>{escape(curve.heading)}</h2>",
            *(drawn or ["<p>Too little is reviewed.</p>"]),
        ]
    blocks.append(f"<hr><p><small>planlearn eval, {now():%Y-%m-%d}</small></p>")
    return html_page(f"What {name} has learned", blocks)
