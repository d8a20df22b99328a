"""Pins the names in a small model's outline to the task's own words."""

import re
from difflib import SequenceMatcher

from planlearn.outlining.english import is_english
from planlearn.text.sentences import Span
from planlearn.text.words import STOP_WORDS, fold

MIN_LIKENESS = 0.75

_PERIOD = re.compile(r"(?:^| (?:in|for|during) )(?:19|20)\d\d$")
_WORD = re.compile(r"[^\s,?!;\"“”]+")
_CAPITALISED = r"(?!(?:I|A)\b)[^\W\d_a-z][\w'’.&-]*"
_CONTINUES = re.compile(rf"(?:,? (?:{_CAPITALISED}|\d\w*(?= {_CAPITALISED}))|:? \([^()]*\))+")
_PRECEDES = re.compile(rf"(?<= )(?:{_CAPITALISED} )+$")


def pinned(names: list[str], task: str) -> list[str]:
    """Each name as the task spells it, in the task's order. Pieces of one name are joined."""
    names = [_PERIOD.sub("", name) for name in names]
    found = sorted(span for name in names if (span := _find(name, task)))
    proper = [span for span in found if not span.of(task).islower()]
    if not proper and is_english(task):
        proper = [Span(*name.span()) for name in re.finditer(rf"(?<=[a-z] ){_CAPITALISED}", task)][
            :1
        ]
    listed = len(proper) > 2 and bool(re.search(r", (?:and|or) ", task))
    spans: list[Span] = []
    for span in proper or found:
        span = _whole(span, task, across_commas=not listed) if proper and is_english(task) else span
        if spans and span.start <= spans[-1].end:
            span = Span(spans[-1].start, max(span.end, spans.pop().end))
        spans.append(span)
    return [re.sub(r" ?['’]s$|(?<=\w\w\w)\.$", "", span.of(task)) for span in spans]


def _find(name: str, task: str) -> Span | None:
    """The run of the task's words that is most like `name`: a small model miscopies."""
    name = name.strip()
    if not name or name.lower() in STOP_WORDS:
        return None
    for flags in (re.NOFLAG, re.IGNORECASE):
        if exact := re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", task, flags):
            return Span(*exact.span())
    words = list(_WORD.finditer(task))
    size = len(name.split())
    runs = [
        Span(first.start(), last.end())
        for index, first in enumerate(words)
        for last in words[index + max(size - 2, 0) : index + size + 1]
    ]
    scored = [(SequenceMatcher(None, fold(name), fold(run.of(task))).ratio(), run) for run in runs]
    likeness, best = max(scored, default=(0.0, None))
    return best if likeness >= MIN_LIKENESS else None


def _whole(span: Span, task: str, *, across_commas: bool) -> Span:
    """Take in the capitalised words and the bracket that belong to the name."""
    before = _PRECEDES.search(task, 0, span.start)
    after = _CONTINUES.match(task, span.end)
    tail = after[0] if after else ""
    if not across_commas:
        tail = tail.partition(",")[0]
    return Span(before.start() if before else span.start, span.end + len(tail))
