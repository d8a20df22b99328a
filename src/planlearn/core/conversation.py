"""A conversation's working memory: its constraints, and its summary."""

import re
from collections.abc import Sequence

from planlearn.core.names import names_in
from planlearn.core.run import Turn
from planlearn.core.sentences import sentences
from planlearn.core.text import estimate_tokens, shorten

CONSTRAINT_TOKENS = 400
WHOLE_TURNS = 2
"""The latest turns keep their answers at length; earlier ones keep a line."""
LANGUAGES = "english|german|french|spanish|italian|portuguese|dutch|polish|chinese|japanese|arabic"

_POLITE = r"(?:(?:please|and|also|ok(?:ay)?|now|(?:can|could|would) you),? )*"
_ASKS = re.compile(
    rf"^{_POLITE}(?:research|summari[sz]e|compare|explain|list|find|describe|get|check|calculate)\b"
    r"|\b(?:(?:tell|show|give) me (?:about|the|a|an|all)|i need (?:the|to know)|never mind|always-)"
    r"|(?<!, )\b(?:who|what|when(?! you)|where|which|how|why) (?!you\b)",
    re.IGNORECASE,
)
_STANDING = re.compile(
    r"\b(?:from now on|going forward|in future|always|ab jetzt|immer|toujours)\b", re.I
)
_INSTRUCTS = re.compile(
    rf"^{_POLITE}(?:never|only|do not|don['’]t|avoid|exclude|ignore|focus on|make sure|keep"
    rf"|use|be|no|include|cite|give|answer|reply|write|respond|nur|in (?:{LANGUAGES}))\b(?![,.!])"
    r"|\bi (?:prefer|only|care|(?:do not|don['’]t) (?:want|care))\b|\b(?:my|our) budget\b|\bmust\b",
    re.IGNORECASE,
)
_ABOUT_THE_USER = re.compile(r"(?:i am|i['’]m|i work|i want|we are|we use|my|our)\b", re.IGNORECASE)
_WITHDRAWS = re.compile(
    r"\b(?:forget|scrap|scratch|ignore|drop) (?:that|what i said)\b", re.IGNORECASE
)


def said_in(text: str) -> list[str]:
    return [shorten(span.of(text), 400) for span in sentences(text)]


def is_instruction(sentence: str) -> bool:
    """Whether it says how to answer, and asks for nothing."""
    if _ASKS.search(sentence):
        return False
    if sentence.endswith("?"):
        return bool(
            _STANDING.search(sentence) and re.match(r"(?:can|could|would) you", sentence, re.I)
        )
    return bool(
        _STANDING.search(sentence) or _INSTRUCTS.search(sentence) or _WITHDRAWS.search(sentence)
    )


def is_remark(sentence: str) -> bool:
    """Whether it tells of the user, and asks for nothing."""
    asks = _ASKS.search(sentence) or "?" in sentence
    return bool(_ABOUT_THE_USER.match(sentence)) and not asks


def constraints_in(turns: Sequence[Turn]) -> list[str]:
    """What the user said about how to answer, word for word. When there is too much, instructions
    are kept before remarks, and newer before older."""
    instructions: list[str] = []
    remarks: list[str] = []
    for text in (text for turn in turns for text in said_in(turn.said)):
        if _WITHDRAWS.search(text):
            del instructions[-1:]
        elif is_instruction(text):
            instructions.append(text)
        elif is_remark(text):
            remarks.append(text)
    kept, room = set(), CONSTRAINT_TOKENS
    for text in dict.fromkeys([*reversed(instructions), *reversed(remarks)]):
        if (size := estimate_tokens(text)) <= room:
            kept.add(text)
            room -= size
    return [text for text in dict.fromkeys(instructions + remarks) if text in kept]


def summary(turns: Sequence[Turn], tokens: int) -> list[str]:
    """The conversation in `tokens`: the latest turns in full, earlier ones in a line each, and of
    the earliest only the names."""
    lines: list[str] = []
    for age, turn in enumerate(reversed(turns)):
        length = 500 if age < WHOLE_TURNS else 100
        line = f"User: {shorten(turn.said, length + 100)}\nAnswer: {shorten(turn.answer, length)}"
        tokens -= estimate_tokens(line)
        if lines and tokens < 100:
            names = [name for old in turns[: len(turns) - age] for name in names_in(old.said[:400])]
            return [shorten(f"Earlier subjects: {', '.join(dict.fromkeys(names))}", 200), *lines]
        lines.insert(0, line)
    return lines
