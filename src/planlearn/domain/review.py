"""A person's word on one answer, and what a question has learned from such words."""

import re
from datetime import datetime

from pydantic import Field

from planlearn.domain.figure import Line
from planlearn.domain.record import Record
from planlearn.domain.stamps import new_id, now
from planlearn.text.typed import AnswerType, items_in, typed
from planlearn.text.values import same_value
from planlearn.text.words import one_line

_SLOT = re.compile(r"\{[^{}]*\}")


class Guess(Record):
    """How the model's answer fared, which it gave before it had seen the review."""

    was_right: bool
    was_blank: bool
    confidence: float = Field(description="Before any calibration.")


class Stretch(Record):
    """Points at a source's text, and holds none of it."""

    version: str
    start: int
    end: int


class Review(Record):
    id: str = Field(default_factory=new_id)
    cell: str = Field(description="The key of its cell, which may be gone.")
    row: str = Field(description="What its row is called.")
    task: str
    text: str | None = Field(description="Null: the documents do not state it.")
    quotes: list[str] = []
    lines: dict[str, Line] = Field(default={}, description="What a formula's inputs were there.")
    note: str = ""
    by: str = Field(default="", description="Who made it, if that was in another's grid.")
    sources: list[str] = Field(default=[], description="The ids of its documents' sources.")
    contents: list[str] = Field(default=[], description="Digests of those files, as reviewed.")
    misled_by: Stretch | None = Field(default=None, description="What a wrong answer quoted.")
    guess: Guess | None = None
    at: datetime = Field(default_factory=now)

    def repeats(self, earlier: "Review") -> bool:
        """Whoever or whatever takes the earlier one with it, when erased, takes this one too."""
        is_same = (self.text, self.note, self.by) == (earlier.text, earlier.note, earlier.by)
        return is_same and set(self.sources).issuperset(earlier.sources)

    @property
    def has_a_clause(self) -> bool:
        """A bare "no" is what people write where there is none."""
        return bool(self.quotes) or (self.text or "no").lower() != "no"


class Teaching(Record):
    """What counts as an answer to a question. Its reviews are kept beside it."""

    type: AnswerType = "text"
    heading: str = ""
    own: str = Field(default="", description="A person's guideline, which no model changes.")
    rules: list[str] = Field(default=[], description="What the planner model has added to it.")
    ruled_at: datetime | None = Field(default=None, description="When it last did.")
    shows_examples: bool = Field(default=True, description="False if they did harm in a trial.")
    tried_on: int = Field(default=0, description="Reviews that it had when a rule was last tried.")

    @property
    def guideline(self) -> str:
        return " ".join(filter(None, (self.own, *self.rules)))


def essence(question: str) -> str:
    """Equal for two wordings that differ only in case, spacing or the mark at their end."""
    return one_line(question).casefold().rstrip("?？؟.。!！: ")


def wording_of(question: str) -> str:
    """Equal for questions that ask the same of any row, whatever its columns are called."""
    return essence(_SLOT.sub("{}", question))


def slots_in(question: str) -> int:
    return len(set(_SLOT.findall(question)))


def agree(one: str | None, other: str | None, kind: AnswerType | None) -> bool:
    """Whether two answers say the same. A "no" says no more than a blank does."""
    blanks = (None, "no") if kind == "yes_no" else (None,)
    one, other = (text and text.casefold() for text in (one, other))
    if one is None or other is None or one == other:
        return one == other or (one in blanks and other in blanks)
    if kind == "list":
        return sorted(items_in(one)) == sorted(items_in(other))
    values = typed(one, kind), typed(other, kind)
    is_as_long = one.count(", ") == other.count(", ")  # "Acme" is not "Acme, Bolt".
    return bool(values[0] and values[0] == values[1]) or bool(is_as_long and same_value(one, other))
