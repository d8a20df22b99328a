"""What the grammar of an English task says about it. A small model's outline is held to this.

For a task in another language these find nothing, and the outline stands as it is.
"""

import re
from dataclasses import dataclass

from planlearn.steps.compare import Test
from planlearn.text.values import Expects, find_numbers
from planlearn.text.words import STOP_WORDS, terms, word_set, words

LONG_TASK_WORDS = 20

_GERMAN = word_set(
    """auf bei das dem den der die ein eine einen einer fur ist mit nicht sich sie sind und von wann
    welche welchem welcher wer werden wie wird wo zu zum zur"""
)
_ROMANCE = word_set(
    "con dans de del des di du el en es est et il la las le les los por pour que qui un una une"
)
_AUXILIARY = r"is|are|was|were|do|does|did|has|have|had|can|could|will|would|must|may"
_TYPES: tuple[tuple[str, Expects], ...] = (
    (rf"^(?:{_AUXILIARY})\b", "yes_no"),
    (r"^who\b|\bwhom\b", "name"),
    (r"^when\b|\b(?:what|which) (?:is the |was the )?(?:date|year|day)\b", "date"),
    (r"^where\b|\b(?:what|which) (?:is the |was the )?(?:place|city|town|region)\b", "place"),
    (r"\bhow (?:many|much|long|old|high|large|big|far)\b", "number"),
)
_LOW = word_set(
    """earlier earliest sooner soonest first before less least fewer fewest lower lowest smaller
    smallest shorter shortest cheaper cheapest lighter lightest slower slowest nearer nearest"""
)
_HIGH = word_set(
    """later latest last after recent recently more most higher highest larger largest bigger
    biggest longer longest greater greatest dearer dearest heavier heaviest faster fastest taller
    tallest"""
)
_AGED = word_set("older oldest")
_FRESH = word_set("newer newest younger youngest")
_IN_TIME = word_set("first last before after recent")
_BOUNDS: dict[str, Test] = {"over": "greater", "above": "greater", "under": "less", "below": "less"}
_SINGULAR = {"are": "Is", "is": "Is", "were": "Was", "was": "Was", "do": "Does", "does": "Does"}
_SINGULAR |= {verb: verb.title() for verb in ("did", "can", "will", "must")}
_POLITE = re.compile(
    r"(?:please,? )?(?:(?:can|could|would) you (?:please )?)?"
    r"(?P<tell>(?:tell|show|give) me |do you know |i need (?:to know )?)?",
    re.IGNORECASE,
)
_SAYS_NOTHING = terms("name called long many much old high large big far now currently today")
_DOER = re.compile(r"\w{3,}(?:er|or|ist|ee|ian)$")
_NOT_DOERS = word_set(
    "number order quarter matter tender offer letter chapter factor sector register"
)


@dataclass(frozen=True)
class Role:
    """Someone whom the task describes by a relation to a name: "the owner of X", "X's deputy"."""

    noun: str
    start: int
    end: int

    @property
    def is_a_doer(self) -> bool:
        return is_a_doer(self.noun)


def is_english(text: str) -> bool:
    """A guess from function words. Text with none of either kind passes as English."""
    found = words(text)
    foreign = sum(word in _GERMAN or word in _ROMANCE or not word.isascii() for word in found)
    return foreign <= sum(word in STOP_WORDS for word in found)


def is_a_doer(noun: str) -> bool:
    head = noun.lower().split()[-1].removesuffix("s")
    return bool(_DOER.match(head)) and head not in _NOT_DOERS


def is_open(task: str) -> bool:
    """Whether it may call for prose, and not for one value."""
    asks_a_value = re.match(r"(?:which|whose|what (?!are\b|should\b|do\b))", direct(task), re.I)
    return expected_type(direct(task)) == "text" and not asks_a_value


def expected_type(question: str) -> Expects:
    lowered = question.strip().lower()
    return next((expects for pattern, expects in _TYPES if re.search(pattern, lowered)), "text")


def role_of(name: str, task: str, hint: str) -> Role | None:
    """The role that the task attaches to `name`. `hint` settles where a possessive's role ends."""
    name = re.escape(name)
    word = r"(?!(?:the|of|for|and|both|is|are|was|does|do|did)\b)[a-z][\w-]*"
    kind = rf"(?:(?:the|both) )?(?:{word} )?"
    owned = re.escape(hint) + "|" if hint else ""
    # Only after "what is" can the task's last word be part of the role, and not a verb.
    second = rf"(?: {word}(?=\?|$))?" if re.match(r"(?:what|who) (?:is|was)\b", task, re.I) else ""
    possessive = rf"{name} ?['’]s (?P<role>{owned}{word}{second})"
    of_phrase = (
        rf"\b(?:the )?(?P<role>(?:(?<=the ){word} )?{word}) (?:of|for|at) {kind}[\"“]?{name}[\"”]?"
    )
    matches = filter(None, (re.search(pattern, task) for pattern in (possessive, of_phrase)))
    roles = [Role(found["role"], *found.span()) for found in matches]
    # "The owner of X's office" could be read both ways. The role that is someone comes first.
    return max(roles, key=lambda role: role.is_a_doer, default=None)


def asks_more_than(task: str, role: Role) -> bool:
    """False for "Who is the owner of X?", where the role itself is what is asked for."""
    rest = terms(task[: role.start] + " " + task[role.end :]) - _SAYS_NOTHING
    return any(term.isalpha() for term in rest) or bool(re.match(r"where\b", task, re.IGNORECASE))


def is_used_as_role(noun: str, task: str) -> bool:
    noun = re.escape(noun.removesuffix("s")) + "s?"
    described = rf"(?<!which )(?<!what )(?<!same )\b{noun} (?:of|for)\b"
    return bool(
        re.search(rf"{described}|(?:whose|['’]s|ha(?:s|ve) (?:the|an?)) {noun}\b", task, re.I)
    )


def is_involved(task: str) -> bool:
    """Whether the task describes what it is about, in a clause or at length."""
    clause = re.search(
        r"\w,? (?:that|which|whose|who|whom|while) \w|\w+ed (?:by|in|on|as) [A-Z]", task
    )
    return (
        bool(clause and not re.match(r"\w+ which\b", task)) or len(task.split()) > LONG_TASK_WORDS
    )


def asks_which_is_older(task: str) -> bool:
    return not (_AGED | _FRESH).isdisjoint(re.findall(r"[a-z]+", task))


def direct(task: str) -> str:
    """The task without "could you tell me", which would make it a question of yes or no."""
    polite = _POLITE.match(task)
    rest = task[polite.end() :] if polite else task
    if not polite or not polite[0] or not rest:
        return task
    if polite["tell"] and re.match(r"the\b", rest):
        return f"What is {rest.rstrip('?.')}?"
    return re.sub(r"^About\b", "Summarise", rest[0].upper() + rest[1:])


def as_question(predicate: str, subject: str) -> tuple[str, bool]:
    """A question of yes or no from "do not renew", and whether the predicate denied it."""
    plain, denials = re.subn(
        r"n['’]t\b| not\b|\bnever |(?<=^have )no |(?<=^has )no ", "", predicate, count=1
    )
    verb, _, rest = re.sub(r"^(?:wo|ca)\b", "do", plain).partition(" ")
    rest = rest.replace("themselves", "itself")
    if verb in _SINGULAR:
        return f"{_SINGULAR[verb]} {subject} {rest}?", bool(denials)
    if verb in ("has", "have") and rest.startswith("been "):
        return f"Has {subject} {rest}?", bool(denials)
    verb = "have" if verb == "has" else verb
    return f"Does {subject} {verb} {rest}".rstrip() + "?", bool(denials)


def threshold(task: str) -> tuple[Test, str] | None:
    """The test and the figure in "over 60 days" or "less than €500"."""
    for figure in find_numbers(task):
        before = re.search(r"(\w+)(?: than)? $", task[: figure.start])
        if before and before[1] in (_LOW | _HIGH | _BOUNDS.keys()) - _IN_TIME - {"least", "most"}:
            return _BOUNDS.get(before[1], "less" if before[1] in _LOW else "greater"), figure.of(
                task
            )
    return None


def comparison(task: str, find: str, *, of_dates: bool) -> Test | None:
    """The test that a task asks for. Older means a lower date, but a higher number."""
    said = set(re.findall(r"[a-z]+", task.lower()))
    if said & {"same", "equal", "identical"} or re.search(r"\bshare (?:an?|the)\b", task):
        return "same"
    if said & {"different", "differ"}:
        return "different"
    low, high = (_LOW | _AGED, _HIGH | _FRESH) if of_dates else (_LOW | _FRESH, _HIGH | _AGED)
    if of_dates and re.search(
        "start|join|open|found|begin|hire", find
    ):  # Longer means since earlier.
        low, high = low | {"longer", "longest"}, high - {"longer", "longest"}
    if bool(said & low) == bool(said & (high - {"more", "most"} if said & low else high)):
        return None
    if expected_type(task) == "yes_no" and "or" not in said:
        return "less" if said & low else "greater"
    return "lowest" if said & low else "highest"


def compared_property(task: str, *guesses: str) -> str:
    """What is compared: the noun after "the same", or else the first guess that names a property
    and not just a direction."""
    if shared := re.search(r"\b(?:same|different) ([a-z][a-z ]*?)(?= as\b| for\b|[?.,]|$)", task):
        return shared[1]
    directions = _LOW | _HIGH | _AGED | _FRESH | {"same", "different"}
    properties = [
        " ".join(word for word in guess.split() if word not in directions) for guess in guesses
    ]
    telling = (name for name in properties if terms(name) - terms("date year"))
    return next(telling, None) or next(filter(terms, properties), guesses[0])


def doer_in(task: str) -> str | None:
    """The role in "which has the owner who retired first", where no name stands beside it."""
    found = re.search(r"\bha(?:s|ve) the ([a-z]+) (?:who|that|from|\w+ed)\b", task)
    is_a_role = found and is_a_doer(found[1]) and found[1] not in _LOW | _HIGH | _AGED | _FRESH
    return found[1].removesuffix("s") if found and is_a_role else None


def arithmetic(task: str) -> str | None:
    """The operator, when the task asks for a total or a difference."""
    if re.search(r"\bhow (?:much|many \w+) (?:more|less|\w+er)\b", task, re.IGNORECASE):
        return "-"
    ranks = not (_LOW | _HIGH).isdisjoint(task.lower().split())
    return "+" if re.search(r"\b(?:together|combined|sum of|total)\b", task) and not ranks else None
