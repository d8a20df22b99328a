"""Whether a sentence tells the agent how to work, and for how long. It is decided only here."""

import re
from enum import IntEnum

LANGUAGES = "english|german|french|spanish|italian|portuguese|dutch|polish|chinese|japanese|arabic"


class Force(IntEnum):
    """Each has all that those before it have."""

    NONE = 0
    POSSIBLE = 1
    """It holds for the conversation, but may be a task too: "Give amounts for 2024"."""
    SURE = 2
    """There is nothing in it to research: "Be brief"."""
    STANDING = 3
    """It is meant for every task from now on, so it is remembered: "Always use euros"."""


_POLITE = r"(?:(?:please|and|also|ok(?:ay)?|now|(?:can|could|would) you),? )*"
_FROM_NOW = r"from now on|going forward"
_ASKS = re.compile(
    rf"^{_POLITE}(?:research|summari[sz]e|compare|explain|list|find|describe|get|check|calculate)\b"
    r"|\b(?:(?:tell|show|give) me (?:about|the|a|an|all)|i need (?:the|to know)|never mind|always-)"
    r"|(?<!, )\b(?:who|what|when(?! you)|where|which|how|why) (?!you\b)",
    re.IGNORECASE,
)
_RULE = re.compile(
    rf"(?:(?:when(?:ever)?|if|for|in) [^,]+, )?{_POLITE}(?:you should )?"
    rf"(?:always|never|{_FROM_NOW}),? "
    r"(?!(?:\w+[^e]ed|been|seen|heard|thought|known|knew|had|understood|mind"
    r"|who|what|where|which|how|why)\b)",
    re.IGNORECASE,
)
"""It opens an order, and no story: "Always warn me", but not "Always wondered"."""
_NEXT_CLAUSE = re.compile(
    r"(?:\b(?:and|but|so|then)|[;:]) (?!wh|how\b)|\b(?:and|but|so) (?=\w+ (?:is|are|does|do)\b)",
    re.IGNORECASE,
)
_OF_TIME = re.compile(
    rf"\b(?:{_FROM_NOW}|in future|in the future(?=,)|always|ab jetzt|immer|toujours)\b", re.I
)
_ORDERS = re.compile(
    rf"^{_POLITE}(?:never|only|do not|don['’]t|avoid|exclude|ignore|focus on|make sure|keep"
    rf"|use|be|no|include|cite|give|answer|reply|write|respond|nur|in (?:{LANGUAGES}))\b(?![,.!])"
    r"|\bi (?:prefer|only|care|(?:do not|don['’]t) (?:want|care))\b|\b(?:my|our) budget\b|\bmust\b",
    re.IGNORECASE,
)
_SURE = re.compile(
    r"\bforget that\b|^(?:please,? )?(?:always|never|only|keep (?:it|your|answers)|be \w+(?=\W*$)"
    r"|(?:answer|reply) in)\b",
    re.IGNORECASE,
)
_STANDING = re.compile(
    r"(?:^|, )(?:(?:please|also|and|you should|(?:can|could|would) you),? )*(?:always|never)[ ,]"
    rf"|\b(?:{_FROM_NOW}|in (?:the )?future,)|^(?:i|we) (?:always )?prefer\b",
    re.IGNORECASE,
)
_WITHDRAWS = re.compile(r"\b(?:forget|scrap|scratch|ignore|drop) (?:that|what i said)\b", re.I)
_ABOUT_THE_USER = re.compile(r"(?:i am|i['’]m|i work|i want|we are|we use|my|our)\b", re.IGNORECASE)


def force_of(sentence: str) -> Force:
    if _asks(sentence):
        return Force.NONE
    if sentence.endswith("?"):
        orders = _OF_TIME.search(sentence) and re.match(r"(?:can|could|would) you", sentence, re.I)
    else:
        orders = (
            _OF_TIME.search(sentence) or _ORDERS.search(sentence) or _WITHDRAWS.search(sentence)
        )
    if not orders:
        return Force.NONE
    if _STANDING.search(sentence):
        return Force.STANDING
    return Force.SURE if _SURE.search(sentence) else Force.POSSIBLE


def withdraws(sentence: str) -> bool:
    """Whether it takes back the instruction before it."""
    return bool(_WITHDRAWS.search(sentence))


def is_remark(sentence: str) -> bool:
    """Whether it tells of the user, and asks for nothing."""
    return bool(_ABOUT_THE_USER.match(sentence)) and not (_asks(sentence) or "?" in sentence)


def _asks(sentence: str) -> bool:
    """The "tell me when" of a rule asks for nothing now, though a clause after it may."""
    if _RULE.match(sentence):
        return any(map(_ASKS.match, _NEXT_CLAUSE.split(sentence)[1:]))
    return bool(_ASKS.search(sentence))
