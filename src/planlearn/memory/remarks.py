"""What a user lets fall about themselves in a chat with someone else's agent."""

import re

from planlearn.core.sentences import sentences
from planlearn.core.text import one_line
from planlearn.memory.statements import MAX_SENTENCES, Statement, statements_in

MAX_CHARS = 300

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


def told_in(message: str) -> list[Statement]:
    """As in a task, text that may have been pasted is not taken for the user's own."""
    statements, rest = statements_in(message)
    if len(sentences(message)) > MAX_SENTENCES or re.search(r':\s|["“]', message):
        return statements
    found = (_REMARK.fullmatch(one_line(span.of(rest))) for span in sentences(rest))
    said = [one["said"] for one in found if one and "?" not in one[0] and len(one[0]) <= MAX_CHARS]
    return [*statements, *map(Statement, said)]
