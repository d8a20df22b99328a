"""A grid: the same questions for every row. Each cell is the outcome of one run."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field, computed_field

from planlearn.core.budget import Budget, Usage
from planlearn.core.record import Record
from planlearn.core.run import Correction, Run
from planlearn.core.stamps import now
from planlearn.core.typed import Typed, ValueType, typed

GridStatus = Literal["filling", "stopped", "done"]
CellStatus = Literal[
    "pending", "running", "answered", "unanswered", "partial", "failed", "cancelled"
]

DUE: tuple[CellStatus, ...] = ("pending", "running")
MAX_CELLS = 20_000
MAX_QUESTIONS = 100
FIRST_ROWS = 3
"""They go one at a time, so that the rest find the plans made and need not each make them."""
NOT_STATED = "Not stated"
CELL_RUN = "grid/"
"""How the key of a cell's run begins."""

_IN_PLACE_OF_A_VALUE: dict[CellStatus, str] = {
    "pending": "Not asked yet",
    "running": "Not asked yet",
    "unanswered": NOT_STATED,
    "partial": "Out of budget",
    "failed": "Failed",
    "cancelled": "Cancelled",
}


class GridQuestion(Record):
    heading: str
    text: str = Field(description="It names the rows' columns in braces.")


class GridBudget(Record):
    """For one filling of the whole grid. Each cell also has a run's usual budget."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_tokens: int | None = Field(default=None, gt=0)
    max_seconds: float | None = Field(default=None, gt=0)
    max_cost: float = Field(default=5.0, ge=0)

    def for_runs(self, spent: Usage) -> Budget:
        """What is left of it, without the time, which is by the clock and no sum of the runs'."""
        endless = 10**15
        return Budget(
            max_tokens=max((self.max_tokens or endless) - spent.tokens, 1),
            max_seconds=endless,
            max_cost=max(self.max_cost - (spent.cost_usd or 0), 0),
        )


class Definition(Record):
    """What a grid asks, and of which sources. It has paths, so it is never sent to a caller."""

    name: str
    questions: list[GridQuestion]
    columns: list[str]
    rows: list[list[str]]
    folder: str | None = None
    """If set, the rows are found in it anew at each filling."""
    on_disk: bool = False
    """The folder is a path, and not the start of some sources' names."""
    reads: list[str] | None = None
    """Ids and paths of the sources that every row may read. None: the whole library."""
    left_out: list[str] = []
    """The paths of the grid's own files, which are no evidence."""
    web: bool = False
    known_as: dict[str, str] = {}
    """For each heading that it has had, the name that the column's cells are kept under."""


class Quote(Record):
    source: str
    locator: str = Field(description="The page, section or line.")
    quote: str


class Cell(Record):
    row: int
    column: int = Field(description="The position of its question.")
    task: str
    status: CellStatus = "pending"
    text: str | None = Field(default=None, description="The answer, as the source words it.")
    evidence: list[Quote] = []
    note: str = Field(
        default="", description="What was looked for, that sources disagree, or why it failed."
    )
    confirmed: bool = Field(default=False, description="By a person. It is never overwritten.")
    outdated: bool = Field(default=False, description="Its sources changed after it was confirmed.")
    previous: str | None = Field(default=None, description="What it showed before it changed.")
    run_id: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def value(self) -> bool | int | float | str | None:
        """A number, true or false, a date as YYYY-MM-DD, or else the text."""
        return self.typed.value if self.typed else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def type(self) -> ValueType | None:
        return self.typed.type if self.typed else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unit(self) -> str:
        """Of a number: a currency code, "%", a unit of time, or empty."""
        return self.typed.unit if self.typed else ""

    @property
    def typed(self) -> Typed | None:
        return None if self.text is None else typed(self.text)

    @property
    def shown(self) -> str:
        return self.text or _IN_PLACE_OF_A_VALUE[self.status]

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
    correction: Correction | None = None
    usage: Usage = Field(default_factory=Usage)

    def make_due(self) -> None:
        self._remember_what_it_showed()
        self.status, self.round = "pending", self.round + 1
        self.text, self.evidence, self.note, self.run_id = None, [], "", None
        self.confirmed = self.outdated = False
        self.correction = None

    def take(self, run: Run) -> None:
        """The outcome of its run, which has ended."""
        statuses: dict[str, CellStatus] = {status: status for status in _IN_PLACE_OF_A_VALUE}
        statements = [one.text for section in run.sections for one in section.statements]
        text = run.short_answer or " ".join(statements) or run.lead
        self.text = text if run.status == "answered" else None
        self.status = "answered" if self.text else statuses.get(run.status, "unanswered")
        self.evidence = [Quote(**dict(citation)) for citation in run.citations]
        why = run.error or (run.lead if run.status == "partial" or not run.notes else None)
        self.note = " ".join(filter(None, [None if self.text else why, *run.notes]))
        self.run_id, self.usage = run.id, run.usage
        if self.previous == self.shown:
            self.previous = None

    def confirm(self, text: str | None) -> None:
        """A person's word for its value. None: the sources do not state it."""
        if text != self.text:
            self.evidence, self.note, self.correction = [], "", None
        self.text, self.status = text, "unanswered" if text is None else "answered"
        self.confirmed, self.outdated, self.previous = True, False, None

    def _remember_what_it_showed(self) -> None:
        if self.status in ("answered", "unanswered"):
            self.previous = self.shown


class Estimate(Record):
    """For the cells that were left after the first rows."""

    cells: int
    seconds: float
    tokens: int
    cost_usd: float | None = Field(description="Null when the price is unknown.")


class Grid(Record):
    id: str
    name: str
    status: GridStatus = "stopped"
    message: str | None = Field(default=None, description="Why it stopped.")
    columns: list[str] = Field(default=[], description="Those that the rows came with.")
    questions: list[GridQuestion] = []
    counts: dict[CellStatus, int] = Field(default={}, description="Its cells, by status.")
    estimate: Estimate | None = None
    budget: GridBudget = GridBudget()
    preview: bool = Field(default=False, description="It stops after the first rows.")
    spent: Usage = Field(default_factory=Usage, description="By the runs of its last filling.")
    served: bool = Field(default=False, description="A server fills it, and resumes it.")
    own_key: bool = Field(default=False, description="It runs on the caller's key, and no other.")
    revision: int = Field(default=0, description="It rises with each change to a cell.")
    laid_out: int = Field(default=0, description="The revision at which its rows last changed.")
    begun_at: datetime = Field(default_factory=now, description="Of its last filling.")
    created_at: datetime = Field(default_factory=now)

    @property
    def is_resumed(self) -> bool:
        """Whether a server goes on with its filling after a death."""
        return self.served and not self.own_key

    @property
    def left(self) -> int:
        return sum(self.counts.get(status, 0) for status in DUE)


class GridContents(Grid):
    rows: list[list[str]] | None = Field(description="Null when only changed cells are sent.")
    cells: list[Cell] = Field(description="Row by row.")
