"""A conversation's working memory: its constraints, and its summary."""

from collections.abc import Sequence

from planlearn.core.instructions import force_of, is_remark, withdraws
from planlearn.core.names import names_in
from planlearn.core.run import Turn
from planlearn.core.sentences import sentences
from planlearn.core.text import estimate_tokens, shorten

CONSTRAINT_TOKENS = 400
WHOLE_TURNS = 2
"""The latest turns keep their answers at length; earlier ones keep a line."""


def said_in(text: str) -> list[str]:
    return [shorten(span.of(text), 400) for span in sentences(text)]


def constraints_in(turns: Sequence[Turn]) -> list[str]:
    """What the user said about how to answer, word for word. When there is too much, instructions
    are kept before remarks, and newer before older."""
    instructions: list[str] = []
    remarks: list[str] = []
    for text in (text for turn in turns for text in said_in(turn.said)):
        if withdraws(text):
            del instructions[-1:]
        elif force_of(text):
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
