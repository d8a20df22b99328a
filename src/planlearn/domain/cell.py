"""A cell of a grid: the outcome of one run, or a person's word."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field, computed_field

from planlearn.domain.budget import Usage
from planlearn.domain.cell_history import CellEvent, Deed
from planlearn.domain.reading import Coverage, Missing, Reading
from planlearn.domain.record import Record
from planlearn.domain.review import Guess, Stretch, agree
from planlearn.domain.run import Run
from planlearn.domain.stamps import now
from planlearn.text.typed import AnswerType, Typed, ValueType, typed, why_untyped
from planlearn.text.words import shorten

CellStatus = Literal[
    "pending", "running", "answered", "unanswered", "partial", "failed", "cancelled"
]

DUE: tuple[CellStatus, ...] = ("pending", "running")
NOTHING_READ = Coverage(pages=0, of=0)
DOUBTFUL = 0.6
UNREAD_CONFIDENCE = 0.5
"""Of a run that read by other means than the reader's, before its score is counted."""

_IN_PLACE_OF_A_VALUE: dict[CellStatus | Missing, str] = {
    "pending": "Not asked yet",
    "running": "Not asked yet",
    "unanswered": "Not stated",
    "absent": "Not stated",
    "not_found": "Not found",
    "unverified": "Not verified",
    "partial": "Out of budget",
    "failed": "Failed",
    "cancelled": "Cancelled",
}
NOT_THERE = ("Not stated", "Not found")
NO_VALUE = frozenset(_IN_PLACE_OF_A_VALUE.values()).difference(NOT_THERE)
"""What a cell shows when nothing is known of its answer."""


class Quote(Record):
    source: str
    title: str = Field(default="", description="What the document is.")
    locator: str = Field(description="The page, section or line.")
    quote: str
    version: str = Field(default="", description="Names the exact text that it is from.")
    start: int = 0
    end: int = 0


class Answered(Record):
    """What a model made of a cell, where a person's word stands in its place."""

    shown: str
    text: str | None
    evidence: list[Quote] = []
    has_failed: bool = False


class Cell(Record):
    row: int
    column: int = Field(description="The position of its question.")
    row_id: str = ""
    column_id: str = ""
    task: str
    status: CellStatus = "pending"
    text: str | None = Field(default=None, description="The answer, as the source words it.")
    plain: str | None = Field(default=None, description="The same, as nothing but its value.")
    column_type: AnswerType | None = None
    missing: Missing | None = Field(default=None, description="Why it is `unanswered`.")
    reason: str = Field(default="", description="The model's, where it gave one.")
    evidence: list[Quote] = []
    read: Coverage | None = None
    confidence: float | None = Field(default=None, description="From 0 to 1. Check the low first.")
    note: str = Field(
        default="", description="What was looked for, that sources disagree, or why it failed."
    )
    confirmed: bool = Field(default=False, description="By a person. It is never overwritten.")
    edits: int = Field(default=0, description="How often a person, or its sources, changed it.")
    flagged: bool = Field(default=False, description="By a person, for another look.")
    confirmed_at: datetime | None = None
    confirmed_by: str | None = Field(default=None, description="Empty if they erased their data.")
    review_note: str = Field(default="", description="Why, in that person's words.")
    was_right: bool | None = Field(
        default=None, description="Whether the model had it so. Null if it had not been asked."
    )
    corrected_from: str | None = Field(default=None, description="What it showed before that.")
    outdated: bool = Field(default=False, description="Its sources have changed since.")
    since: Answered | None = Field(
        default=None, description="For a confirmed cell that is outdated: what they say now."
    )
    set_aside: str | None = Field(
        default=None, description="What a person confirmed here, when the question was another."
    )
    previous: str | None = Field(default=None, description="What it showed before it changed.")
    history: list[CellEvent] = Field(default=[], description="Oldest first.")
    run_id: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> bool | int | float | str | list[str] | None:
        """A number, true or false, a date as YYYY-MM-DD, a list or the text, as its column is."""
        value = self.typed.value if self.typed else None
        return list(value) if isinstance(value, tuple) else value

    @computed_field  # type: ignore[prop-decorator]
    @property
    def type(self) -> ValueType | None:
        return self.typed.type if self.typed else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unit(self) -> str:
        """Of a number: a currency code, "%", a unit of time, or empty."""
        return self.typed.unit if self.typed else ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def why_no_value(self) -> str:
        """For an answer that is not of its column's type."""
        is_untyped = self.text and not self.typed
        return why_untyped(self.text or "", self.column_type or "text") if is_untyped else ""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def needs_a_look(self) -> bool:
        """Flagged, outdated, doubtful or failed, at odds with a source, or newly asked."""
        is_doubtful = self.confidence is not None and self.confidence < DOUBTFUL
        has_a_note = self.status != "unanswered" and bool(self.note)
        is_odd = not self.confirmed and (is_doubtful or has_a_note)
        return self.flagged or self.outdated or self.set_aside is not None or is_odd

    @property
    def typed(self) -> Typed | None:
        return None if self.text is None else typed(self.plain or self.text, self.column_type)

    @property
    def shown(self) -> str:
        return self.text or _IN_PLACE_OF_A_VALUE[self.missing or self.status]

    @property
    def whose_word(self) -> str:
        return f"It was set to “{shorten(self.shown, 80)}” by {self.confirmed_by or 'someone'}."

    @property
    def has_changed(self) -> bool:
        return self.previous is not None and self.status in ("answered", "unanswered")


class StoredCell(Cell):
    """With what it takes to tell whether the cell must be done again."""

    key: str
    """The same wherever its row and its question move to."""
    round: int = 0
    """How often it has been made due again. Each round has a run of its own."""
    subjects: list[str] | None = None
    """The names that its run read about. None: any source may bear on it."""
    basis: str = ""
    """A digest of its task and of the sources that bore on it."""
    question: str = ""
    """The essence of its column's, before a row's values are put in."""
    instructions: str = ""
    """Its column's, when it was made due."""
    filled_from: str = ""
    """The same, for the model's answer, once a person's has taken its place."""
    read_anew: str = ""
    """The same, for what they say `since`."""
    outdated_by: str = ""
    """The same, as they were when it was last marked as outdated."""
    outdated_at: int = 0
    """Its `edits` then."""
    uncalibrated: float | None = None
    guessed: Answered | None = None
    """Before it was confirmed. Its quotes are kept only as places."""
    imported: str | None = None
    """What a file of reviewed answers last said of it, so that the same file undoes nothing."""
    was: Answered | None = None
    """Before it was made due, until its change has been told. Blank if its source has gone."""
    told: str = ""
    """Names what has been told of `since`."""
    to_teach: bool = False
    """Its question has yet to learn of a confirmation, or of one that was taken back."""
    read_from: list[str] = []
    """The names and versions of all that the values in its history were quoted from."""
    formula: str = ""
    """Its column's, with its row's values."""
    operands: dict[str, int | str] = {}
    """For a formula of other columns: each one's position, or the row's own value for it."""
    made_of: str = ""
    """A digest of what those were."""
    filled_at: datetime | None = None
    usage: Usage = Field(default_factory=Usage)

    @property
    def is_due(self) -> bool:
        """To be filled; or, if it is confirmed and outdated, to be read again beside that."""
        return self.status in DUE or (self.confirmed and self.outdated and self.since is None)

    @property
    def can_be_outdated(self) -> bool:
        return bool(self.basis) and (self.confirmed or self.status not in DUE)

    @property
    def all_quotes(self) -> list[Quote]:
        return [
            quote
            for one in (self, self.since, self.guessed, self.was)
            if one
            for quote in one.evidence
        ]

    @property
    def guess(self) -> Guess | None:
        if self.guessed is None or self.was_right is None or self.uncalibrated is None:
            return None
        was_blank = self.guessed.text is None
        return Guess(was_right=self.was_right, was_blank=was_blank, confidence=self.uncalibrated)

    @property
    def misled_by(self) -> Stretch | None:
        quotes = self.guessed.evidence if self.guessed and not self.was_right else []
        return Stretch(**dict(quotes[0])) if quotes and quotes[0].version else None

    def make_due(self) -> None:
        if self.status in ("answered", "unanswered"):
            self.previous = self.previous or self.shown
            said = Answered(shown=self.shown, text=self.text, evidence=self.evidence)
            self.was = None if self.confirmed else self.was or said
        self.unconfirm()
        self._clear()
        self.status, self.round = "pending", self.round + 1
        self.run_id = self.read = self.confidence = self.uncalibrated = None
        self.outdated = False

    def unconfirm(self) -> None:
        self.to_teach |= self.confirmed
        self.edits += self.confirmed
        self.confirmed, self.review_note = False, ""
        self.confirmed_at = self.was_right = self.corrected_from = self.guessed = self.since = None
        self.confirmed_by = None

    def hold_to(self, changed: str | None) -> None:
        """`changed` is the basis that it would have now, if its sources have changed."""
        if changed and not self.is_held_to(changed):
            self.outdated_by, self.outdated_at = changed, self.edits + 1
            self.edits += 1
        self.since = self.since if changed == self.read_anew else None
        self.outdated = bool(changed)

    def is_held_to(self, changed: str | None) -> bool:
        return changed == (self.outdated_by if self.outdated else None)

    def is_anothers(self, person: str) -> bool:
        return self.confirmed and self.confirmed_by != person

    def record(self, did: Deed, by: str, note: str = "", at: datetime | None = None) -> None:
        event = CellEvent(did=did, by=by, value=self.shown, note=note, at=at or now())
        self.history = [*self.history, event]  # A copy of the cell shares the old list.

    def take(self, run: Run) -> None:
        """The outcome of its run, which has ended."""
        statements = [one.text for section in run.sections for one in section.statements]
        text = run.short_answer or " ".join(statements) or run.lead
        self.text = text if run.status == "answered" else None
        self.status = "answered" if self.text else _STATUSES.get(run.status, "unanswered")
        self.evidence = [Quote(**dict(citation)) for citation in run.citations]
        why = run.error or (run.lead if run.status == "partial" or not run.notes else None)
        self.note = " ".join(filter(None, [None if self.text else why, *run.notes]))
        self.run_id, self.usage, self.filled_at = run.id, run.usage, run.created_at
        self._take_readings(run)
        if self.previous == self.shown:
            self.previous = None
        if self.status in ("answered", "unanswered"):
            self.record_filling(run.model, run.created_at)

    def is_news(self, text: str | None, note: str | None, quotes: Sequence[Quote]) -> bool:
        """Whether to confirm that would be a new word, and not the one that stands."""
        stands = self.confirmed and not self.outdated and text == self.text
        adds = note not in (None, self.review_note) or list(quotes) not in ([], self.evidence)
        return adds or not stands

    def confirm(
        self, by: str, text: str | None, note: str | None = None, quotes: Sequence[Quote] = ()
    ) -> None:
        """A person's word for its value. None: the sources do not state it. To agree with an
        earlier word leaves that one standing."""
        is_new = self.is_news(text, note, quotes) or not self.confirmed_by
        is_a_correction = text != self.text and self.status in ("answered", "unanswered")
        self.edits += is_new
        self.flagged, self.was = False, None
        if not self.confirmed and self.run_id and self.status in ("answered", "unanswered"):
            places = [one.model_copy(update={"quote": ""}) for one in self.evidence[:1]]
            self.guessed = Answered(shown=self.shown, text=self.text, evidence=places)
            self.filled_from = self.basis
        if self.guessed:
            self.was_right = agree(self.guessed.text, text, self.column_type)
        if text != self.text:
            was = self.shown if self.confirmed or self.guessed else None
            self.corrected_from = None if self.guessed and self.guessed.text == text else was
            is_reworded = text and self.text and agree(self.text, text, self.column_type)
            still = self.evidence if is_reworded else []
            self._clear()
            self.evidence = still
        if self.since and self.since.text == text:
            self.evidence = self.since.evidence
        self.evidence = list(quotes) or self.evidence
        self.text, self.status = text, "unanswered" if text is None else "answered"
        self.missing, self.note = (None, self.note) if text else ("absent", "")
        self.read, self.confidence = self.read or NOTHING_READ, 1.0
        self.confirmed, self.confirmed_at, self.to_teach = True, self.confirmed_at or now(), True
        self.outdated, self.since, self.previous, self.set_aside = False, None, None, None
        if is_new:
            kept = self.review_note if self.confirmed_by == by else ""
            self.confirmed_by, self.review_note = by, kept if note is None else note
            self.record("corrected" if is_a_correction else "confirmed", by, self.review_note)

    def drop_quotes(self) -> None:
        """With all else that was read from its sources. A person's own words stay."""
        self.evidence, self.reason, self.note = [], "", ""
        self.was = self.was and Answered(shown="", text=None)
        self.guessed = self.since = self.corrected_from = None
        self.read_from = []
        self.drop_past_values()

    def drop_past_values(self) -> None:
        self.previous = None
        for event in self.history:
            if event.did != "corrected" and event.value != self.shown:
                event.value = None

    def forget(self, person: str) -> None:
        """Their name and their notes. The values stay, since the grid is another's."""
        for event in (one for one in self.history if one.is_by(person)):
            event.by = event.note = ""
        if self.confirmed_by == person:
            self.confirmed_by = self.review_note = ""

    def record_filling(self, model: str, at: datetime) -> None:
        """Once for a run, and not if it only repeats the last one."""
        marks = (mark for one in self.evidence for mark in (one.source, one.version) if mark)
        self.read_from = list(dict.fromkeys([*self.read_from, *marks]))
        is_known = any(one.did == "filled" and one.at == at for one in self.history)
        last = [(one.did, one.value) for one in self.history[-1:]]
        if not is_known and last != [("filled", self.shown)]:
            self.record("filled", model, at=at)

    def _clear(self) -> None:
        self.text = self.plain = self.missing = None
        self.evidence, self.note, self.reason = [], "", ""

    def _take_readings(self, run: Run) -> None:
        """A plan of several lookups is as sure as the least sure of them."""
        steps = [step for step in run.plan.steps if step.readings]
        readings = [step.readings[0] for step in steps]
        own = readings[-1] if steps and run.plan.answer_from == [steps[-1].id] else None
        self.plain, self.reason = (own.plain, own.reason) if own and self.text else (None, "")
        self.missing = _why_missing(readings) if self.status == "unanswered" else None
        if own and self.missing:
            self.reason, self.note = own.reason, own.note if len(steps) == 1 else self.note
        if own and own.others and self.text:
            said = "; ".join(f"“{other.text}”, in {other.origin}" for other in own.others)
            self.note = f"{self.note} The other: {said}.".strip()
        self.read = Coverage(
            pages=sum(one.read.pages for one in readings), of=sum(one.read.of for one in readings)
        )
        otherwise = UNREAD_CONFIDENCE * (run.score or 0)
        sure = min((one.confidence for one in readings), default=otherwise)
        self.confidence = sure if self.status in ("answered", "unanswered") else 0.0
        self.uncalibrated = own.uncalibrated if own and own.uncalibrated else self.confidence


_STATUSES: dict[str, CellStatus] = {
    "partial": "partial",
    "failed": "failed",
    "cancelled": "cancelled",
}


def _why_missing(readings: list[Reading]) -> Missing:
    return next((one.missing for one in readings if one.missing), "not_found")
