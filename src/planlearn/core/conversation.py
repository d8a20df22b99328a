"""A conversation's working memory: its constraints, its summary, and what a follow-up points to."""

import re
from collections.abc import Iterator, Sequence

from planlearn.core.names import names_in
from planlearn.core.run import Turn
from planlearn.core.sentences import sentences
from planlearn.core.text import estimate_tokens, is_english, one_line, shorten, terms
from planlearn.core.values import find_years

CONSTRAINT_TOKENS = 400
WHOLE_TURNS = 2
"""The latest turns keep their answers at length; earlier ones keep a line."""

_FIRM = re.compile(
    r"\b(?:always|never|only|must|from now on|going forward|do not|don['’]t|avoid|exclude|ignore"
    r"|focus on|make sure|keep (?:it|your|answers?|the)|(?:answer|reply|write|respond) in|i prefer"
    r"|i (?:want|need|care)|no more than|at most|at least|under \d+|budget"
    r"|immer|nur|toujours|siempre)\b",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(r"(?:i|i['’]m|we|my|our|use|give|include)\b", re.IGNORECASE)
_A_TASK = re.compile(
    r"(?:please )?(?:research|summari[sz]e|compare|explain|list|find|describe"
    r"|who|what|when|where|which|how)\b|.*\?",
    re.IGNORECASE | re.DOTALL,
)
_LEAD_IN = re.compile(
    r"(?:(?:ok(?:ay)?|thanks|great|now|and|also|then|(?:what|how) about"
    r"|(?:the )?same(?: question)?)\b[,.!]? ?)+",
    re.IGNORECASE,
)
_THE_OTHER = re.compile(
    r"\bthe other(?: one|(?= ?[?.]|$)| (?P<noun>[a-z]+)(?= ?[?.]|$))", re.IGNORECASE
)
_PRONOUN = re.compile(
    r"\b(?:(?P<person>he|she|him|his|her)|it|its|they|them|their|(?:that|this) one)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:that|those|these|other|same|former|latter|else|more|above|again|instead)\b", re.I
)


def constraints_in(turns: Sequence[Turn]) -> list[str]:
    """What the user said that was not a task, word for word. When there is too much, firm requests
    are kept before remarks, and newer before older."""
    said = [text for turn in turns for text in _sentences(turn.said) if not _A_TASK.match(text)]
    firm = [text for text in said if _FIRM.search(text)]
    remarks = [text for text in said if _ABOUT_THE_USER.match(text)]
    kept, room = set(), CONSTRAINT_TOKENS
    for text in dict.fromkeys([*reversed(firm), *reversed(remarks)]):
        if (size := estimate_tokens(text)) <= room:
            kept.add(text)
            room -= size
    return [text for text in dict.fromkeys(said) if text in kept]


def summary(turns: Sequence[Turn], tokens: int) -> list[str]:
    """The conversation in `tokens`: the latest turns in full, earlier ones in a line each, and of
    the earliest only the names."""
    lines: list[str] = []
    for age, turn in enumerate(reversed(turns)):
        length = 500 if age < WHOLE_TURNS else 100
        line = f"User: {shorten(turn.said, length + 100)}\nAnswer: {shorten(turn.answer, length)}"
        tokens -= estimate_tokens(line)
        if lines and tokens < 100:
            names = [name for old in turns[: len(turns) - age] for name in names_in(old.said)]
            return [shorten(f"Earlier subjects: {', '.join(dict.fromkeys(names))}", 200), *lines]
        lines.insert(0, line)
    return lines


def leans_on_history(task: str) -> bool:
    lead_in = _LEAD_IN.match(task) or len(terms(task)) < 2
    unnamed = not names_in(task) and (
        _PRONOUN.search(task) or _POINTS_BACK.search(task) or not is_english(task)
    )
    return bool(lead_in or unnamed or _THE_OTHER.search(task))


def standing_alone(task: str, turns: Sequence[Turn]) -> str | None:
    """The follow-up as a whole question, where the words alone settle what it points to."""
    last = next((turn for turn in reversed(turns) if _question(turn)), None)
    if last is None:
        return None
    question = _question(last)
    subjects = names_in(question)
    # After a choice between several, the one that was chosen is what "it" means.
    chosen = [name for name in subjects if name in last.answer.partition("\n")[0]]
    focus = subjects[0] if len(subjects) == 1 else chosen[0] if len(chosen) == 1 else None
    rest = _LEAD_IN.sub("", one_line(task), count=1) if _LEAD_IN.match(task) else one_line(task)
    if _THE_OTHER.search(rest):
        other = next(
            (name for name in _mentioned(turns) if focus and not terms(name) & terms(focus)), None
        )
        if other is None:
            return None
        rest = _THE_OTHER.sub(lambda _: other, rest, count=1)
    bare = re.sub(r"^(?:for|in|of|with|at|about) ", "", rest, flags=re.IGNORECASE).rstrip("?.! ")
    if find_years(bare) == {bare} and len(years := find_years(question)) == 1:
        return question.replace(years.pop(), bare)
    if names_in(f"for {bare}") == [bare]:
        return question.replace(subjects[0], bare) if len(subjects) == 1 else None
    if not names_in(rest):
        rest = _without_pronoun(rest, focus, last.answer.partition("\n")[0])
    whole = (
        names_in(rest)
        and _A_TASK.match(rest)
        and re.match(r"(?:wh|how|is|are|was|do|did|has|can)", rest, re.I)
    )
    return rest[0].upper() + rest[1:] if whole else None


def _without_pronoun(task: str, focus: str | None, answer: str) -> str:
    pronoun = _PRONOUN.search(task)
    if pronoun is None:
        return task
    named = answer if names_in(f"for {answer}") == [answer] and " " in answer else None
    word = pronoun[0].lower()
    if word.startswith("the") and named and named != focus:  # "They" could be either.
        return task
    name = (named or focus) if pronoun["person"] else focus
    if name is None:
        return task
    owns = word in ("his", "its", "their") or (
        word == "her" and re.match(r" \w", task[pronoun.end() :])
    )
    return task[: pronoun.start()] + name + "'s" * bool(owns) + task[pronoun.end() :]


def _sentences(text: str) -> list[str]:
    return [shorten(span.of(text), 400) for span in sentences(text)]


def _question(turn: Turn) -> str:
    return next((text for text in reversed(_sentences(turn.said)) if _A_TASK.match(text)), "")


def _mentioned(turns: Sequence[Turn]) -> Iterator[str]:
    """The names that the user has brought up, latest first, without those in constraints."""
    for turn in reversed(turns):
        for text in reversed(_sentences(turn.said)):
            if _A_TASK.match(text) or not _FIRM.search(text):
                yield from names_in(text)
