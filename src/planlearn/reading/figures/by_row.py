"""A small model chooses among the labels of a few lines, and never reads a number."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import get_args

from pydantic import BaseModel

from planlearn.domain.figure import Line, Stated, Wanted
from planlearn.models import prompts
from planlearn.models.grammar import ANY_WORDS, UNKNOWN, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.figures.cells import Cell, Nature
from planlearn.reading.figures.ranking import Ranker
from planlearn.reading.figures.reports import Report
from planlearn.text.typed import choice_in, items_in
from planlearn.text.words import shorten, terms, words

OFFERED, LOOKED_AT = 5, 12
LABEL_CHARS, PLACE_CHARS = 90, 45
SURE, WITHOUT_ODDS, AS_CONFIRMED = 0.6, 0.6, 0.95
REPLY_TOKENS = 80


Rank = Callable[[Sequence[str]], Awaitable[list[Cell]]]


class LineName(BaseModel):
    answer: str


class Chosen(BaseModel):
    answer: str


class LineKind(BaseModel):
    answer: Nature


async def read(
    model: MeteredModel,
    ranker: Ranker,
    wanted: Mapping[Wanted, Sequence[Report]],
    known: Mapping[str, Sequence[Line]],
) -> dict[Wanted, Stated]:
    """It stops at the first that is not found. A line is chosen once, for all of its years."""
    found, chosen = dict[Wanted, Stated](), dict[str, tuple[Cell, Nature, float]]()
    for one in sorted(wanted, key=lambda one: one.year or 0):  # Fewer tables have the earliest.
        if not wanted[one] or one.year is None:
            break
        before = chosen.get(one.words)
        if before is None or str(one.year) not in before[0].table.periods:
            lines = [*known[one.words], *([before[0].line] if before else [])]
            rank = partial(ranker.ranked, wanted[one][0], one.year, known=lines)
            if (line := await _line(model, one.words, rank, lines)) is None:
                break
            chosen[one.words] = line[0], await _nature(model, one.words, line[0]), line[1]
        cell, nature, sure = chosen[one.words]
        if (dated := await _in_its_column(model, one, cell)) is None:
            break
        found[one] = dated[0].stated(nature, min(sure, dated[1]))
    return found


async def _line(
    model: MeteredModel, asked: str, rank: Rank, known: Sequence[Line]
) -> tuple[Cell, float] | None:
    """No model is needed for a line that a person has confirmed, nor for one in the very words
    that were asked for, unless another table means something else by them."""
    ranked, labels = await rank([asked]), [asked, *(line.label for line in known)]
    for cell in ranked:
        if any(_is_the_same(cell.line, line) for line in known):
            return cell, AS_CONFIRMED
    if ranked and not any(terms(label) <= terms(ranked[0].line.label) for label in labels):
        ranked = await rank([asked, *await _usual_names(model, asked)])
    cells = _distinct(ranked)
    offered = {_name(cell, cells): cell for cell in reversed(cells)}
    for name, cell in offered.items():
        if cell is cells[0] and words(name) in map(words, labels):
            return cell, AS_CONFIRMED
    return await _choose(model, asked, dict(reversed(offered.items())))


def _distinct(ranked: Sequence[Cell]) -> list[Cell]:
    """An amount that several tables have is offered once, as the main one of them has it."""
    alike = defaultdict[Decimal, list[Cell]](list)
    for cell in ranked[:LOOKED_AT]:
        alike[cell.size].append(cell)
    return [max(some, key=_standing) for some in list(alike.values())[:OFFERED]]


def _standing(cell: Cell) -> tuple[bool, float]:
    return len(words(cell.line.label)) > 1, cell.weight


def _name(cell: Cell, offered: Sequence[Cell]) -> str:
    """With where it is, if another has much the same label: a balance, say, and its change."""
    own, label = terms(cell.line.label), shorten(cell.line.label, LABEL_CHARS)
    others = [
        (terms(one.line.label), one.table is cell.table) for one in offered if one is not cell
    ]
    if any(own == theirs and is_beside for theirs, is_beside in others):
        place = cell.row.section
    elif any(
        len(own ^ theirs) <= 1 and own & theirs and not is_beside for theirs, is_beside in others
    ):
        place = cell.report.place_of(cell.table)
    else:
        place = ""
    named = f"{label} ({shorten(place, PLACE_CHARS)})" if place else label
    return named.capitalize() if label.isupper() or place.isupper() else named  # Fewer tokens.


async def _usual_names(model: MeteredModel, asked: str) -> list[str]:
    """They only help to find lines, which are then held to the user's own words."""
    messages = prompts.render("line_name", asked=asked)
    said = await model.ask(messages, LineName, REPLY_TOKENS, grammar=ANY_WORDS)
    return items_in(said.value.answer)


def _is_the_same(one: Line, other: Line) -> bool:
    return (words(one.label), words(one.table)) == (words(other.label), words(other.table))


async def _in_its_column(model: MeteredModel, one: Wanted, cell: Cell) -> tuple[Cell, float] | None:
    """A table may have a year's quarter beside its whole, or a column for each division."""
    table = cell.table
    columns = (
        replace(cell, column=n) for n, year in enumerate(table.periods) if year == str(one.year)
    )
    offered = {table.columns[its.column]: its for its in columns if its.is_a_number}
    if len(offered) == 1:
        return offered.popitem()[1], 1.0
    return await _choose(model, str(one), offered)


async def _choose(
    model: MeteredModel, asked: str, offered: Mapping[str, Cell]
) -> tuple[Cell, float] | None:
    if not offered:
        return None
    messages, grammar = (
        prompts.render("line", asked=asked, lines=offered),
        one_of(*offered, UNKNOWN),
    )
    said = await model.ask(messages, Chosen, REPLY_TOKENS, with_odds=True, grammar=grammar)
    name = choice_in(said.value.answer, list(offered)) or said.value.answer
    sure = 1 - said.odds.get(UNKNOWN, 0.0) if said.odds else WITHOUT_ODDS
    return (offered[name], sure) if name in offered and sure >= SURE else None


async def _nature(model: MeteredModel, asked: str, cell: Cell) -> Nature:
    if cell.is_plain:
        return "total"
    label = shorten(f"{cell.row.section} {cell.row.label}", 2 * LABEL_CHARS)
    messages = prompts.render("line_kind", asked=asked, label=label)
    grammar = one_of(*get_args(Nature))
    return (await model.ask(messages, LineKind, 20, grammar=grammar)).value.answer
