"""Words, their stems, and how much of one text is in another."""

import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import zip_longest
from typing import TypeVar

import snowballstemmer

from planlearn.text.scripts import spaced

T = TypeVar("T")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


STOP_WORDS = word_set(
    """a about all also am an and any are as at be been being both but by can could did do does each
    for from had has have he her here him his how i if in into is it its me my of on one or our s
    she should so some than that the their them then there these they this those to us
    was we were what
    when where which who whom whose why will with would you your"""
)
_SPELLED_OUT = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co"}
LEGAL_FORMS = word_set(
    "ltd inc corp co llc llp lp plc pty pte gmbh ag sa sarl srl bv nv oy aps"
).union(_SPELLED_OUT)
_WORD = re.compile(r"[^\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_TOKEN = re.compile(r"[A-Za-z]{1,4}|\n|\S")


def fold(text: str) -> str:
    """Lower case without accents, so that spellings of one word compare equal."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _NOT_ASCII.sub(
        lambda found: "" if unicodedata.combining(found[0]) else found[0], letters
    )


def words(text: str) -> list[str]:
    return _WORD.findall(fold(spaced(text)))


def without_legal_form(name: str) -> tuple[list[str], frozenset[str]]:
    """The words of a name, and the legal forms at its end: "Acme Limited" is acme, and ltd."""
    found, forms = words(re.sub(r"(?<=\b[^\W\d])\.(?=[^\W\d]\b)", "", name)), set()
    while len(found) > 1 and found[-1] in LEGAL_FORMS:
        forms.add(_SPELLED_OUT.get(form := found.pop(), form))
    return found, frozenset(forms)


def key_words(text: str) -> list[str]:
    """The distinct words to search for: without stop words, unless there are no others.

    Accents stay on, since the keyword index has its own rules for them.
    """
    found = dict.fromkeys(
        re.findall(r"[^\s!-/:-@\[-`{-~’‘“”«»–—…、。「」『』《》・،؛؟।။។]+", spaced(text).lower())
    )
    return [word for word in found if word not in STOP_WORDS] or list(found)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer holds state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def coverage(wanted: Set[str], present: Set[str]) -> float:
    """The share of `wanted` terms that are present, counting "supplier" as near "supply"."""
    if not wanted:
        return 0.0
    roots = {term[:5] for term in present if term.isalpha()}
    return sum(term in present or term[:5] in roots for term in wanted) / len(wanted)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_turns(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, so that a cut costs all of them alike."""
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]


def estimate_tokens(text: str) -> int:
    """Errs high, because budgets and context windows rest on it.

    Small tokenizers spend a token on each digit and mark, and on each byte of a rare letter.
    """
    return len(_TOKEN.findall(text)) + len(text.encode("utf-8", "replace")) - len(text)


def fitting(texts: Sequence[str], tokens: int) -> list[str]:
    """The first texts that fit in `tokens` together. If even the first does not, its start."""
    kept: list[str] = []
    for text in texts:
        needed = estimate_tokens(text) + 6
        if needed > tokens:
            return kept or [text[: max(tokens, 0) * len(text) // (2 * needed)]]
        kept.append(text)
        tokens -= needed
    return kept
