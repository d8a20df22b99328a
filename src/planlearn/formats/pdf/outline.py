"""A PDF's clauses and headings, found by their numbers and by the size of their type."""

import bisect
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from planlearn.domain.source import Part
from planlearn.text.sentences import Span
from planlearn.text.words import one_line, shorten

MAX_TITLE_CHARS = 100
FRONT_CHARS = 200
"""A heading with no number that comes this early is the whole document's."""
LARGE = 1.15
"""Times the size of the body's type."""

_ANNEX = "exhibit|schedule|annex|appendix|attachment|anlage|anhang|annexe|anexo"
_NUMBERED = re.compile(
    rf"""(?:(?P<clause>(?i:§|section|clause|article|artikel|art\.))[ ]?
          |(?P<word>(?i:{_ANNEX}|item|note|part|chapter))[ ])?
    (?P<number>\d{{1,3}}(?:\.\d{{1,3}})*(?(word)[A-Z]?)|[IVX]{{1,6}}\b|(?(word)"?[A-Z](?:-\d+)?\b"?|(?!)))
    (?P<dot>\.)?(?:[ \t]*[-–—:][ \t]|[ \t]+|$|(?=[A-Z][a-z]))(?P<rest>.*)""",
    re.VERBOSE,
)
_LISTED = re.compile(r"\t.*\t|(?:\t|\.\.+ ?)\d+$")
"""A line of a table, or of the contents."""
_ENDED = re.compile(r"^$|[.:;][\"”’)]?$|; (?:and|or)$")
_ROMAN = {"I": 1, "V": 5, "X": 10}


class _Heading(NamedTuple):
    start: int
    end: int
    number: tuple[int, ...]
    """Empty for one that is not a clause's."""
    label: str
    title: str
    is_sure: bool
    """It need not count on from another."""

    @property
    def name(self) -> str:
        return f"{self.label} {self.title}".strip()


def starts_a_section(block: str) -> bool:
    found = _NUMBERED.match(block.partition("\n")[0])
    return bool(
        found
        and (found["clause"] or found["word"] or "." in found[0][:6])
        and _opens(found["rest"])
    )


def parts_of(text: str, pages: Sequence[Span], sizes: Mapping[str, float]) -> list[Part]:
    """Cut at each page and each heading. `sizes` are those of the lines' type."""
    headings = _in_sequence(list(_candidates(text, sizes)))
    starts = [page.start for page in pages]
    # A heading with nothing below it is the start of the next one's part.
    leads = {a.start: b for a, b in pairwise(headings) if not text[a.end : b.start].strip(" .:\n")}
    at = {heading.start: heading for heading in headings}
    cuts = sorted({*starts, *(at.keys() - {heading.start for heading in leads.values()})})
    followed = {a.start for a, b in pairwise(headings) if _follows(a.number, b.number)}
    parts, trail, ahead = [], list[_Heading](), headings[::-1]
    for start, stop in pairwise([*cuts, len(text)]):
        page = bisect.bisect_right(starts, start)
        while ahead and ahead[-1].start < stop:
            heading = ahead.pop()
            trail = [*(above for above in trail if _holds(above, heading)), heading]
        # Nothing says where the last of a run of clauses ends, so it lasts only to the next page.
        is_open = trail and trail[-1].start not in followed
        if is_open and bisect.bisect_right(starts, trail[-1].start) < page - 1:
            trail = list(filter(_is_named, trail))
        titled = next((one.title for one in trail[::-1] if one.title), "")
        place = f"{trail[-1].label} {shorten(titled, 60)}".strip() if trail else ""
        if trail and trail[-1].number and _is_named(trail[0]):
            place = f"{trail[0].label}, {place}"
        path = " > ".join(one.name.removeprefix("§ ") for one in trail[-2:])
        span = Span(start, max(start, min(stop, pages[page - 1].end)))
        parts.append(Part(span, path, f"{place}, page {page}".removeprefix(", ")))
    return parts


def _is_named(heading: _Heading) -> bool:
    """As "Exhibit B" and "Item 7" are."""
    return bool(heading.label) and not heading.number


def _holds(above: _Heading, heading: _Heading) -> bool:
    if above.number:
        return above.number == heading.number[: len(above.number)] != heading.number
    return _is_named(above) and not _is_named(heading)


def _candidates(text: str, sizes: Mapping[str, float]) -> Iterator[_Heading]:
    by_length = sorted(size for line, size in sizes.items() for _ in range(len(line) // 10 + 1))
    large = LARGE * by_length[len(by_length) // 2] if by_length else 0
    is_fresh, before, front = True, "", FRONT_CHARS
    for line in re.finditer(r"(?m)^.*$", text):
        below = text[line.end() + 1 : line.end() + 200]
        heading = _numbered(line, below, is_fresh)
        is_large = not before and sizes.get(line[0], 0) > large and line[0][0].isalpha()
        if not heading and is_large and _title(line[0], below) == line[0]:
            heading = _Heading(*line.span(), (), "", line[0], is_sure=True)
        if heading and (heading.number or line.start() > front):
            front = 0
            yield heading
        before = line[0]
        is_fresh = bool(heading or _ENDED.search(before)) or (is_fresh and _is_title_case(before))


def _numbered(line: re.Match[str], below: str, is_fresh: bool) -> _Heading | None:
    """Unless the line `is_fresh`, it may be the end of a sentence that refers to a clause."""
    found = _NUMBERED.match(line[0])
    if not found or line[0][0].islower() or _LISTED.search(line[0]):
        return None
    rest, written, is_worded = found["rest"], found["number"], found["clause"] or found["word"]
    end, title = line.start() + found.start("rest"), _title(rest, below) * _opens(rest)
    if not rest:
        own, _, further = below.lstrip("\n").partition("\n")
        title = "" if _NUMBERED.match(own) or not _is_title_case(own) else _title(own, further)
        end = line.end() + 1 + below.find(own)
    end, title = end + len(title), one_line(title)
    if found["word"]:
        heading = _Heading(line.start(), end, (), f"{found['word'].title()} {written}", title, True)
        return heading if is_fresh and (not rest or one_line(rest).rstrip(".") == title) else None
    is_roman, is_dotted = not written[0].isdigit(), "." in written
    is_marked = is_worded or is_dotted or found["dot"]
    is_likely = (_opens(rest) and (is_fresh or title)) or (is_dotted and rest and not is_worded)
    if not is_likely or not (is_marked or (rest and not is_roman)):
        return None
    number = (_from_roman(written),) if is_roman else tuple(map(int, written.split(".")))
    is_sure = bool(is_fresh and title and (is_worded or is_dotted))
    return _Heading(line.start(), end, number, f"§ {written}", title, is_sure)


def _opens(rest: str) -> bool:
    return (
        not rest
        or rest[0].isupper()
        or rest[0] in "\"“'‘["
        or (rest[0].isalpha() and not rest[0].islower())
    )


def _title(rest: str, below: str) -> str:
    """What a clause starts with, if that is a name and no sentence."""
    if defined := re.match(r"[\"“]([^\"”]{1,60})[\"”]", rest):
        return defined[1]
    title, *stop = re.split(r"[.:](?:\s|$)", rest, maxsplit=1)
    shouts_on = len(title) > 60 and below[:20].isupper()
    stands_alone = not (stop or below[:1].islower() or shouts_on)
    is_short = len(title.split()) <= (6 if stands_alone else 3) and title[-1:].isalnum()
    is_a_name = (stop or stands_alone) and (_is_title_case(title) or is_short)
    return title if is_a_name and len(title) <= MAX_TITLE_CHARS else ""


def _is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word[0].isalpha()]
    small = [word for word in words if word[0].islower()]
    fits = len(text) <= MAX_TITLE_CHARS and len(small) <= len(words) / 2
    return bool(words) and fits and all(len(word) <= 5 for word in small) and words[-1] not in small


def _from_roman(written: str) -> int:
    values = [_ROMAN[letter] for letter in written]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def _follows(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """As 2.4, 2.3.1, 3 and 3.1 follow 2.3."""
    nexts = [(*one[:depth], one[depth] + 1) for depth in range(len(one))] + [(*one, 1)] * bool(one)
    return any(other[: len(n)] == n and set(other[len(n) :]) <= {0, 1} for n in nexts)


def _in_sequence(candidates: list[_Heading]) -> list[_Heading]:
    """A number is a clause's if it counts on from the last clause, or the next counts on from it.
    A list inside a clause counts too, but from 1, and with no titles."""
    headings: list[_Heading] = []
    last = passed = tuple[int, ...]()
    for index, one in enumerate(candidates):
        is_led_on = any(
            _follows(one.number, later.number) for later in candidates[index + 1 : index + 9]
        )
        is_listed = not one.title and len(one.number) == 1 and _follows(passed, one.number)
        is_new = one.number > last or (one.number[-1:] == (1,) != one.number and one.number != last)
        is_alone = one.title.isupper() and one.number < (20,)
        may_start = (len(one.number) > 1 or one.title) and is_new
        if (
            one.is_sure
            or (_follows(last, one.number) and not is_listed)
            or (may_start and (is_led_on or is_alone))
        ):
            headings.append(one)
            passed = ()
            last = one.number or last * (not _is_named(one))
        else:
            passed = one.number
    return headings
