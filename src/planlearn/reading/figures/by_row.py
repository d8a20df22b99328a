"""A small model is asked of one label at a time whether it is the figure. It never reads a number.

Offered several labels at once, it chooses worse than the ranking does.
"""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Literal

from pydantic import BaseModel

from planlearn.domain.figure import Line, Stated, Wanted, names_part_of_a_year
from planlearn.models import prompts
from planlearn.models.grammar import ANY_WORDS, UNKNOWN, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.figures.cells import Cell, Nature
from planlearn.reading.figures.ranking import A_MAIN, Ranker
from planlearn.reading.figures.reports import Report
from planlearn.reading.figures.scales import stated
from planlearn.reading.odds import chance_of_yes
from planlearn.text.words import shorten, terms, words

LOOKED_AT, ASKED_ABOUT, ALIKE = 16, 5, 0.48
LABEL_CHARS, REPLY_TOKENS = 90, 60
SURE, BEYOND_DOUBT = 0.5, 0.9
"""The odds that a line needs: in a main table, and in any other."""
A_PART = 10
"""Of two lines that the model takes for the figure, one that is so many times less is a part."""
UNASKED = 0.95
"""The confidence in a line that has the very words, or is as a person confirmed it."""

Rank = Callable[[Sequence[str]], Awaitable[list[Cell]]]


class LineName(BaseModel):
    answer: str


class LineKind(BaseModel):
    answer: Literal["result", "paid", "each", "count"]  # Any "Total" would be called a total.


class Period(BaseModel):
    answer: str


async def read(
    model: MeteredModel,
    ranker: Ranker,
    wanted: Mapping[Wanted, Sequence[Report]],
    known: Mapping[str, Sequence[Line]],
) -> dict[Wanted, Stated | None]:
    """It stops at the first that is not found. A line is chosen once, for all of its years."""
    found, chosen = dict[Wanted, Stated | None](), dict[str, tuple[Cell, Nature, float]]()
    for one in sorted(wanted, key=lambda one: one.year or 0):  # Fewer tables have the earliest.
        found[one] = None
        if not wanted[one] or one.year is None:
            break
        before = chosen.get(one.words)
        if before is None or str(one.year) not in before[0].table.periods:
            lines = [*known[one.words], *([before[0].line] if before else [])]
            rank = partial(
                ranker.ranked, wanted[one][0], one.year, known=lines, least_likeness=ALIKE
            )
            if (line := await _line(model, one.words, rank, lines)) is None:
                break
            chosen[one.words] = line[0], await _nature(model, line[0]), line[1]
        cell, nature, sure = chosen[one.words]
        if (dated := await _in_its_column(model, one, cell)) is None:
            break
        found[one] = await stated(model, dated, nature, sure)
        if found[one] is None:
            break
    return found


async def _line(
    model: MeteredModel, asked: str, rank: Rank, known: Sequence[Line]
) -> tuple[Cell, float] | None:
    ranked = await rank([asked])
    for cell in ranked:
        if any(_is_the_same(cell.line, line) for line in known):
            return cell, UNASKED
    labels = [terms(label) for label in (asked, *(line.label for line in known))]
    for cell in _distinct(ranked):
        has_the_words = _head(cell) in labels or terms(cell.line.label) in labels
        if has_the_words and cell.weight >= A_MAIN / 2 and not _has_a_sibling(cell):
            return cell, UNASKED
    chances = dict[str, float]()
    found = await _affirmed(model, asked, ranked, chances)
    if found and found[1] >= BEYOND_DOUBT:
        return found
    again = await rank([await _other_name(model, asked)])
    untried = [cell for cell in again if chances.get(_as_shown(cell), 1) >= SURE]
    other = await _affirmed(model, asked, untried, chances)
    if found and other and _is_its_whole(asked, found[0], other[0]):
        return found
    return max(filter(None, (found, other)), key=lambda pair: pair[1], default=None)


async def _affirmed(
    model: MeteredModel, asked: str, ranked: Sequence[Cell], chances: dict[str, float]
) -> tuple[Cell, float] | None:
    """`chances` has those of the labels that it has been asked about."""
    best, sure = None, 0.0
    for cell in _distinct(ranked):
        if best and not _is_worth_asking(asked, cell, best, sure):
            continue
        if (label := _as_shown(cell)) not in chances:
            messages = prompts.render("line", asked=asked, label=label)
            chances[label] = await chance_of_yes(model, messages)
        needed = SURE if cell.weight >= A_MAIN / 2 else BEYOND_DOUBT
        if best and not _is_its_whole(asked, cell, best):
            needed = max(needed, min(sure, BEYOND_DOUBT))
        if chances[label] >= needed:
            best, sure = cell, chances[label]
    return (best, sure) if best else None


def _as_shown(cell: Cell) -> str:
    is_clear = len(words(cell.line.label)) > 1 and not _has_a_sibling(cell)
    label = cell.line.label if is_clear else _with_its_section(cell)
    return shorten(label.capitalize() if label.isupper() else label, LABEL_CHARS)


def _is_worth_asking(asked: str, cell: Cell, best: Cell, sure: float) -> bool:
    """Never about a part of the best so far; and if that is beyond doubt, only about its whole."""
    if sure >= BEYOND_DOUBT:
        return _size(cell) > A_PART * _size(best) or _is_its_whole(asked, cell, best)
    return A_PART * _size(cell) >= _size(best) and not _is_its_whole(asked, best, cell)


def _is_its_whole(asked: str, cell: Cell, other: Cell) -> bool:
    """As a main table's line is of a smaller one in a division's table, if their names differ only
    in words that were asked for and that the main table uses, unlike a division's name."""
    used = terms(" ".join(row.label for row in cell.table.rows))
    is_alike = _head(cell) ^ _head(other) <= terms(asked) & used
    return is_alike and other.weight < A_MAIN <= cell.weight and _size(cell) > _size(other)


def _size(cell: Cell) -> Decimal:
    return abs(cell.amount().value)


def _distinct(ranked: Sequence[Cell]) -> list[Cell]:
    """The likeliest few. Of the lines that tables have under one name, a main table's largest
    stands for all: the others are parts of it, or its change in the year."""
    alike = defaultdict[object, list[Cell]](list)
    for cell in [cell for cell in ranked if cell.figure][:LOOKED_AT]:
        alike[_with_its_section(cell) if _has_a_sibling(cell) else _head(cell)].append(cell)
    best = [
        max(some, key=lambda cell: (min(cell.weight, A_MAIN / 1.5), _size(cell)))
        for some in alike.values()
    ]
    return best[:ASKED_ABOUT]


def _has_a_sibling(cell: Cell) -> bool:
    """Whether its own table has another line of its name, and with another figure."""
    others = (replace(cell, row=row) for row in cell.table.rows)
    return any(
        _head(one) == _head(cell) and one.figure not in (None, cell.figure)
        for one in others
        if one.row.label and cell.row.label
    )


def _head(cell: Cell) -> frozenset[str]:
    """Its label, without what is added in brackets or after a comma."""
    return terms(re.sub(r"\(.*?\)|[,—].*", "", cell.line.label))


def _is_the_same(one: Line, other: Line) -> bool:
    return all(words(own) == words(getattr(other, name)) for name, own in one)


def _with_its_section(cell: Cell) -> str:
    return f"{cell.row.section} {cell.row.label}".strip()


async def _other_name(model: MeteredModel, asked: str) -> str:
    """It only helps to find lines, which are then held to the user's own words."""
    messages = prompts.render("line_name", asked=asked)
    return (await model.ask(messages, LineName, REPLY_TOKENS, grammar=ANY_WORDS)).value.answer


async def _in_its_column(model: MeteredModel, one: Wanted, cell: Cell) -> Cell | None:
    """A table may have a year's quarter beside its whole, or a column for each division."""
    table, year = cell.table, str(one.year)
    cells = (replace(cell, column=n) for n, period in enumerate(table.periods) if period == year)
    columns = [(table.columns[its.column], its) for its in cells if its.is_a_number]
    headings, wants_a_part = [heading for heading, _ in columns], names_part_of_a_year(one.words)
    offered = {
        heading: its
        for heading, its in columns
        if headings.count(heading) == 1 and (wants_a_part or not names_part_of_a_year(heading))
    }
    if len(offered) < 2 and not wants_a_part:
        return next(iter(offered.values()), None)
    messages = prompts.render("period", asked=one, columns=offered)
    said = await model.ask(messages, Period, REPLY_TOKENS, grammar=one_of(*offered, UNKNOWN))
    return offered.get(said.value.answer)


async def _nature(model: MeteredModel, cell: Cell) -> Nature:
    if cell.is_plain:
        return "total"
    messages = prompts.render("line_kind", label=shorten(_with_its_section(cell), 2 * LABEL_CHARS))
    grammar = one_of("result", "paid", "each", "count")
    kind = (await model.ask(messages, LineKind, 20, grammar=grammar)).value.answer
    return "total" if kind == "result" else kind
