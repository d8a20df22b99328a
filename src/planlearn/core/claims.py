"""Checks a sentence that a model wrote against the findings that it was given."""

import re
from collections.abc import Sequence

from planlearn.core.plan import Claim
from planlearn.core.sentences import readable, with_bars
from planlearn.core.text import (
    STOP_WORDS,
    coverage,
    is_english,
    is_german,
    stem,
    terms,
    word_set,
    words,
)
from planlearn.core.values import find_numbers, read_numbers

RESTATED = 0.7
"""The share of a claim's words that one finding must have for the claim to restate it."""
REWORDED = 0.5
"""With less, down to this, the claim is kept and marked as inferred."""
INFERRED = 0.4
"""The share that several findings must have together."""

_URL = re.compile(r"(?:https?://|www\.)[^\s)\]>`\"']*[^\s)\]>`\"'.,;:]")
_NUMBERED_PLACE = re.compile(r"(?:^|, )(?:page|lines?|slide|cell) \d|^\$")
NEGATION = re.compile(r"\b(?:not|no|never|none|neither|cannot|avoid\w*|without)\b|n['’]t\b", re.I)
_OPPOSITES = [
    (word_set(one), word_set(other))
    for one, other in (
        ("rose grew increased increase up", "fell shrank decreased decrease dropped down"),
        ("more above higher maximum larger", "less fewer below lower minimum smaller"),
        ("before earlier", "after later"),
        ("required mandatory", "optional"),
        ("start starts started begin begins began", "end ends ended finish finishes finished"),
        ("buy buys bought", "sell sells sold"),
        ("gross", "net"),
    )
]


def check_claim(
    text: str, cited: Sequence[Claim], findings: Sequence[Claim], task: str
) -> Claim | None:
    """The claim with the evidence that bears it out, or None. A wrong citation is mended when
    another of the findings states the claim."""
    text = readable(text)
    if not terms(text) or text.count("(") > text.count(")"):
        return None
    by_overlap = sorted(findings, key=lambda finding: -_overlap(text, [finding], task))
    for finding in [*cited, *by_overlap[:1]]:
        if _facts_hold(text, [finding], task) and _overlap(text, [finding], task) >= RESTATED:
            if bool(NEGATION.search(text)) == bool(NEGATION.search(finding.text)):
                return Claim(text=text, evidence=finding.evidence, inferred=finding.inferred)
            return None
    if not cited or not _facts_hold(text, cited, task):
        return None
    support = _support(cited)
    # Across languages, words do not overlap; numbers and names still have to.
    translated = is_english(task) == is_english(text) != is_english(support)
    denies = NEGATION.search(text) and not NEGATION.search(support)
    # Words that its own quotes lack, and another finding has, were borrowed without a citation.
    extra = terms(text) - terms(f"{support} {_headings(cited)} {task}")
    if any(len(extra & terms(other.text)) > 1 for other in findings if other not in cited):
        return None
    needed = INFERRED if len(cited) > 1 else REWORDED
    if not translated and (denies or _overlap(text, cited, task) < needed):
        return None
    evidence = list(dict.fromkeys(evidence for finding in cited for evidence in finding.evidence))
    return Claim(text=text, evidence=evidence, inferred=True)


def are_opposed(text: str, other: str) -> bool:
    """Whether `text` has a word where `other` has only its opposite."""
    said, there = set(words(text)), set(words(other))
    return any(
        said & one and there & opposite and not there & one
        for pair in _OPPOSITES
        for one, opposite in (pair, pair[::-1])
    )


def _support(findings: Sequence[Claim]) -> str:
    places = [
        f"{found.title}, {found.header}, {with_bars(found.quote)}"
        for finding in findings
        for found in finding.evidence
    ]
    return " ".join([finding.text for finding in findings] + places)


def _headings(findings: Sequence[Claim]) -> str:
    """Locators that are headings. A page or line number must not vouch for a figure."""
    locators = (found.locator for finding in findings for found in finding.evidence)
    return " ".join(place for place in locators if not _NUMBERED_PLACE.search(place))


def _overlap(text: str, findings: Sequence[Claim], task: str) -> float:
    present = terms(f"{_support(findings)} {_headings(findings)}")
    # Words that only echo the task count neither for nor against.
    return coverage(terms(text) - (terms(task) - present), present)


def _facts_hold(text: str, findings: Sequence[Claim], task: str) -> bool:
    support = f"{_support(findings)} {_headings(findings)}"
    stated = read_numbers(support)
    for figure in (span.of(text) for span in find_numbers(text)):
        (claimed,) = read_numbers(figure)
        units = [number.unit for number in stated if number.amount == claimed.amount]
        is_a_pronoun = figure.lower() == "one"
        if not is_a_pronoun and not any(len({unit, claimed.unit} - {""}) < 2 for unit in units):
            return False
    said, there = set(words(text)), set(words(support))
    if "must" in said and there.isdisjoint(("must", "shall", "required", "mandatory")):
        return False
    if are_opposed(text, support) or any(url not in support for url in _URL.findall(text)):
        return False
    for span in find_numbers(text)[::-1]:  # "EUR" is a unit, not a name.
        text = text[: span.start] + text[span.end :]
    return _names(text, task) <= set(map(_root, words(support)))


def _names(text: str, task: str) -> set[str]:
    """Capitalised words, but for the task's acronyms and a first word that could be any word."""
    first, *rest = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[.:!?]\s)\w+", "", text)) or [""]
    task_words = re.findall(r"[^\W\d_]+", task)
    is_subject = first in task_words[1:] or rest[:1] in (["is"], ["was"], ["has"], ["will"], ["s"])
    names = [word for word in rest + [first] * is_subject if word[:1].isupper()]
    if is_german(text):  # It capitalises every noun.
        names = [word for word in names if not word.istitle()]
    acronyms = {_root(word.lower()) for word in task_words if word[:2].isupper() and len(word) > 1}
    return {_root(word) for word in words(" ".join(names)) if word not in STOP_WORDS} - acronyms


def _root(word: str) -> str:
    return stem(word.removesuffix("s"))
