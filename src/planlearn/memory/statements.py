"""What a user's own words state: facts about their world, and how they want things done."""

import re
from dataclasses import dataclass
from typing import Literal

from planlearn.core.instructions import LANGUAGES, Force, force_of
from planlearn.core.sentences import sentences
from planlearn.core.text import one_line, word_set

MAX_SENTENCES = 4
"""A longer message may have pasted text in it, so only "remember that" counts there."""

_REMEMBER = re.compile(
    r"(?:(?:please|also|and|(?P<asks>can|could|would) you),? )*"
    r"(?:(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:do not|don['’]t) forget)"
    r"(?: that| this:|:|,)? (?!(?:when|what|who|where|which|how|why|if|whether)\b))"
    r"(?P<said>.+)",
    re.IGNORECASE | re.DOTALL,
)
_PREFERS = re.compile(r"\bprefer|^(?:to|i (?:like|want|hate|dislike|do not like))\b", re.IGNORECASE)
_SETTLED = re.compile(
    r"(?!.*\b(?:wh(?:at|o|en|ere|ich|y)|how|find|tell|show)\b)"
    r"(?:(?:i am|i['’]m|we are) (?:an?|the|based|in|at|from)|i(?: now)? (?:work|live)|we use"
    r"|(?:my|our) .+ (?:is|are)) ",
    re.IGNORECASE,
)
_OF_FORM = re.compile(
    rf"\b(?:answers?|repl(?:y|ies)|reports?|writ\w+|short|brief|concise|detailed|call me"
    rf"|{LANGUAGES})\b",
    re.IGNORECASE,
)
_SCOPE = re.compile(
    r"^(?:for|in|when (?:researching|writing (?:about|on))) (?:(?:all|any|every) )?"
    r"(?:reports? (?:on|about) )?(?!future\b|reports?,)(?P<before>[^,]+?)(?: reports?)?,"
    r"| (?:in (?:(?:all|any|every) )?reports? (?:on|about)|when researching) (?P<after>[^,.]+)",
    re.IGNORECASE,
)
_ONE_VALUE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<subject>(?:i|we) (?:work|live|report|(?:am|are) based)) (?P<how>at|for|in|to) "
        r"(?P<value>.+)",
        r"(?P<subject>(?:my|our) [^,]+?|the [^,]+? (?:of|for) [^,]+?) is (?P<value>.+)",
        r"(?P<subject>[^,]{1,40}?) (?:means|stands for|is short for) (?P<value>.+)",
    )
]
_A_SETTING = re.compile(
    r"\b(?:favou?rite|preferred|default|usual|primary) "
    r"|\b(?:(?:user|nick|sur)?name|language|currency|colou?r|size|format|unit|status|role|title"
    r"|pronoun|time ?zone|shell|editor)(?:$| of | for )",
    re.IGNORECASE,
)
"""Has one value, so any word that follows is that value, and does not describe it."""
_KIN = re.compile(
    r"(?:\b(?:grand|step)?(?:son|daughter|child|mother|father)|\b(?:kid|baby|wife|husband|m[ou]m"
    r"|dad|brother|sister|friend))$",
    re.IGNORECASE,
)
_WISH = re.compile(
    r"\b(?:(?P<drop>skip|omit|leave out|exclude)|(?P<complaint>miss(?:ed|es|ing)|lack(?:s|ed)"
    r"|forg[oe]t|left out|nothing (?:on|about))|(?:cover|mention|address|discuss)(?:ing)?"
    r"|includ(?:e|ing)|(?:more|a section) (?:on|about)|care about) "
    r"(?P<topics>(?:(?!,? (?:but|(?:and )?(?:never|not|do|don['’]t|skip)) )[^.;:!?])+)",
    re.IGNORECASE,
)
_DENIES = re.compile(r"(?<!did )(?<!does )\bnot\b|\b(?:never|no|stop|avoid|don['’]t)\b", re.I)
"""“Did not cover it” is a complaint, and “do not cover it” an order."""
_ABOUT_TOPIC = re.compile(
    r"^(?:(?:an?|the|any|section|something|on|about|to|cover|mention) )+"
    r"| (?:in|when|for) (?:(?:all|any|every|my|the|your|future) )*(?:report|answer|research).*"
    r"| (?:too|as well|please|next time|from now on|going forward|entirely|at all)$",
    re.IGNORECASE,
)
_NO_TOPICS = word_set(
    "citations sources quotes links examples summary dates figures numbers table it this that"
)


@dataclass(frozen=True)
class Statement:
    text: str

    @property
    def kind(self) -> Literal["fact", "preference"]:
        is_a_wish = self.is_standing or _PREFERS.search(self.text)
        instructs = force_of(self.text) and not _SETTLED.match(self.text)
        return "preference" if is_a_wish or instructs else "fact"

    @property
    def is_standing(self) -> bool:
        return force_of(self.text) is Force.STANDING

    @property
    def scope(self) -> str | None:
        """The topic in "For reports on X, always…"."""
        found = _SCOPE.search(self.text)
        return found and (found["before"] or found["after"])

    @property
    def is_general(self) -> bool:
        """Whether, as a preference, it is about how to work and not about some topic."""
        of_form = self.is_standing and not _PREFERS.search(self.text)
        return not self.scope and bool(of_form or self.wishes or _OF_FORM.search(self.text))

    @property
    def wishes(self) -> dict[str, bool]:
        """The topics that a report should cover, and those that it should not."""
        wishes = {}
        for found in _WISH.finditer(_SCOPE.sub("", self.text)):
            clause = re.split(r"[.;,]| but ", found.string[: found.start()])[-1]
            wanted = bool(found["complaint"]) or bool(_DENIES.search(clause)) == bool(found["drop"])
            for topic in re.split(r",? (?:and|or) |, ", found["topics"]):
                said = _ABOUT_TOPIC.sub("", topic.strip()).replace("{", "").split()
                if 0 < len(said) <= 5 and said[-1].lower() not in _NO_TOPICS:
                    wishes[" ".join(said).replace("}", "")] = wanted
        return wishes

    @property
    def definition(self) -> tuple[str, str] | None:
        """The subject and the value of a fact such as "Our carrier is Lumo"."""
        found = self._one_value()
        return found and (found["subject"], found["value"])

    @property
    def key(self) -> str:
        """Equal for statements of which only the newest can hold."""
        if found := self._one_value():
            how = (found.groupdict().get("how") or "").lower().replace("for", "at")
            subject, value = found["subject"], found["value"]
            if sort := "name" if how in ("at", "to") else _sort_of(subject, value):
                return f"{subject} {how} {sort}".casefold()
        if self.kind == "preference" and len(self.wishes) == 1:
            return f"covering {next(iter(self.wishes))} {self.scope}".casefold()
        return re.sub(rf"\bin (?:{LANGUAGES})$", "in a language", self._bare().casefold())

    def _bare(self) -> str:
        return one_line(self.text).rstrip(".!。 ")

    def _one_value(self) -> re.Match[str] | None:
        first = next((span.of(self.text) for span in sentences(self.text)), "").rstrip(".!。")
        text = re.sub(r" now\b|^now,? ", "", first, flags=re.IGNORECASE)
        return next(filter(None, (pattern.fullmatch(text) for pattern in _ONE_VALUE)), None)


def statements_in(message: str) -> tuple[list[Statement], str]:
    """What the message asks to be remembered, and the rest of it."""
    said = [span.of(message) for span in sentences(message)]
    if said and (asked := _asked_to_remember(said[0])) and not message.rstrip().endswith("?"):
        rest = message[message.index(said[0]) + len(said[0]) :]
        if all(map(_states_something, said[1:])):
            return [Statement(one_line(asked + rest))], ""
    is_own = is_all_their_own(message)
    statements, others = [], []
    for index, text in enumerate(said):
        if (is_own or index == 0) and (asked := _asked_to_remember(text)):
            statements.append(Statement(asked))
        elif is_own and (Statement(text).is_standing or (_SETTLED.match(text) and "?" not in text)):
            statements.append(Statement(one_line(text)))
        else:
            others.append(text)
    return statements, " ".join(others) if statements else message


def is_all_their_own(message: str) -> bool:
    """False if some of it may have been pasted or quoted."""
    return len(sentences(message)) <= MAX_SENTENCES and not re.search(r':\s|["“]', message)


def _sort_of(subject: str, value: str) -> str:
    """Two values of one sort rule each other out. A description has none: an office can be in Ayr
    and closed on Fridays, and a son diabetic and hungry. To keep both is the safer mistake."""
    lead, _, rest = value.partition(" ")
    if lead in ("in", "at", "on") and rest[:1].isupper():
        return f"{lead} a name"
    if _KIN.search(subject):
        return "number" if re.fullmatch(r"\d+(?: years old)?", value) else ""
    if not value[:1].islower():
        return "name" if value[:1].isalpha() else "number"
    return "word" if not rest and _A_SETTING.search(subject) else ""


def _asked_to_remember(sentence: str) -> str | None:
    found = _REMEMBER.fullmatch(sentence)
    if found is None or (sentence.endswith("?") and not found["asks"]):
        return None
    return one_line(found["said"]).rstrip("?")


def _states_something(sentence: str) -> bool:
    """As opposed to a task, or a statement of its own."""
    return bool(re.match(r"(?:it|he|she|they|this|that|the)\b", sentence, re.IGNORECASE))
