"""A wording is a task with slots. This matches a new task to one, in code."""

import re
from functools import lru_cache

from planlearn.text.words import STOP_WORDS, one_line, word_set

SLOT = re.compile(r"\{((?:name|number)\d*|year(?:_less_\d)?)\}")
MAX_SLOT_CHARS = 120
STAND_INS = {"name": "Lumo", "name2": "Arko", "name3": "Vela", "name4": "Tiro"}
STAND_INS |= {"number": "12", "number2": "34", "number3": "56", "number4": "78"}
STAND_INS |= {"year": "2039"} | {f"year_less_{back}": str(2039 - back) for back in range(1, 10)}
"""What a model is shown in a wording's slots."""

_PARTICLES = word_set("of the de del la le van von der da di bin al y")
_POSSESSIVE = re.compile(r"['’]s?\s+[a-z]|['’]s$")
_NUMBER = r"\d+(?:[.,]\d+)*"
_YEAR = r"(?<![\d.,])(?:19|20)\d\d(?!\d|[.,]\d)"
_WORD = (
    r"(?!I [a-z]|I'[a-z])[^\W_a-z]"
    r"(?:[\w&/+#-]|[.']+(?=\w)(?!s\b)|(?<=\b\w)\.|(?<=\b\w\w)\.(?= [A-Z]))*"
)
_JOINT = rf"[,:!?]| [&–-]|(?: (?:{'|'.join(sorted(_PARTICLES))}))+(?= \D)"
_VALUE = re.compile(rf"(?<=[ “\"]){_WORD}(?:(?:{_JOINT})? {_WORD})*[!?]*(?: \([^()]*\))?")
_ANY_REPORT = re.compile(
    r"^(?:research|explain|write a report (?:on|about)) (?:(?:the )?best practices \w+ )?",
    re.IGNORECASE,
)


def normal(task: str) -> str:
    """The task without the differences that change nothing: spacing, curly quotes, a final mark."""
    return one_line(task).replace("’", "'").rstrip("?.! ")


def anchor(wording: str) -> str:
    """The longest fixed stretch of a wording. Any task that matches it has this in it."""
    return max(SLOT.split(normal(wording))[::2], key=len).lower()


def split(wording: str, task: str) -> dict[str, str] | None:
    """What the task has in place of each slot, if it has the rest of the wording."""
    task = normal(task)
    if len(task) > len(wording) + MAX_SLOT_CHARS * len(set(SLOT.findall(wording))):
        return None
    # The wording's own case comes first, which tells its "and" from the "And" in a title.
    attempts = (_regex(wording, flags).fullmatch(task) for flags in (re.NOFLAG, re.IGNORECASE))
    values = next((found.groupdict() for found in attempts if found), None)
    if values is None or "year" not in values:
        return values
    years = years_to(int(values["year"]))
    return (
        values | years
        if all(values.get(slot, years[slot]) == years[slot] for slot in years)
        else None
    )


def years_to(last: int) -> dict[str, str]:
    """A year's slot, and those of the years before it, which follow from it."""
    return {"year": str(last)} | {f"year_less_{back}": str(last - back) for back in range(1, 10)}


def wording_of(task: str) -> tuple[str, dict[str, str]]:
    """A guess from capitals alone: the task with slots, and the value of each."""
    task, values = normal(task), dict[str, str]()

    def slot_for(found: re.Match[str]) -> str:
        value = found[0]
        kind = "number" if re.fullmatch(_NUMBER, value) else "name"
        if kind == "name" and not any(map(str.isupper, value)):
            return value
        count = sum(slot.startswith(kind) for slot in values)
        slot = next((slot for slot in values if values[slot] == value), slot_name(kind, count))
        values[slot] = value
        return f"{{{slot}}}"

    return _VALUE.sub(slot_for, task), values


def slot_name(kind: str, earlier: int) -> str:
    return f"{kind}{earlier + 1}" if earlier else kind


def masked(text: str, values: dict[str, str]) -> str:
    """The text with each value put back in its slot."""
    for slot in sorted(values, key=lambda slot: (slot.startswith("year"), -len(values[slot]))):
        # A year may be part of a word: "FY2031".
        is_a_year = slot.startswith("year")
        value = re.compile(f"(?={values[slot]}){_YEAR}") if is_a_year else whole(values[slot])
        text = value.sub(f"{{{slot}}}", text)
    return text


def whole(value: str) -> re.Pattern[str]:
    """Finds the value, but not as part of a longer word or number."""
    spelled = re.escape(value.replace("’", "'")).replace("'", "['’]")
    return re.compile(rf"(?<![\w{{])(?<!\d[.,]){spelled}(?![\w}}]|[.,]\d)", re.IGNORECASE)


def is_capitalised(value: str, text: str) -> bool:
    """Whether the text writes it as a name."""
    found = (one[0].split() for one in whole(value).finditer(text))
    return any(parts[0][0].isupper() and parts[-1][0].isupper() for parts in found)


def gist(wording: str) -> str:
    """What an embedder is shown of a wording: no names, and no words that any report shares."""
    return _ANY_REPORT.sub("", SLOT.sub("X", normal(wording))).casefold()


def is_plain_name(value: str) -> bool:
    """False for anything that could carry a qualifier or a second question along with the name:
    "Acme in 2024", "Acme's parent", "the former Acme", "Acme and Bolt"."""
    if re.search(r"[{}?;]", value) or _POSSESSIVE.search(value):
        return False
    parts = re.sub(r"\s\([^()]*\)$", "", value).split()
    if not parts:
        return False
    if value.islower():
        return len(parts) == 1 and parts[0] not in STOP_WORDS
    lower = [part for part in parts if part[0].islower() and part.islower()]
    dated = len(parts) > 2 and parts[-2] in lower and parts[-1][0].isdigit()
    return (
        set(lower) <= _PARTICLES and parts[0] not in lower and parts[-1] not in lower and not dated
    )


def may_be_more_than_a_name(value: str) -> bool:
    """Only a source can tell that "Acme (per month)", "Acme, Bolt" or "CEO of Acme" is no name."""
    return bool(re.search(r"[(,]| (?:and|or|of|in|for) ", value, re.IGNORECASE))


@lru_cache(maxsize=1024)
def _regex(wording: str, flags: re.RegexFlag) -> re.Pattern[str]:
    pattern, seen = "", set()
    for index, piece in enumerate(SLOT.split(normal(wording))):
        if index % 2 == 0:
            pattern += re.escape(piece)
        elif piece in seen:
            pattern += f"(?P={piece})"
        else:
            seen.add(piece)
            kinds = {"number": _NUMBER, "year": _YEAR, "name": f".{{1,{MAX_SLOT_CHARS}}}?"}
            value = next(kinds[kind] for kind in kinds if piece.startswith(kind))
            pattern += f"(?P<{piece}>{value})"
    return re.compile(pattern, flags)
