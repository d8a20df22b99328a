"""Tasks that ask for the most, the least, the first or the last."""

import re

from planlearn.domain.table import Column
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.operation import Kind, Operation
from planlearn.outlining.tables.roles import Roles, is_a_placing, is_an_amount, is_money
from planlearn.outlining.tables.wording import FIRST, HIGH, LAST, LOW

_COUNTED = r"(?:number|amount) of \w+s|(?:most|least|fewest|more) (?:\w+s|common|often|frequent\w*)"


def ranking(links: Links, roles: Roles, amounts: list[Column]) -> Operation | None:
    """`amounts` are given for a task that asks for the top few."""
    wording = links.wording
    word, end = (next(wording.among(cues), None) for cues in (HIGH | LOW, FIRST | LAST))
    if amounts and not word:
        return Operation("most", amounts, roles.subject(*amounts)).if_shown()
    named = roles.ranked_by(word.span.start) if word else []
    if not word or wording.says(r"most recent\w*") or (word.text in ("top", "best") and not named):
        is_first = end is None or end.text in FIRST
        return Operation("end", [], roles.subject(), is_first).if_shown() if end or word else None
    is_low = word.text in LOW
    if named and is_a_placing(named[0]) and re.match("best|top|high|worst|low", word.text):
        is_low = not is_low
    adds_up = re.match("most|more|least|less|few", word.text) or wording.says("total")
    is_the_figure = roles.noun and roles.noun.span.start > word.span.start and wording.says("^what")
    if named and is_the_figure and roles.head == named[0] and named[0].is_number:
        return Operation("extreme", named, ascending=is_low)
    counts = wording.says(_COUNTED) or (adds_up and not any(map(is_money, roles.amounts())))
    repeating = [column for column in roles.subject() if not links.names_rows(column)]
    if counts and repeating and not named:
        return Operation("most", [], repeating, is_low)
    measures = named or roles.amounts()
    if not measures:
        return None
    if is_the_figure and roles.head not in links.labels and is_money(measures[0]):
        return Operation("extreme", measures, ascending=is_low)
    kind: Kind = "most" if adds_up and is_an_amount(measures[0]) else "top"
    return Operation(kind, measures, roles.subject(*measures), is_low).if_shown()
