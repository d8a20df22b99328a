"""What a task wants worked out from the rows that it picks."""

from dataclasses import dataclass

from planlearn.domain.table import Column
from planlearn.outlining.tables.filters import Filter
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.operation import Operation, pair_in
from planlearn.outlining.tables.rankings import ranking
from planlearn.outlining.tables.roles import Roles, is_an_amount
from planlearn.outlining.tables.wording import FIRST, HIGH, LAST, LOW, PAYING, ROWS

_COUNTING = r"how many|how often|(?:number|count) of|^count"
_AMOUNT = r"how much|total|sum|altogether|combined|amount of"
_DIFFERENCE = r"difference(?: (?:\w+ ){0,4}between)?|how (?:many|much) (?:\w+ )?(?:more|less|\w+er)"
_BESIDE = (
    r"(before|previous|above|prior|preceded?|ahead)|after|next|below|behind|follow(?:s|ed|ing)?"
)


@dataclass
class Intent:
    links: Links
    filters: list[Filter]
    roles: Roles

    def read(self, top: str) -> Operation | None:
        """`top` is the N of "top N", or empty."""
        operation = self._comparison()
        if operation is None and not self.links.wording.asks_yes_or_no:
            amounts = self.roles.amounts() if top else []
            operation = (
                self._beside()
                or self._total()
                or ranking(self.links, self.roles, amounts)
                or self._listing()
            )
        if operation:
            operation.rows = top
        return operation

    def _comparison(self) -> Operation | None:
        wording, pair = self.links.wording, pair_in(self.filters)
        if pair is None or pair.column is None:
            return None
        word = next(wording.among(HIGH | LOW), None)
        is_low, is_about_money = (
            bool(word and word.text in LOW),
            wording.says("|".join([*PAYING, "much"])),
        )
        is_measured = is_about_money or self.links.names_rows(pair.column)
        amounts = self.roles.amounts() if is_measured else self.roles.named_amount()
        if wording.takes(_DIFFERENCE):
            wording.takes("than")
            return Operation("difference", amounts)
        if not wording.says("or"):
            is_asked = word and wording.asks_yes_or_no and wording.takes("than")
            return Operation("exceeds", amounts, ascending=is_low) if is_asked else None
        if wording.says(r"how many|how much"):
            return None
        if word:
            return Operation("most", amounts or self.roles.ranked_by(0), [pair.column], is_low)
        end = wording.takes(f"({'|'.join(FIRST)}|before)|{'|'.join(LAST)}|after")
        return Operation("end" if end else "list", [], [pair.column], bool(end and end[1]))

    def _beside(self) -> Operation | None:
        """The row before or after one that is named."""
        wording = self.links.wording
        cue = wording.says(_BESIDE)
        anchor = self.filters[0] if len(self.filters) == 1 else None
        if not (cue and anchor and anchor.column and anchor.test == "=") or wording.says(_COUNTING):
            return None
        while wording.takes(_BESIDE):
            pass
        own = [anchor.column] if anchor.column.type == "text" else self.roles.subject()
        return Operation("beside", [], [self.roles.head] if self.roles.head else own, bool(cue[1]))

    def _total(self) -> Operation | None:
        wording, roles, head = self.links.wording, self.roles, self.roles.head
        is_ranked = any(wording.among(HIGH | LOW)) and not wording.says("how many")
        if is_ranked or wording.says("^who|^which"):
            return None
        by, period = self._grouping()
        is_plural = bool(roles.noun and roles.noun.text.endswith("s"))
        if wording.says("average|mean"):
            return (
                Operation("avg", roles.amounts(), by=by, period=period) if roles.amounts() else None
            )
        if wording.says(_COUNTING) or (is_plural and wording.says("amount of")):
            if head and is_an_amount(head) and head not in roles.filtered:
                return Operation("sum", [head], by=by, period=period)
            is_of_one_row = any(map(self.links.names_rows, roles.fixed))
            if is_of_one_row and not head and roles.amounts() and not any(wording.among(ROWS)):
                return Operation("sum", roles.amounts())
            is_kind = head in self.links.labels and head not in [*roles.filtered, by] and is_plural
            return Operation("count", [], [head] if head and is_kind else [], by=by, period=period)
        if roles.amounts() and (by or wording.says(_AMOUNT)):
            return Operation("sum", roles.amounts(), by=by, period=period)
        return None

    def _grouping(self) -> tuple[Column | None, str]:
        wording = self.links.wording
        dates = [column for column in self.links.columns if column.is_date]
        if dates and (period := wording.takes(r"(?:by|per|each|every) (month|year|day)|(month)ly")):
            return dates[0], period[1] or period[2]
        for column, span in self.roles.mentions:
            is_kind = column not in self.roles.fixed and not is_an_amount(column)
            if is_kind and wording.before(span, "by|per|each|every"):
                return column, ""
        return None, ""

    def _listing(self) -> Operation | None:
        wording, roles, labels = self.links.wording, self.roles, self.links.labels[:1]
        if not self.filters:
            return None
        if roles.head and roles.head not in roles.fixed:
            return Operation("list", [], [roles.head])
        named = [one.column for one in roles.mentions if one.column not in roles.filtered]
        wants_rows = wording.says(
            "who|whom|which|when|list|show|only|what(?! is| was|['’]s| are| were)"
        )
        if named and not (wants_rows and labels and labels[0] not in roles.filtered):
            return Operation("list", [], named[:1])
        # Of a row that is named, the task wants something that no column is called.
        is_unknown = labels and labels[0] in roles.filtered and not wording.says("^when")
        return (
            Operation("list", [], roles.subject()).if_shown()
            if wants_rows and not is_unknown
            else None
        )
