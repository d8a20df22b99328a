"""Grammars for the reply {"answer": "..."}, under which a model can only choose or copy."""

import json
import re
from collections.abc import Iterable
from itertools import takewhile

from planlearn.domain.chat import Grammar

UNKNOWN = "unknown"
BRIEF = 16
"""Words and marks."""
PHRASES = r'phrases ::= [^"\\{}]+ ("\",\"" [^"\\{}]+){0,3} "\"]"'
"""The rest of a list of up to four, whose first has been opened."""

# A figure is one word, and so is each character of a script that has no spaces.
_WORD = re.compile(r"\s*(?:[$€£¥]?\d+(?:[.,]\d+)*|[⺀-鿿฀-໿]|[^\W\d⺀-鿿฀-໿]+|\S)")


def one_of(*choices: str) -> Grammar:
    return _answer(" | ".join(map(_literal, choices)))


def any_of(words: Iterable[str]) -> str:
    return f"({' | '.join(map(_literal, words))})"


def copying(text: str, *, several: bool = False) -> Grammar:
    """Any run of the text's words, or "unknown". `several` runs have "; " between them."""
    answer = 'run ("; " run)*' if several else "run"
    return _answer(f"{_literal(UNKNOWN)} | {answer}", *runs_of(text))


def runs_of(text: str) -> list[str]:
    """The rules for `run`, which is any run of the text's words, as it is written in JSON."""
    words = _WORD.findall(text)
    runs = " | ".join(f"{_literal(words[n].strip())} w{n + 1}" for n in _starts(words))
    return [
        f"run ::= {runs or _literal(UNKNOWN)}",
        *(_going_on(n, word) for n, word in enumerate(words) if n),
        f'w{len(words)} ::= ""',
    ]


def copying_briefly(text: str) -> Grammar:
    """A short run of the text's words, or "unknown"."""
    words = _WORD.findall(text)

    def run(start: int) -> str:
        more = list(takewhile(lambda word: word.strip() != "|", words[start + 1 : start + BRIEF]))
        optional = "".join(f" ({_literal(word)}" for word in more) + ")?" * len(more)
        return _literal(words[start].strip()) + optional

    return _answer(" | ".join([_literal(UNKNOWN), *map(run, _starts(words))]))


def _starts(words: list[str]) -> list[int]:
    return [n for n, word in enumerate(words) if word.strip()[0].isalnum() or _opens(words, n)]


def _going_on(place: int, word: str) -> str:
    """A run may end before any word, and must at a bar, which ends a cell or a sentence."""
    rest = '""' if word.strip() == "|" else f"({_literal(word)} w{place + 1})?"
    return f"w{place} ::= {rest}"


def _answer(alternatives: str, *rules: str) -> Grammar:
    return Grammar('{"answer": "', "\n".join([rf'root ::= ({alternatives}) "\"}}"', *rules]))


def _opens(words: list[str], place: int) -> bool:
    """A sign or a currency begins a value."""
    word, joined = words[place].strip(), "".join(words[place + 1 : place + 2])[:1].isalnum()
    return len(word) > 1 or (word in "-−$€£¥" and joined)


def _literal(word: str) -> str:
    """Escaped once for the reply's JSON, and once for the grammar."""
    return json.dumps(json.dumps(word, ensure_ascii=False)[1:-1], ensure_ascii=False)


ANY_WORDS = _answer(r'[^"\\\n]{2,70}')
