"""Joins the words that line ends broke, and keeps a hyphen that belongs to its word."""

import re
from collections.abc import Callable
from functools import cache

from planlearn.formats.pdf.letters import SOFT_HYPHEN

COMMON = 100_000
"""A short word must be counted this often in the dictionary, which also has "ing" and "er"."""

_BROKEN_WORD = re.compile(rf"(?<!\w)(\w*){SOFT_HYPHEN}[\n ]?(\w*)")
_BROKEN_WIDE = re.compile("(?<=[\u3001\u3041-\u9fff\uff0c])\n(?=[\u3041-\u9fff][^\t\n]*$)", re.M)


def unbroken(pages: list[str]) -> list[str]:
    """By how the document spells the word elsewhere, and else by an English dictionary."""
    whole = " ".join(pages).lower()
    breaks = [pair for pair in _BROKEN_WORD.findall(whole) if "".join(pair).isalpha()]
    elsewhere = (
        {*re.findall(r"\w+", whole), *re.findall(r"\b(?=(\w+-\w+))", whole)} if breaks else set()
    )
    # Where no word is broken at random, "re-sign" is not "resign".
    hyphenates = not all(_are_words(*pair) for pair in breaks)

    def join(found: re.Match[str]) -> str:
        start, end = found[1].lower(), found[2].lower()
        if not (start[-1:].isalpha() and found[2][:1].islower()) or f"{start}-{end}" in elsewhere:
            return f"{found[1]}-{found[2]}"
        is_one = start + end in elsewhere or (hyphenates and _count()(start + end))
        return found[1] + "-" * (not is_one and _are_words(start, end)) + found[2]

    return [_BROKEN_WIDE.sub("", _BROKEN_WORD.sub(join, page)) for page in pages]


def _are_words(start: str, end: str) -> bool:
    return _count()(start) > 0 and _count()(end) > (0 if len(end) > 3 else COMMON)


@cache
def _count() -> Callable[[str], int]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.__getitem__
