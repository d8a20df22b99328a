"""Makes one text of the pages: without what recurs in their margins, and with no sentence cut."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from planlearn.formats.captions import SCALE
from planlearn.formats.pdf.letters import SOFT_HYPHEN
from planlearn.formats.pdf.outline import starts_a_section
from planlearn.formats.pdf.text_layer import Page
from planlearn.text.sentences import sentences
from planlearn.text.words import one_line

MARGIN_BLOCKS = 4
MARGIN_LINES = 3
FULL_LINE_CHARS = 45
MISSING_PAGES = 20
"""A bare number that is further than this past the file's last page is no page's."""

_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\s]*(?:(?P<word>page |seite |p\. )|[a-z]-)?\d{1,6}(?: ?(?:of|/|von) ?\d{1,6})?"
    r"[-–—\s]*"
)
_BEFORE_A_PAGE = re.compile(r"(?i)\b(?:page|seite|p\.)\s*$")
_CLOSED = re.compile(r"[.!?:;。！？؟][\"'”’)\]]*$")


class _Running(NamedTuple):
    """A header or a footer."""

    text: str
    says: Hashable
    """The same for those that differ only in the page's number."""
    is_page_number: bool = False


def flowed(pages: list[Page]) -> list[str]:
    """A sentence goes whole to the page that it starts on. A header, a footer or a watermark is
    kept where it first is."""
    texts = [page.text for page in pages]
    heads, feet = _peeled(texts, pages, top=True), _peeled(texts, pages, top=False)
    for index in range(len(texts) - 1, 0, -1):
        texts[index - 1], texts[index] = _carried(texts[index - 1], texts[index])
    said = set[Hashable]()

    def if_new(blocks: list[_Running]) -> Iterator[str]:
        for text, says, is_page_number in blocks:
            if says not in said and not is_page_number:
                said.add(says)
                yield text

    whole = []
    for head, text, foot, page in zip(heads, texts, feet, pages, strict=True):
        below = [*foot[::-1], *(_Running(aside, aside) for aside in page.asides)]
        whole.append("\n\n".join(filter(None, [*if_new(head), text, *if_new(below)])))
    return whole


def _peeled(texts: list[str], pages: list[Page], *, top: bool) -> list[list[_Running]]:
    """Takes from one end of each text the blocks that recur there, and gives them."""
    peeled: list[list[_Running]] = [[] for _ in texts]
    found_on: dict[Hashable, set[int]] = defaultdict(set)
    few = 2 if len(texts) < 5 else 3
    for _ in range(MARGIN_BLOCKS):
        edges = [
            _edge(text, page, len(pages), top) for text, page in zip(texts, pages, strict=True)
        ]
        keys = [_keys(block, index, len(pages)) for index, (block, _) in enumerate(edges)]
        for index, own in enumerate(keys):
            for key in own:
                found_on[key].add(index)
        for index, (block, rest) in enumerate(edges):
            least = max(few, len(texts) / 3)
            if is_number := _is_page_number(block, len(pages)):
                # A page that was printed from a browser has its number wherever its text ends.
                least = few if _is_outside(block, pages[index]) else 3
            if recurring := [key for key in keys[index] if len(found_on[key]) >= least]:
                says = recurring[0] if keys[index][recurring[0]] else block
                peeled[index].append(_Running(block, says, is_number))
                texts[index] = rest
    return peeled


def _edge(text: str, page: Page, pages: int, top: bool) -> tuple[str, str]:
    """The block at one end, if it could be a header or a footer, and the rest."""
    for gap in ("\n", "\n\n"):
        block, _, rest = text.partition(gap) if top else text.rpartition(gap)[::-1]
        is_labelled = not top and gap == "\n" and rest.endswith(":")
        if rest and _is_page_number(block, pages) and not is_labelled:
            return block, rest.strip("\n")
    is_small = block.count("\n") < MARGIN_LINES and block.count("\t") < 4
    is_body = SCALE.search(block) or starts_a_section(block) or _PAGE_NUMBER.fullmatch(block)
    if rest and _is_outside(block, page) and is_small and not is_body:
        return block, rest.strip("\n")
    return "", text


def _is_outside(block: str, page: Page) -> bool:
    words = block.split()
    return sum(word in page.in_margins for word in words) > 0.8 * len(words)


def _is_page_number(text: str, pages: int) -> bool:
    if not (found := _PAGE_NUMBER.fullmatch(text)):
        return False
    return bool(found["word"]) or max(map(int, re.findall(r"\d+", text))) <= pages + MISSING_PAGES


def _keys(block: str, index: int, pages: int) -> dict[Hashable, bool]:
    """It recurs if its words do, but for one number that counts on with the pages. With each key,
    whether that is the page's number: "Invoice 7" counts on too, and says something new on each."""
    is_bare = (found := _PAGE_NUMBER.fullmatch(block)) and not found["word"]
    keys: dict[Hashable, bool] = {one_line(block): False} if block and not is_bare else {}
    for number in re.finditer(r"(?<![\d.,])\d{1,6}(?!\d|[.,]\d)", block):
        before, after = block[: number.start()], block[number.end() :]
        line = before.rpartition("\n")[2] + number[0] + after.partition("\n")[0]
        is_alone = _is_page_number(line, pages) and not before.endswith(":\n")
        key = one_line(before), int(number[0]) - index, one_line(after)
        keys[key] = is_alone or bool(_BEFORE_A_PAGE.search(before))
    return keys


def _carried(text: str, following: str) -> tuple[str, str]:
    """Both, with the end of a sentence that runs over taken back to the first."""
    above, _, below = text.rpartition("\n\n")
    breaks_off = above[-1:].isalpha() and above.rpartition(" ")[2].islower()
    is_a_note = _CLOSED.search(below) or len(below) < FULL_LINE_CHARS
    if breaks_off and is_a_note and following[:1].islower():
        if _ends_in_a_full_line(above):  # Else it may be a heading, and nothing is sure.
            above, following = _carried(above, following)
        return f"{above}\n\n{below}", following
    spans = sentences(following)
    if not spans or not _runs_on(below, following[: spans[0].end]):
        return text, following
    start = re.sub(r"(?<=[^\W\d])-$", SOFT_HYPHEN, text)
    return f"{start}\n{following[: spans[0].end]}", following[spans[0].end :].lstrip()


def _runs_on(paragraph: str, sentence: str) -> bool:
    last, first = paragraph.rpartition("\n")[2], sentence.partition("\n")[0]
    if not last or "\t" in last + first or _CLOSED.search(last):
        return False
    is_prose = "\n" in paragraph and _ends_in_a_full_line(paragraph)
    ends_low = last.rstrip(",-").rpartition(" ")[2].islower()
    could_end_it = bool(_CLOSED.search(sentence)) and not starts_a_section(first)
    return first[:1].islower() or ((is_prose or ends_low) and could_end_it)


def _ends_in_a_full_line(text: str) -> bool:
    return len(text.rpartition("\n")[2]) > FULL_LINE_CHARS
