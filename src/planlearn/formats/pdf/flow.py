"""Makes one text of the pages: without what recurs in their margins, and with no sentence cut."""

import re
from collections import defaultdict
from collections.abc import Hashable

from planlearn.formats.headers import SCALE
from planlearn.formats.pdf.letters import SOFT_HYPHEN
from planlearn.formats.pdf.outline import starts_a_section
from planlearn.formats.pdf.text_layer import Page
from planlearn.text.sentences import sentences
from planlearn.text.words import one_line

MARGIN_BLOCKS = 4
MARGIN_LINES = 3
FULL_LINE_CHARS = 45

_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\s]*(?:page |seite |p\. |[a-z]-)?\d+(?: ?(?:of|/|von) ?\d+)?[-–—\s]*"
)
_CLOSED = re.compile(r"[.!?:;。！？؟][\"'”’)\]]*$")


def flowed(pages: list[Page]) -> list[str]:
    """A sentence goes whole to the page that it starts on. A running header or footer is kept
    where it first is, or wherever a header says something new."""
    texts = [page.text for page in pages]
    heads, feet = _peeled(texts, top=True), _peeled(texts, top=False)
    for index in range(len(texts) - 1, 0, -1):
        texts[index - 1], texts[index] = _carried(texts[index - 1], texts[index])
    said = set[str]()

    def if_new(blocks: list[str], digits: str = r"\g<0>") -> list[str]:
        keys = {re.sub(r"\d+", digits, one_line(block)): block for block in blocks}
        new = [block for key, block in keys.items() if key not in said]
        said.update(keys)
        return [block for block in new if not _PAGE_NUMBER.fullmatch(block)]

    return [
        "\n\n".join(
            filter(None, [*if_new(head), text, *if_new(foot[::-1], ""), *if_new(page.asides)])
        )
        for head, text, foot, page in zip(heads, texts, feet, pages, strict=True)
    ]


def _peeled(texts: list[str], *, top: bool) -> list[list[str]]:
    """Takes from one end of each text the blocks that recur there, and gives them."""
    peeled: list[list[str]] = [[] for _ in texts]
    found_on: dict[Hashable, set[int]] = defaultdict(set)
    few = 2 if len(texts) < 5 else 3
    for _ in range(MARGIN_BLOCKS):
        edges = [_edge(text, top) for text in texts]
        keys = [_keys(block, index) for index, (block, _) in enumerate(edges)]
        for index, own in enumerate(keys):
            for key in own:
                found_on[key].add(index)
        for index, (block, rest) in enumerate(edges):
            least = few if _PAGE_NUMBER.fullmatch(block) else max(few, len(texts) / 3)
            if any(len(found_on[key]) >= least for key in keys[index]):
                peeled[index].append(block)
                texts[index] = rest
    return peeled


def _edge(text: str, top: bool) -> tuple[str, str]:
    """The block at one end, if it could be in a margin, and the rest."""
    for gap in ("\n", "\n\n"):
        block, _, rest = text.partition(gap) if top else text.rpartition(gap)[::-1]
        is_apart = gap == "\n\n" or _PAGE_NUMBER.fullmatch(block)
        is_small = block.count("\n") < MARGIN_LINES and block.count("\t") < 4
        if rest and is_apart and is_small and not (SCALE.search(block) or starts_a_section(block)):
            return block, rest.strip("\n")
    return "", text


def _keys(block: str, index: int) -> list[Hashable]:
    """It recurs if its words do, but for one number that counts on with the pages."""
    text = one_line(block)
    numbers = re.finditer(r"(?<![\d.,])\d{1,6}(?!\d|[.,]\d)", text)
    counting = [(text[: n.start()], int(n[0]) - index, text[n.end() :]) for n in numbers]
    return [text, *counting] if text else []


def _carried(text: str, following: str) -> tuple[str, str]:
    """Both, with the end of a sentence that runs over taken back to the first."""
    last, first = text.rpartition("\n")[2], following.partition("\n")[0]
    if not (last and first) or "\t" in last + first or _CLOSED.search(last):
        return text, following
    is_prose = len(last) > FULL_LINE_CHARS and "\n" in text.rpartition("\n\n")[2]
    ends_low = last.rstrip(",-").rpartition(" ")[2].islower()
    runs_on = first[0].islower() or ((is_prose or ends_low) and not starts_a_section(first))
    spans = sentences(following)
    if (
        not runs_on
        or not spans
        or not (first[0].islower() or _CLOSED.search(spans[0].of(following)))
    ):
        return text, following
    end = re.sub(r"(?<=[^\W\d])-$", SOFT_HYPHEN, text)
    return f"{end}\n{following[: spans[0].end]}", following[spans[0].end :].lstrip()
