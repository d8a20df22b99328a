"""What the lines above a table say of it: its title, and the note that gives its scale."""

import re

from planlearn.text.sentences import sentences
from planlearn.text.words import one_line, shorten

TITLE_LINES = 5
TITLE_CHARS, LEAD_IN_CHARS = 100, 400

SCALE = re.compile(
    r"\b(?:thousands|millions|billions|lakhs|crores?|[MT]EUR|Mio|Mrd|Tsd|Millionen|Tausend|milliers"
    r"|millones|miles de|(?:amounts|figures|values) in)\b|(?:[$€£¥]|\b(?:in|EUR|USD|GBP|CHF) )"
    r" ?(?:['’]?000s?|[mk]|bn|[mb]illion|thousand)\b"
    r"|[单單単]位|단위|بال(?:آلاف|ملايين)|بآلاف|بملايين",
    re.IGNORECASE,
)
_NO_TITLE = re.compile(r"^[#=\[(•*-].*[^)\]*]$|[。|\t]|^[^\d:]+: |\b[a-z]+\.$|(?: \S+){4}\.$")
"""Markup, a row, a field or the end of a sentence."""


def captions(above: str) -> list[str]:
    """The sentence that leads into it, the short lines that stand over it, and its note."""
    lines = [line.strip() for line in above.splitlines() if any(map(str.isalpha, line))]
    found: list[str] = []
    for line in reversed(lines[-TITLE_LINES:]):
        if lead_in := _lead_in(above, line):
            return _with_note([lead_in, *found], lines)
        if len(line) >= TITLE_CHARS or _NO_TITLE.search(line):
            break
        if found and found[0][0].islower() and not SCALE.search(found[0]):
            break  # It was the end of a paragraph.
        found.insert(0, line)
    return _with_note(found, lines)


def _lead_in(above: str, line: str) -> str:
    if not line.endswith(":"):
        return ""
    before = above[: above.rindex(line) + len(line)]
    return shorten(sentences(before)[-1].of(before), LEAD_IN_CHARS)


def _with_note(found: list[str], lines: list[str]) -> list[str]:
    """Prose may speak of millions too, so a note that is further off is short or in brackets."""
    if any(map(SCALE.search, found)):
        return found
    nearby = [
        one_line(part)
        for line in lines[-TITLE_LINES - 1 :]
        for part in ([line] if len(line) < TITLE_CHARS else re.findall(r"\([^()]*\)", line))
        if SCALE.search(part) and len(re.findall(r"[|\t]", part)) < 2
    ]
    return [*found, *(note.replace("|", "") for note in nearby[-1:])]
