"""An evaluation for people: as rows for a table, and as one HTML file."""

from collections.abc import Iterable, Iterator
from html import escape

from planlearn.domain.export import html_page
from planlearn.evals.chart import curve_svg
from planlearn.evals.comparison import Comparison, Measure
from planlearn.evals.evaluation import Evaluation
from planlearn.text.words import counted

HEADINGS = ("Mean for a task", "Memory off", "Memory on", "Difference", "95% interval")


def measure_row(name: str, measure: Measure, form: str) -> tuple[str, ...]:
    low, high = measure.interval
    values = (f"{measure.off:{form}}", f"{measure.on:{form}}", f"{measure.difference:+{form}}")
    return name, *values, f"{low:+{form}} to {high:+{form}}"


def rows(found: Comparison) -> list[tuple[str, ...]]:
    measures = [
        ("F1", found.f1, ".2f"),
        ("Exact match", found.exact_match, ".2f"),
        ("Tokens", found.tokens, ",.0f"),
        ("Model calls", found.model_calls, ".1f"),
        ("Seconds", found.seconds, ".1f"),
        ("Cost, US dollars", found.cost_usd, ".4f"),
    ]
    return [measure_row(name, measure, form) for name, measure, form in measures if measure]


def summary(found: Evaluation) -> Iterator[str]:
    yield (
        f"{counted(found.questions, 'question')}, with {found.model}. "
        f"Memory replayed {found.replayed:,} of them."
    )
    direction = "higher" if found.f1.difference > 0 else "lower"
    if found.f1.is_clear:
        yield f"F1 is {direction} with memory, and the interval leaves out zero."
    else:
        yield "There is not enough evidence that memory changes F1."
    if learning := found.learning:
        how = "with the right answers as feedback" if learning.feedback else "with no feedback"
        spent = f"{learning.usage.tokens:,} tokens and {learning.usage.seconds:,.0f} s"
        yield f"Learning from {counted(len(learning.results), 'task')}, {how}, took {spent}."
    if found.failed:
        yield f"{counted(found.failed, 'run')} ended in an error, and scored 0."


def as_html(found: Evaluation) -> str:
    """One file, which loads nothing and runs nothing."""
    answers = [
        (on.question, " | ".join(on.right), off.answer, f"{off.f1:.2f}", on.answer, f"{on.f1:.2f}")
        for on, off in zip(found.memory_on, found.memory_off, strict=True)
    ]
    curve = "<p>Give <code>--learn QUESTIONS</code> to see how it changes as it learns.</p>"
    if found.learning:
        curve = curve_svg(found.learning.results)
    blocks = [
        "<h1>Memory on against memory off</h1>",
        *(f"<p>{escape(line)}</p>" for line in summary(found)),
        _table(HEADINGS, rows(found)),
        "<p><small>The intervals are from a paired bootstrap over the questions.</small></p>",
        f"<h2>The learning curve</h2>{curve}<h2>The answers</h2>",
        _table(("Question", "Right answer", "Memory off", "F1", "Memory on", "F1"), answers),
        f"<hr><p><small>planlearn eval, {found.finished_at:%Y-%m-%d}</small></p>",
    ]
    return html_page("Memory on against memory off", blocks)


def _table(headings: Iterable[str], cells: Iterable[Iterable[str]]) -> str:
    def line(tag: str, row: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"

    return f"<table>{line('th', headings)}{''.join(line('td', row) for row in cells)}</table>"
