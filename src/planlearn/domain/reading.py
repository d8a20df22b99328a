"""What the reader is asked, and what it answers."""

from typing import Literal

from pydantic import Field

from planlearn.domain.evidence import Evidence
from planlearn.domain.record import Record
from planlearn.text.typed import AnswerType

Missing = Literal["absent", "not_found", "unverified"]
"""Why there is no answer: all was read, and it is not there; it is not in the part that was read;
or a reply came that its quote did not bear out."""


class Example(Record):
    """A clause of another document, and what a person said that it answers."""

    clause: str
    answer: str | None = Field(description="Null: it looks like an answer, and is none.")
    note: str = ""


class Question(Record):
    text: str
    type: AnswerType = "text"
    choices: list[str] = []
    heading: str = Field(default="", description="A name for what it asks, which helps to find it.")
    guideline: str = Field(default="", description="What counts as an answer.")
    wording: str = Field(default="", description="Its column's, under which it is learned.")
    examples: list[Example] = Field(default=[], exclude=True)
    """They are never stored with a run, which would outlive their sources."""

    @property
    def quotes(self) -> list[str]:
        """Where a person found its answer before."""
        return [
            one.clause for one in self.examples if one.clause and one.answer not in (None, "no")
        ]


class Coverage(Record):
    """How much of some documents a model was shown. A page counts if any of it was."""

    pages: int
    of: int


class Quoted(Record):
    text: str = Field(description="As the source words it.")
    evidence: list[Evidence]

    @property
    def origin(self) -> str:
        first = self.evidence[0]
        return f"“{first.title}” ({first.dated or 'undated'}), {first.locator}"


class Reading(Record):
    answer: Quoted | None = None
    plain: str | None = Field(
        default=None, description="The answer as nothing but a value of its type, if it is one."
    )
    others: list[Quoted] = Field(default=[], description="What other clauses say instead.")
    missing: Missing | None = None
    reason: str = ""
    note: str = Field(default="", description="What code has to say of it.")
    read: Coverage
    confidence: float = Field(ge=0, le=1)
    uncalibrated: float | None = Field(default=None, description="If reviews have changed that.")
    lines: dict[str, str] = Field(
        default={}, description="For each input of a formula, the line that was taken, if any."
    )


class Assignment(Record):
    """What a grid asks of a cell's run."""

    question: Question
    is_plain: bool = Field(description="It is one lookup, and needs no planner.")
    about: str = Field(default="", description="The name by which its documents are chosen.")
    formula: str = Field(default="", description="It is this, and no lookup.")
    own_sources: list[str] = Field(default=[], description="Or those of a folder's row.")
    beside: list[Question] = Field(default=[], description="Of its row, to be read along with it.")
    given: Reading | None = Field(default=None, description="Another cell's run has read it.")
