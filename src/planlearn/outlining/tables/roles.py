"""Which columns could play each part in a query, the likeliest first."""

import re

from planlearn.domain.table import Column
from planlearn.outlining.tables.filters import Filter
from planlearn.outlining.tables.links import Links, has_figures
from planlearn.outlining.tables.wording import OWN_WORDS, PAYING, ROWS, Word
from planlearn.text.units import currency_in

_ASKING = r"how many|how much|(?:number|amount|names?) of|which|what|list|show|name"
_MONEY = re.compile(r"amount|total|cost|price|value|paid|spend|revenue|sales|fee")
_PLACING = re.compile(r"(?:rank|pos|position|place|placing)(?:_|$)")
_NAMING = re.compile(r"^(?:no|number|id|year|season|round)(?!_of)(?:_|$)|_(?:no|id|number|code)$")


class Roles:
    def __init__(self, links: Links, filters: list[Filter]) -> None:
        self._links, self._wording = links, links.wording
        self.mentions = links.mentions()
        self.filtered = [one.column for one in filters]
        self.fixed = [one.column for one in filters if one.test == "=" and len(one.values) == 1]
        """Those in which every chosen row has the same value."""
        phrase = self._asked_for()
        self.noun = next(iter(phrase), None)
        is_cut_short = len(phrase) > 1 and phrase[1].text.endswith("ed")
        spans = [word.span for word in phrase[: 1 if is_cut_short else 3]]
        self.head = next((one.column for one in self.mentions if one.span in spans), None)
        """The column that is asked for by name, as in "which supplier" or "how many units"."""

    def _asked_for(self) -> list[Word]:
        asking = self._wording.says(_ASKING)
        if asking is None or self._wording.says("^who|^when|^where"):
            return []
        phrase: list[Word] = []
        for word in (word for word in self._wording.free if word.span.start > asking.end()):
            is_named = any(mention.span == word.span for mention in self.mentions)
            if is_named or word.text not in OWN_WORDS - ROWS:
                phrase.append(word)
            elif phrase or word.text in ("has", "had", "have", "did", "does", "do"):
                break
        return phrase

    def ranked_by(self, after: int) -> list[Column]:
        """The column of figures that the task names, best just after the word that ranks."""
        ordered = sorted(self.mentions, key=lambda mention: mention.span.start < after)
        named = [one.column for one in ordered if one.column.is_number or has_figures(one.column)]
        return [column for column in named if column not in self.fixed][:1]

    def named_amount(self) -> list[Column]:
        named = [one.column for one in self.mentions if is_an_amount(one.column)]
        return sorted(
            (column for column in named if column not in self.fixed),
            key=lambda column: (column != self.head, column in self.filtered),
        )[:1]

    def amounts(self) -> list[Column]:
        """What can be added up: the column that is named, or else all that could be meant."""
        free = [c for c in self._links.columns if is_an_amount(c) and c not in self.fixed]
        money = list(filter(is_money, free))
        spending = "|".join([*PAYING, r"how much|cheap\w+|expensive|money|payments?"])
        is_about_money = self._wording.says(spending) or currency_in(self._wording.task)
        others = [
            column for column in free if column not in money and not (money and is_about_money)
        ]
        return self.named_amount() or money + others

    def subject(self, *but: Column) -> list[Column]:
        """What "which" or "who" asks for."""
        barred = [*but, *self.fixed]
        if self.head and self.head not in barred:
            return [self.head]
        dates = [c for c in self._links.columns if c.is_date or c.name in ("year", "season")]
        if dates and self._wording.says("^when|(?:what|which) (?:year|date|day)"):
            return [column for column in dates if column not in barred]
        labels = [column for column in self._links.labels if column not in barred]
        return [one.column for one in self.mentions if one.column in labels][:1] or labels


def is_an_amount(column: Column) -> bool:
    return column.is_number and not is_a_placing(column) and not _NAMING.search(column.name)


def is_a_placing(column: Column) -> bool:
    return bool(_PLACING.match(column.name))


def is_money(column: Column) -> bool:
    return bool(_MONEY.search(column.name) or column.unit_column or currency_in(column.unit))
