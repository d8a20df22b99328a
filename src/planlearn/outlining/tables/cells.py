"""Links stretches of a task to the cells that they name."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from planlearn.domain.table import SOURCE_FILE, Column
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.wording import OWN_WORDS, PAYING, Word, Wording
from planlearn.tables.spelling import key, singular
from planlearn.text.sentences import Span
from planlearn.text.words import LEGAL_FORMS, STOP_WORDS, stem, words

MAX_WORDS_AROUND = 6
"""One word of a longer cell than this is chance, and no name."""

_NO_NAMES = OWN_WORDS | LEGAL_FORMS | PAYING


class CellLink(NamedTuple):
    column: Column
    span: Span
    size: int
    is_whole: bool

    @property
    def is_sure(self) -> bool:
        return self.is_whole or self.size > 1


def cell_links(links: Links) -> list[CellLink]:
    """Each stretch that is a cell or a part of one, the likeliest first."""
    named = [mention.column for mention in links.mentions()]
    headed = {stem(word) for column in links.columns for word in words(column.heading)}
    found = [
        link
        for column in links.columns
        if column.type == "text"
        for cell in links.survey.cells.get(column.name, [])
        for link in _shared(links.wording, column, cell, headed)
    ]
    return sorted(
        found,
        key=lambda link: (
            link.column.name == SOURCE_FILE,
            -link.size,
            not link.is_whole,
            link.column not in named,
        ),
    )


def _shared(wording: Wording, column: Column, cell: str, headed: set[str]) -> Iterator[CellLink]:
    said, own = [singular(word.text) for word in wording.words], list(map(singular, words(cell)))
    for start, _, size in SequenceMatcher(None, said, own, autojunk=False).get_matching_blocks():
        run = wording.words[start : start + size]
        is_whole = bool(run) and key(_span(wording, run).of(wording.task)) == key(cell)
        while run and not is_whole and STOP_WORDS & {run[0].text, run[-1].text}:
            run = run[1:] if run[0].text in STOP_WORDS else run[:-1]
        is_a_name = any(w.text not in _NO_NAMES and stem(w.text) not in headed for w in run)
        is_a_phrase = is_whole and len(run) > 1 and any(w.text not in OWN_WORDS for w in run)
        is_a_status = is_whole and run[0].text in PAYING and not wording.says("total|much|we")
        is_slight = len(run) == 1 and (len(own) > MAX_WORDS_AROUND or len(run[0].text) < 3)
        if (is_a_name or is_a_phrase or is_a_status) and (is_whole or not is_slight):
            following = wording.words[wording.words.index(run[-1]) + 1 :][:1]
            name = run + [word for word in following if word.text in LEGAL_FORMS]
            yield CellLink(column, _span(wording, name), len(run), is_whole)


def _span(wording: Wording, run: list[Word]) -> Span:
    """With the bracket that it leaves open, or the marks of "C++"."""
    start, end = run[0].span.start, run[-1].span.end
    marks = re.match(r"\)?" if "(" in wording.task[start:end] else r"[+#]*", wording.task[end:])
    return Span(start, end + (marks.end() if marks else 0))
