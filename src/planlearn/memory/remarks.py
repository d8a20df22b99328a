"""What a user lets fall about themselves in a chat with someone else's agent."""

import re

from planlearn.core.memory import MAX_MEMORY_CHARS, Memory
from planlearn.core.sentences import sentences
from planlearn.core.text import one_line
from planlearn.memory.edits import stated
from planlearn.memory.statements import is_all_their_own, statements_in

_REMARK = re.compile(
    r"(?:(?:hi|hello|hey|also|and|oh|by the way|btw|fyi)[,!]? )*(?P<said>"
    r"i (?:(?:really|usually|mostly|only|also) )?"
    r"(?:(?:do not|don['’]t|cannot|can['’]t|no longer) )?"
    r"(?:like|love|hate|dislike|enjoy|own|speak|eat|drink|drive|study|teach|use|live|work) "
    r"(?!(?:it|this|that|these|those|you|your|how|what)\b).+"
    r"|(?:i am|i['’]m) (?:not )?(?:an? |from |based |allergic|intolerant|vegan|vegetarian|\d).*"
    r"|my name is .+|(?:please |you can )?call me (?-i:[A-Z]\w*)\W*)",
    re.IGNORECASE,
)
_TASTE = re.compile(
    r"\b(?:like|love|hate|dislike|enjoy|eat|drink|allergic|intolerant|vegan|vegetarian|call me)\b",
    re.IGNORECASE,
)


def told_in(message: str) -> list[Memory]:
    """As in a task, text that may have been pasted is not taken for the user's own."""
    if len(message) > MAX_MEMORY_CHARS:
        return []
    statements, rest = statements_in(message)
    said = [statement.text for statement in statements]
    if is_all_their_own(message):
        found = (_REMARK.fullmatch(one_line(span.of(rest))) for span in sentences(rest))
        said += [one["said"] for one in found if one and "?" not in one[0]]
    return [stated(text, "preference" if _is_a_taste(text) else None) for text in said]


def _is_a_taste(text: str) -> bool:
    return bool(_REMARK.fullmatch(text) and _TASTE.search(text))
