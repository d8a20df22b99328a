"""The conditions that a task puts on a table's rows, and those that name a cell."""

import re
from dataclasses import dataclass, field

from planlearn.domain.table import SOURCE_FILE, Column
from planlearn.library.names import names_in
from planlearn.outlining.tables.cells import CellLink
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.wording import PAYING, PERIOD
from planlearn.text.sentences import Span
from planlearn.text.values import find_dates, find_years
from planlearn.text.words import terms

_PARTY = re.compile(r"supplier|vendor|payee|merchant|customer|client|company|name")
_DENIED = re.compile(
    r"(?:n['’]t|\b(?:not|besides|except|other than|excluding|outside|without))(?=(?: \w+){0,4}\W*$)"
)


@dataclass
class Filter:
    column: Column | None
    """None for a figure that is held against whatever is measured."""
    test: str
    """An SQL comparison, or "in", "not in" or "not since" for a period."""
    values: list[str]
    span: Span


@dataclass
class Filters:
    links: Links
    found: list[Filter] = field(default_factory=list)
    is_lacking: bool = False
    """The task has a name or a period that the table does not."""

    def add(self, column: Column | None, test: str, span: Span) -> None:
        self.links.wording.take(span)
        value = span.of(self.links.wording.task)
        for other in self.found:
            if (other.column, other.test) == (column, test) and test in ("=", "<>", "in", "not in"):
                other.values.insert(len(other.values) * (span > other.span), value)
                return
        self.found.append(Filter(column, test, [value], span))

    def add_cell(self, link: CellLink) -> None:
        wording = self.links.wording
        if not wording.is_free(link.span) or not self._is_telling(link):
            return
        denied = self.takes_denial(link.span)
        span = link.span if link.is_whole else self._whole_name(link.span)
        self.add(link.column, "<>" if denied else "=", span)

    def add_yes_or_no(self) -> None:
        """To name such a column is to ask for the rows that have a yes in it, or that lack one."""
        for column, span in self.links.mentions():
            if column.type == "boolean":
                test = "IS NOT TRUE" if self.takes_denial(span) else "IS TRUE"
                self.links.wording.take(span)
                if all(other.column != column for other in self.found):
                    self.found.append(Filter(column, test, [], span))

    def takes_denial(self, span: Span) -> bool:
        """Whether a word such as "except" comes shortly before."""
        wording = self.links.wording
        if denied := _DENIED.search(wording.rest[: span.start]):
            wording.take(Span(*denied.span()))
        return bool(denied)

    def add_strangers(self) -> None:
        """A name or a period that is in no cell still filters, so that the step fails and says so.
        To leave it out would give everybody's total as theirs."""
        links, wording = self.links, self.links.wording
        payee = wording.says(
            rf"(?:{'|'.join(PAYING)})(?: to| from| on)? (?!in |the |by )(\w[\w ]*)"
        )
        names = names_in(wording.task) + ([payee[1]] if payee and not self.found else [])
        periods = [found[0] for found in PERIOD.finditer(wording.rest)]
        periods += sorted(find_years(wording.rest)) * bool(find_years(links.caption))
        by_file = next(column for column in links.columns if column.name == SOURCE_FILE)
        parties = [column for column in links.labels if _PARTY.search(column.name)]
        for name in periods + names:
            if (start := wording.rest.find(name.lower())) >= 0 and not links.is_known(name):
                column = by_file if name in periods else next(iter(parties + links.labels), by_file)
                self.add(column, "=", Span(start, start + len(name)))
                self.is_lacking = True

    def _is_telling(self, link: CellLink) -> bool:
        """Of a file's name, only what tells it from others. A period does, even for a lone file,
        since next month's will join it."""
        text = link.span.of(self.links.wording.task)
        if link.column.name != SOURCE_FILE or find_dates(text) or PERIOD.search(f"in {text}"):
            return True
        return not all(terms(text) <= terms(part.label) for part in self.links.relation.parts)

    def _whole_name(self, span: Span) -> Span:
        """The task's Acme Holdings is not the Acme Freight that the table has."""
        wording = self.links.wording
        for name in names_in(wording.task):
            whole = Span(start := wording.task.find(name), start + len(name))
            is_more = not self.links.is_known(name.replace(span.of(wording.task), ""))
            if whole.start <= span.start < span.end <= whole.end and is_more:
                return whole if wording.is_free(whole) else span
        return span
