"""What a follow-up points to, where its words alone settle that. The rest is left to a model."""

import re
from collections.abc import Sequence

from planlearn.core.conversation import said_in
from planlearn.core.instructions import LANGUAGES, force_of, is_remark
from planlearn.core.names import names_in
from planlearn.core.run import Turn
from planlearn.core.small_talk import short_reply
from planlearn.core.text import is_english, one_line, terms
from planlearn.core.values import MONTH, periods_in

TURNS_SEARCHED = 10

_LEAD_IN = re.compile(
    r"(?:(?:ok(?:ay)?|thanks|no|sorry),? )?(?:(?:and|also|now|then|(?:what|how) about|i meant?"
    r"|(?:do )?(?:the )?same(?: question)?)\b[,.!]? ?)+",
    re.IGNORECASE,
)
_THE_OTHER = re.compile(r"\bthe other(?: one|(?: [a-z]+)?(?= ?[?.]|$))", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:(?P<person>he|she|him|his|her)|(?P<thing>its?|th(?:at|is) one)|they|them|their)\b"
    r"(?! (?:possible|true|necessary|ok|safe)\b)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:that|those|these|other|same|former|latter|else|more|above|again|instead)\b", re.I
)
_NOT_A_SUBJECT = re.compile(
    rf"(?-i:[A-Z]{{2,3}}|Q\d)|{LANGUAGES}|{MONTH}|euros?|dollars?|pounds?", re.IGNORECASE
)
_OPENS_A_QUESTION = re.compile(
    r"(?:wh\w+|how|is|are|was|were|do|does|did|has|can)\b", re.IGNORECASE
)


def leans_on_history(task: str) -> bool:
    subjects = _subjects(task)
    pronoun = _PRONOUN.search(task)
    # A pronoun after a name can mean that name. One before any name cannot.
    dangling = pronoun and not any(0 <= task.find(name) < pronoun.start() for name in subjects)
    vague = not subjects and (_POINTS_BACK.search(task) or not is_english(task))
    bare = len(terms(task) - terms(" ".join(subjects))) < 2 - len(subjects) or _only_a_name(task)
    return bool(_LEAD_IN.match(task) or _THE_OTHER.search(task) or dangling or vague or bare)


def standing_alone(task: str, turns: Sequence[Turn]) -> str | None:
    asked = [(question, turn) for turn in turns[-TURNS_SEARCHED:] if (question := _question(turn))]
    if not asked:
        return None
    question, answer = asked[-1][0], asked[-1][1].answer.partition("\n")[0]
    subjects = _subjects(question)
    # After a choice between several, the one that was chosen is what "it" means.
    in_focus = subjects if len(subjects) == 1 else [name for name in subjects if name in answer]
    focus = in_focus[0] if len(in_focus) == 1 else None
    lead_in = _LEAD_IN.match(task := one_line(task))
    rest = task[lead_in.end() :] if lead_in else task
    if _THE_OTHER.search(rest):
        mentioned = (name for earlier, _ in reversed(asked) for name in _subjects(earlier))
        other = next((name for name in mentioned if focus and not terms(name) & terms(focus)), None)
        if other is None:
            return None
        rest = _THE_OTHER.sub(lambda _: other, rest, count=1)
    bare = re.sub(r"^(?:for|in|of|with|at|about) ", "", rest, flags=re.IGNORECASE).rstrip("?.! ")
    if periods_in(bare) == [bare] and len(years := periods_in(question)) == 1:
        return question.replace(years[0], bare)
    if _only_a_name(bare) and (lead_in or " " in bare):
        in_a_place = rest.lower().startswith("in ") and f"in {focus}" not in question
        return (
            question.replace(subjects[0], bare) if len(subjects) == 1 and not in_a_place else None
        )
    if not _subjects(rest):
        rest = _without_pronoun(rest, focus, answer)
    is_whole = _subjects(rest) and _OPENS_A_QUESTION.match(rest) and not leans_on_history(rest)
    return rest[0].upper() + rest[1:] if is_whole else None


def _subjects(text: str) -> list[str]:
    """Its names, without months, languages, currencies and short acronyms."""
    return [name for name in names_in(text) if not _NOT_A_SUBJECT.fullmatch(name)]


def _only_a_name(text: str) -> bool:
    name = text.rstrip("?.! ")
    return bool(terms(name)) and _subjects(f"for {name}") == [name]


def _without_pronoun(task: str, focus: str | None, answer: str) -> str:
    pronoun = _PRONOUN.search(task)
    if pronoun is None:
        return task
    someone = answer if " " in answer and _only_a_name(answer) else None
    name = someone if pronoun["person"] else focus if pronoun["thing"] else None
    if name is None:
        return task
    word, after = pronoun[0].lower(), task[pronoun.end() :]
    owns = word in ("his", "its") or (word == "her" and re.match(r" \w", after))
    return task[: pronoun.start()] + name + "'s" * bool(owns) + after


def _question(turn: Turn) -> str:
    """The last sentence of the turn that asks for something."""
    if short_reply(turn.said):
        return ""
    asking = (
        text for text in reversed(said_in(turn.said)) if not force_of(text) and not is_remark(text)
    )
    return next(asking, "")
