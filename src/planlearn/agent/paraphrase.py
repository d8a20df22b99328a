"""Whether a task asks what a known wording asks, in other words.

Embeddings see topics, and cannot tell "start" from "end". So they only name a candidate. Code then
looks for a difference that it can be sure of, and one small call decides the rest.
"""

import re

from planlearn import prompts
from planlearn.agent.planning import english
from planlearn.core.claims import NEGATION, are_opposed
from planlearn.core.plan import fill
from planlearn.core.text import coverage, terms, words
from planlearn.memory.wording import SLOT, STAND_INS, normal
from planlearn.models.metered import MeteredModel
from planlearn.tools.sameness import Sameness

NEAR = 0.8
"""The least cosine between two wordings for it to be worth asking."""
SAME_WORDS, OTHER_WORDS, ONE_WORD_SWAPPED = 0.2, 0.3, 0.5
"""A small model nearly always says "different", so what counts is the probability that it gives
"same". Sentences that look alike raise that, and a near miss is mostly one word away."""

_FILLER = terms("please tell know exactly name long much many other currently")
_LIGHT_VERBS = terms("located based share")
_KINDS = {"reason": r"^why\b", "date": r"\bdate\b", "place": r"\b(?:location|address)\b"}
_KIND_OF_NAME = re.compile(r"\b[a-z]+(?=,? \{name\})|(?<=\{name2\} )[a-z]+s(?= ha)")
_OWNED = re.compile(r"'s (\w+)")
_OWNERS = re.compile(r"(\w+) of (?=(?:the \w+ of )*(?:the )?(?:\w+ )?\{)")


async def asks_the_same(model: MeteredModel, known: str, asked: str) -> bool:
    worded = {"known": known, "asked": asked}
    examples = {name: f"{fill(normal(text), STAND_INS)}?" for name, text in worded.items()}
    messages = prompts.render("paraphrase", **examples)
    is_small = not model.model.profile.reasons
    said = await model.ask(messages, Sameness, 20, with_odds=is_small)
    return said.value.answer == "same" or said.odds.get("same", 0.0) >= _odds_needed(known, asked)


def _odds_needed(known: str, asked: str) -> float:
    first, second = (
        _content(normal(text).lower()) - _LIGHT_VERBS - english.DIRECTIONS
        for text in (known, asked)
    )
    if first == second:
        return SAME_WORDS
    is_a_swap = len(first - second) == len(second - first) == 1
    return ONE_WORD_SWAPPED if is_a_swap and words(known)[0] == words(asked)[0] else OTHER_WORDS


def surely_differ(known: str, asked: str) -> bool:
    pair = [normal(known).lower(), normal(asked).lower()]
    marks = (_slots, _denies, _directions, _prepositions, _figures)
    if any(mark(pair[0]) != mark(pair[1]) for mark in marks) or are_opposed(*pair):
        return True
    kinds = set(map(_kind_of_answer, pair))
    if len(kinds) > 1 and kinds != {"text", "number"}:  # "What is the fee" asks how much.
        return True
    return any(
        _says_more(one, other) or _turns_round(one, other) for one, other in (pair, pair[::-1])
    )


def _slots(wording: str) -> set[str]:
    return set(SLOT.findall(wording))


def _denies(wording: str) -> bool:
    return bool(NEGATION.search(wording))


def _directions(wording: str) -> set[object]:
    """Which way it compares, be the values dates or numbers."""
    return {english.comparison(wording, "", of_dates=of_dates) for of_dates in (True, False)}


def _prepositions(wording: str) -> list[str]:
    """Those that say which way something goes: paid by X, or paid to X."""
    return re.findall(r"\b(by|to|from) \{", wording)


def _figures(wording: str) -> list[str]:
    return re.findall(r"\d+", SLOT.sub("", wording))


def _kind_of_answer(wording: str) -> str:
    if (expected := english.expected_type(wording)) != "text":
        return expected
    return next((kind for kind, said in _KINDS.items() if re.search(said, wording)), "text")


def _content(wording: str) -> frozenset[str]:
    """Without the noun that only says what a name is, as in "the vessel {name}"."""
    return terms(SLOT.sub("", _KIND_OF_NAME.sub("", wording))) - _FILLER


def _says_more(one: str, other: str) -> bool:
    """Whether `one` has a qualifier, or a person, that `other` has no word for."""
    there = terms(other)
    extra = [term for term in _content(one) - _LIGHT_VERBS if not coverage({term}, there)]
    if extra and all(coverage({term}, terms(one)) for term in _content(other)):
        return True
    return any(english.is_a_doer(word) and terms(word) <= set(extra) for word in _roles(one))


def _roles(wording: str) -> list[str]:
    return [word for word in words(wording) if english.is_used_as_role(word, wording)]


def _turns_round(one: str, other: str) -> bool:
    """The same words the other way about: who does X pay, and who pays X."""
    if acts := re.search(r"\b(?:do|does|did) \{name\} (\w{3})", one):
        return bool(re.match(rf"wh\w+ (?:\w+ )?{acts[1]}\w* (?:\w+ )?\{{name\}}", other))
    first, second = (_OWNED.findall(text) + _OWNERS.findall(text)[::-1] for text in (one, other))
    return first != second and sorted(first) == sorted(second)
