"""What a task lacks and cannot do without: a subject. Code decides, so asking costs no model call.

It errs towards silence. A needless question stops a run, and a missed one only leaves it to find
nothing.
"""

import re
from dataclasses import dataclass

from planlearn.core.text import one_line

_OPENING = (
    r"(?:(?:and|so|please|tell me|what|who|when|where|which|why|how(?: much| many| long| old)?"
    r"|what['’]s|who['’]s|is|are|was|were|do|does|did|has|have|will|can) )+"
)
_NO_PHRASE = r"(?!(?:at|in|for|of|with|on|to|about|from|that|if|when|and|or|as|by|than)\b)"
_WORD = rf" {_NO_PHRASE}[a-z-]+"
_NOT_A_THING = r"(?!(?:year|quarter|month|week|day|time|period|matter|reason|purpose)\b)"
_LAST_WORD = r"(?: (?:at|in|for|of|with|on|to|from))?"
# Each must match the whole task, and none has room for a name, a figure or a second clause.
_LACKS_A_SUBJECT = [
    re.compile(pattern + r" ?[?.]?")
    for pattern in (
        rf"(?i:{_OPENING})(?P<owner>his|her|its|their)(?:{_WORD}){{1,3}}",
        rf"(?i:{_OPENING})(?P<subject>he|she)(?:{_WORD}){{1,2}}{_LAST_WORD}",
        rf"(?i:(?=wh(?:en|ere|o)|how much){_OPENING})(?P<subject>it|they){_WORD}{_LAST_WORD}",
        rf"(?i:{_OPENING})the(?:{_WORD}){{1,3}} (?:for|of|with) "
        rf"(?P<subject>it|them|him|her|that {_NOT_A_THING}[a-z]+)",
    )
]
_A_SUBJECT = re.compile(r"(?i:the|our|my)(?: [^\s?]+){1,6}")
_LACKS_A_RIVAL = re.compile(r"(?i:compare) (?P<first>.+?) (?:with|to|and|against|vs)[ .?…]*")


@dataclass(frozen=True)
class Gap:
    question: str
    before: str
    after: str

    def filled(self, answer: str) -> str:
        """The whole task. An answer that is itself a question takes the task's place."""
        answer = one_line(answer)
        return answer if answer.endswith("?") else self.before + answer.rstrip("!") + self.after


def names_a_subject(message: str) -> bool:
    """Whether it is a phrase such as "the Lumo contract", which can only be an answer."""
    return bool(_A_SUBJECT.fullmatch(one_line(message)))


def gap_in(task: str) -> Gap | None:
    task = one_line(task)
    if found := _LACKS_A_RIVAL.fullmatch(task):
        return Gap(f"What should {found['first']} be compared with?", task.rstrip(" .?…") + " ", "")
    found = next(filter(None, (one.fullmatch(task) for one in _LACKS_A_SUBJECT)), None)
    if found is None or (group := found.lastgroup) is None:
        return None
    start, end = found.span(group)
    after = "'s" * (group == "owner") + task[end:]
    return Gap(f"Who or what do you mean by “{found[group]}”?", task[:start], after)
