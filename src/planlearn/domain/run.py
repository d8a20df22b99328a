"""A run: one task, what was done for it, and what came of it."""

import unicodedata
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from planlearn.domain.budget import Budget, Usage
from planlearn.domain.evidence import Evidence
from planlearn.domain.plan import Plan, Verdict
from planlearn.domain.reading import Assignment
from planlearn.domain.record import Record
from planlearn.domain.requests import Exchange, Reply, Request
from planlearn.domain.stamps import new_id, now
from planlearn.errors import UsageError

Status = Literal[
    "queued", "running", "waiting", "answered", "unanswered", "partial", "failed", "cancelled"
]
Stage = Literal["recall", "plan", "execute", "evaluate", "learn"]
Strategy = Literal["auto", "single", "candidates", "tree", "graph", "mcts"]

UNFINISHED: tuple[Status, ...] = ("queued", "running", "waiting")
RESUMABLE: tuple[Status, ...] = (*UNFINISHED, "partial", "failed")
MAX_TASK_CHARS = 4000


MARKS: dict[Verdict | None, str] = {"contradicted": "contradicted", "not_found": "not verified"}


class Citation(Evidence):
    n: int


class Statement(Record):
    text: str
    citations: list[int] = []
    inferred: bool = Field(default=False, description="No single quote states all of it.")
    verdict: Verdict | None = Field(default=None, description="Null if no model worded it.")

    @property
    def mark(self) -> str:
        return MARKS.get(self.verdict, "inferred" * self.inferred)

    def marked(self) -> str:
        numbers = "".join(f"[{n}]" for n in self.citations)
        return " ".join(filter(None, (self.text, self.mark and f"({self.mark})", numbers)))


class AnswerRow(Record):
    heading: str
    cells: list[Statement]


class AnswerTable(Record):
    columns: list[str]
    rows: list[AnswerRow]

    def lines(self, escaped: Callable[[str], str]) -> list[list[str]]:
        """Its header and its rows as text."""
        return [
            ["", *map(escaped, self.columns)],
            *(
                [escaped(row.heading)]
                + [one.model_copy(update={"text": escaped(one.text)}).marked() for one in row.cells]
                for row in self.rows
            ),
        ]


class Section(Record):
    heading: str | None = None
    statements: list[Statement]
    is_prose: bool = Field(default=False, description="Paragraphs, and not the points of a list.")
    table: AnswerTable | None = Field(default=None, description="A comparison, shown after them.")


class Checked(Record):
    """One statement of a draft, and what the sources say of it."""

    text: str
    verdict: Verdict
    citations: list[Citation]


class Answer(Record):
    answer: str = Field(default="", description="The whole answer as text.")
    short_answer: str | None = Field(default=None, description="The bare value; null for a report.")
    lead: str | None = Field(default=None, description="What is said first, in place of a value.")
    sections: list[Section] = Field(default=[], description="The answer's cited statements.")
    notes: list[str] = Field(default=[], description="What was not read, not found or left out.")
    citations: list[Citation] = []

    def checked(self) -> list[Checked]:
        return [
            Checked(
                text=one.text,
                verdict=one.verdict,
                citations=[cited for cited in self.citations if cited.n in one.citations],
            )
            for section in self.sections
            for one in section.statements
            if one.verdict
        ]


class Turn(Record):
    """An earlier exchange in a conversation."""

    said: str
    answer: str = ""


class Feedback(Record):
    """A person's verdict on a run."""

    verdict: Literal["good", "bad"]
    answer: str | None = Field(
        default=None, max_length=MAX_TASK_CHARS, description="The right one."
    )
    note: str | None = Field(default=None, max_length=MAX_TASK_CHARS)

    def in_words(self) -> list[str]:
        is_right = self.verdict == "good"
        return [
            f"Marked as {'right' if is_right else 'wrong'}.",
            *[f"The right answer: {self.answer}"] * bool(self.answer and not is_right),
            *[f"Note: {self.note}"] * bool(self.note),
        ]


class Exercise(Record):
    """What a practice run is held to. It scores plans, and no model is told of it."""

    run_id: str = Field(description="The run that went wrong.")
    right: str | None = Field(description="The user's correction, if there is one.")
    wrong: str | None = Field(description="The answer that they marked wrong, if they did.")
    planner: str = Field(description="The setting of the model that plans.")


class RunOptions(Record):
    source_ids: list[str] | None = Field(default=None, description="Null: the whole library.")
    memory: bool = True
    web: bool = Field(default=False, description="It may search the web.")
    model: str | None = Field(default=None, description="The model setting that it began with.")
    budget: Budget = Budget()
    strategy: Strategy = Field(default="auto", description="How it searches for a plan.")
    practice: Exercise | None = Field(default=None, description="Set for a practice run.")
    attended: bool = Field(default=False, description="It has a person, and may wait for them.")
    review: bool = Field(default=False, description="Each plan waits for approval.")
    cell: Assignment | None = Field(default=None, description="Set for a cell of a grid.")
    draft: str | None = Field(default=None, description="Set for a run that checks this text.")
    served: bool = Field(default=False, description="A server began it, and resumes it.")
    own_key: bool = Field(default=False, description="It runs on the caller's key, and no other.")
    history: list[Turn] = Field(default=[], description="The caller's own, kept until recall.")

    @property
    def plain_cell(self) -> Assignment | None:
        """Such a run is one lookup, and so has no plan to recall, mend or learn."""
        return self.cell if self.cell and self.cell.is_plain else None

    @property
    def has_one_plan(self) -> bool:
        return bool(self.plain_cell or self.draft)


class Run(Answer):
    id: str = Field(default_factory=new_id)
    task: str
    question: str | None = Field(default=None, description="A follow-up, made to stand alone.")
    constraints: list[str] = Field(default=[], description="Asked for earlier in the conversation.")
    overruled: dict[str, str] = Field(
        default={}, description="By digests: what no longer holds here, and the constraint why."
    )
    language: str = Field(default="en", description="That of its task, as a code such as `de`.")
    acknowledged: list[str] = Field(default=[], description="What it has to say of its message.")
    save_as: str | None = Field(default=None, description="The file that its answer is to go to.")
    conversation_id: str = Field(default_factory=new_id)
    agent: str | None = Field(default=None, description="Set if it only records another's call.")
    unheard: str | None = Field(
        default=None,
        description="Until that call is learned from, a digest of its server's address.",
    )
    status: Status = "queued"
    stage: Stage | None = None
    error: str | None = None
    waiting_for: Request | None = Field(default=None, description="Set while it is `waiting`.")
    exchanges: list[Exchange] = Field(default=[], description="What it waited for before.")
    plan: Plan = Field(default_factory=Plan)
    earlier_plans: list[Plan] = Field(default=[], description="The other branches of its search.")
    moves_made: list[str] = Field(default=[], description="Where it has looked for other plans.")
    replan_reason: str | None = Field(default=None, description="Set while a new plan is due.")
    outages: list[str] = Field(default=[], description="What was down. Such a run teaches nothing.")
    memories_used: list[str] = []
    memories_learned: list[str] = []
    score: float | None = Field(default=None, description="How it fared in its own checks, 0 to 1.")
    feedback: Feedback | None = None
    effects: list[str] = Field(
        default=[], description="In the reply to a verdict: what it changed."
    )
    usage: Usage = Field(default_factory=Usage)
    model: str = ""
    options: RunOptions = Field(default_factory=RunOptions)
    created_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None

    @property
    def goal(self) -> str:
        """What is researched: the task, with whatever it left to the conversation filled in."""
        return self.question or self.task

    @property
    def branches(self) -> list[Plan]:
        """Every plan that it has tried, in that order."""
        return sorted([*self.earlier_plans, self.plan], key=lambda plan: plan.branch.number)

    @property
    def did_research(self) -> bool:
        """False for one that only reworded or saved the answer of another."""
        return self.plan.branches_tried > 0

    @property
    def has_asked_to_change(self) -> bool:
        """Then its plan stands: another could repeat a call, or get round a denial."""
        return any(exchange.request.kind == "call" for exchange in self.exchanges)

    @property
    def warning(self) -> list[str]:
        """What must come before its answer wherever that is shown, once it is marked wrong."""
        return self.feedback.in_words() if self.feedback and self.feedback.verdict == "bad" else []

    @property
    def standing(self) -> str:
        """Its status, unless a person has overruled that."""
        return "marked wrong" if self.warning else self.status

    def again(self, options: RunOptions) -> "Run":
        """The same task in its conversation. What was understood of it is not asked again."""
        run = Run(task=self.task, conversation_id=self.conversation_id, options=options)
        run.options.memory &= self.options.memory
        if self.did_research or (self.stage and not self.plan.steps):
            run.question, run.language, run.save_as = self.goal, self.language, self.save_as
        return run

    def is_cancelled_by(self, reply: Reply) -> bool:
        """Without a call, or without a further plan, it can still end with what it has."""
        kind = self.waiting_for and self.waiting_for.kind
        can_end = kind == "call" or (kind == "plan" and self.earlier_plans)
        return reply.decision == "reject" and not can_end

    def wait_for(self, request: Request) -> Request:
        """Gives the request with its number."""
        self.withdraw_unfinished()
        self.set_status("waiting")
        self.waiting_for = request.model_copy(update={"number": len(self.exchanges) + 1})
        return self.waiting_for

    def set_status(self, status: Status) -> None:
        self.status, self.waiting_for = status, None
        self.finished_at = None if status in UNFINISHED else now()
        if status not in RESUMABLE:
            self.options.history = []

    def note_outage(self, outage: str) -> None:
        if outage not in self.outages:
            self.outages.append(outage)

    def set_answer(self, answer: Answer) -> None:
        for name in Answer.model_fields:
            setattr(self, name, getattr(answer, name))

    def add_notes(self, notes: list[str]) -> None:
        if new := [note for note in notes if note not in self.notes]:
            self.answer += ("\n" if self.notes else "\n\n") + "\n".join(new)
            self.notes = [*self.notes, *new]

    def withdraw_unfinished(self) -> None:
        """For a run that stopped early: no step is under way, and no unchecked answer stands."""
        self.set_answer(Answer())
        for step in self.plan.steps:
            if step.status == "running":
                step.status = "pending"


class Totals(BaseModel):
    """All of one user's runs together."""

    runs: int
    answered: int
    replayed: int
    conversations: int
    messages: int = Field(description="Tasks and answers.")
    tokens: int
    cost_usd: float = Field(description="Of the runs whose price is known.")


def check_task(task: str) -> str:
    """The task as it will be stored, or an error that says what is wrong with it."""
    if len(task) > MAX_TASK_CHARS:
        raise UsageError(
            f"The task is too long: {len(task):,} characters, and the limit is {MAX_TASK_CHARS:,}. "
            "Put long text in a file and add it as a source."
        )
    task = printable(task).strip()
    if not task:
        raise UsageError("The task is empty. Ask a question, or name a topic to research.")
    return task


def printable(text: str) -> str:
    return "".join(
        letter
        for letter in text
        if letter in "\n\t" or unicodedata.category(letter) not in ("Cc", "Cs")
    )
