"""What a task asks of a table: which rows, what to work out, and from which columns."""

import re
from dataclasses import dataclass

from planlearn.domain.table import SOURCE_FILE, Column
from planlearn.outlining.tables import quantities
from planlearn.outlining.tables.cells import cell_links
from planlearn.outlining.tables.filters import Filter, Filters
from planlearn.outlining.tables.intent import Intent
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.operation import Operation
from planlearn.outlining.tables.roles import Roles
from planlearn.outlining.tables.wording import IDLE, OWN_WORDS, PAYING
from planlearn.text.words import terms, words

_BEYOND = (
    r"same|than|between|not|\w+n['’]t|never|without|except|before|after|difference|consecutive\w*"
    r"|percent\w*|share|ratio|proportion|median|growth|change|increase|decrease|second|third|half"
    r"|(?:this|last|next|past) (?:week|month|quarter|year)|today|yesterday"
)
"""If one of these is left over, the query would answer another question than the one asked."""


@dataclass(frozen=True)
class Sketch:
    links: Links
    filters: list[Filter]
    operation: Operation
    unexplained: list[str]
    """The task's words that neither the table nor the query accounts for."""
    ignored: list[str]
    """Those of them that may have been meant as a condition."""
    is_lacking: bool
    names_its_answer: bool
    """The task asks for a column by its heading, as in "which team"."""
    mentioned: list[Column]

    @property
    def is_of_a_grid(self) -> bool:
        return self.links.relation.table.grid_id is not None


def sketch(links: Links) -> Sketch | None:
    """None when the task asks for nothing that a query of these kinds could give."""
    wording = links.wording
    top = wording.takes(r"(?:top|first) (\d+)")
    filters = _filters(links)
    roles = Roles(links, filters.found)
    _take_headings(links, roles)
    operation = Intent(links, filters.found, roles).read(top[1] if top else "")
    if operation is None:
        return None
    if not all(one.column for one in filters.found):
        operation.measures = operation.measures or roles.amounts()
        if not operation.measures:
            return None
    if operation.kind == "sum":
        wording.takes("how long")
    for mention in roles.mentions:
        wording.take(mention.span)
    if wording.says(_BEYOND):
        return None
    understood = OWN_WORDS | IDLE | (PAYING if operation.measures else frozenset())
    left = [w for w in wording.free if w.text not in understood and not links.is_captioned(w.text)]
    ignored = [word.span.of(wording.task) for word in left if word != roles.noun]
    unexplained = [word.text for word in left]
    is_named, mentioned = roles.head is not None, [one.column for one in roles.mentions]
    return Sketch(
        links,
        filters.found,
        operation,
        unexplained,
        ignored,
        filters.is_lacking,
        is_named,
        mentioned,
    )


def _take_headings(links: Links, roles: Roles) -> None:
    """The "last" of a column "Last paid" ranks nothing, and a "per day" in one groups nothing."""
    wording = links.wording
    for column in links.columns:
        heading = " ".join(words(column.heading))
        rate = re.fullmatch(r"(.+) (per [a-z]+)", heading)
        if rate and terms(rate[1]) <= terms(wording.task):
            wording.takes(rate[2])
        is_meant = column in roles.filtered or (roles.fixed and wording.says("^when"))
        if is_meant and (end := re.match(r"(first|last|latest) ([a-z]{1,4})", heading)):
            wording.takes(rf"{end[1]}(?= {end[2]})")


def _filters(links: Links) -> Filters:
    """The surest reading of each stretch of the task gets it: "Dock 9" is a name and no number."""
    filters, cells = Filters(links), cell_links(links)
    for link in cells:
        is_worded = re.search(r"[^\W\d]|^0", link.span.of(links.wording.task))
        is_a_name = is_worded and not quantities.is_a_bound(links.wording, link.span)
        if link.is_sure and is_a_name and link.column.name != SOURCE_FILE:
            filters.add_cell(link)
    quantities.add_periods(filters)
    quantities.add_figures(filters)
    for link in cells:
        filters.add_cell(link)
    if links.relation.table.grid_id:
        filters.add_yes_or_no()
    filters.add_strangers()
    filters.found.sort(key=lambda one: one.span)
    return filters
