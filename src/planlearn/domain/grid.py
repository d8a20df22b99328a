"""A grid: the same questions for every row. Each cell is the outcome of one run."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from planlearn.domain.budget import Budget, Usage
from planlearn.domain.cell import DUE, Cell, CellStatus
from planlearn.domain.reading import Question
from planlearn.domain.record import Record
from planlearn.domain.sharing import Shareable
from planlearn.domain.stamps import now
from planlearn.text.typed import AnswerType

GridStatus = Literal["filling", "stopped", "done"]

_NO_SLOTS = str.maketrans("{}", "[]")

MAX_CELLS = 20_000
MAX_QUESTIONS = 100
FIRST_ROWS = 3
"""They go one at a time, so that the rest find the plans made and need not each make them."""
CELL_RUN = "grid/"
"""How the key of a cell's run begins."""


class GridQuestion(Record):
    """A column of answers."""

    id: str = Field(default="", description="It stays through a move, a new heading or an edit.")
    heading: str
    text: str = Field(description="It names the rows' columns in braces.")
    type: AnswerType | None = Field(default=None, description="Null until it has been inferred.")
    type_is_set: bool = Field(default=False, description="By a person, and not inferred.")
    choices: list[str] = []
    guideline: str = Field(default="", description="What counts as an answer.")
    is_plain: bool | None = Field(default=None, description="One lookup answers it, with no plan.")
    is_a_twin: bool = Field(default=False, description="Another column is worded alike.")

    @property
    def learned_as(self) -> str:
        """What is learned of it serves any column that has this wording."""
        choices = f" ({'; '.join(self.choices)})" * bool(self.choices)
        return f"{self.heading.translate(_NO_SLOTS)}: " * self.is_a_twin + self.text + choices

    @property
    def instructions(self) -> str:
        """All that a person has said of it beside its words. A change makes its cells due."""
        said = [self.type if self.type_is_set else "", *self.choices, self.guideline]
        return "\n".join(filter(None, said))

    def asked(self, task: str) -> Question:
        """As the reader is asked it, with one row's values in `task`."""
        return Question(
            text=task,
            type=self.type or "text",
            choices=self.choices,
            heading="" if self.heading == self.text else self.heading,
            guideline=self.guideline,
            wording=self.learned_as,
        )


class KnownRow(Record):
    """What it takes to tell a row again, wherever it has moved to."""

    id: str
    label: str
    """Its name in the folder, or a digest of the values that the questions name."""
    mark: str
    """A digest of its files' contents, or of all its values."""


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
    made_from: list[str] = []
    """Those of them that hold its rows and its questions."""
    known_by: str = ""
    """For one made from files: the path of its rows, or the name that it was given."""
    checked: str = ""
    """Names the library as it was when its cells were last held to it."""
    exported_to: list[str] = []
    notes: list[str] = []
    web: bool = False
    memory: bool = True
    row_ids: list[str] = []
    known_rows: list[KnownRow] = []
    known_questions: list[GridQuestion] = []
    """With those that are gone, in case they come back."""
    told_rows: dict[str, str] = {}
    """Its `row_names`, when its changes were last told."""

    @property
    def row_names(self) -> dict[str, str]:
        return {id_: values[0] for id_, values in zip(self.row_ids, self.rows, strict=False)}


class Estimate(Record):
    """For the cells that were left after the first rows."""

    cells: int
    seconds: float
    tokens: int
    cost_usd: float | None = Field(description="Null when the price is unknown.")


class Grid(Shareable):
    id: str
    name: str
    status: GridStatus = "stopped"
    message: str | None = Field(default=None, description="Why it stopped.")
    columns: list[str] = Field(default=[], description="Those that the rows came with.")
    questions: list[GridQuestion] = []
    notes: list[str] = Field(default=[], description="What was set aside of what it was given.")
    folder: str | None = Field(
        default=None, description="Set if its rows are a folder's: its name."
    )
    on_disk: bool = Field(default=False, description="That folder is on the server.")
    source_ids: list[str] | None = Field(
        default=None, description="That every row reads. Null: all."
    )
    memory: bool = Field(default=True, description="It uses and adds to what is learned.")
    outdated: int = Field(default=0, description="Cells whose sources have changed since.")
    rows_changed: bool = Field(default=False, description="Its folder has other documents now.")
    counts: dict[CellStatus, int] = Field(default={}, description="Its cells, by status.")
    estimate: Estimate | None = None
    budget: GridBudget = GridBudget()
    preview: bool = Field(default=False, description="It stops after the first rows.")
    only_column: int | None = Field(default=None, description="It fills no other.")
    spent: Usage = Field(default_factory=Usage, description="By the runs of its last filling.")
    spent_before: Usage = Field(default_factory=Usage, description="Earlier in that month.")
    ran_out: bool = Field(default=False, description="Its last filling did, of its budget.")
    watched: bool = Field(default=False, description="Servers and workers keep it current.")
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
    def spent_this_month(self) -> Usage:
        """What has no known price counts as free, so that it hides no other cost."""
        if f"{self.begun_at:%Y-%m}" != f"{now():%Y-%m}":
            return Usage()
        priced = self.spent.model_copy(update={"cost_usd": self.spent.cost_usd or 0})
        return self.spent_before + priced

    @property
    def left(self) -> int:
        return sum(self.counts.get(status, 0) for status in DUE)


class Located(Record):
    """How a column's ranker did on reviewed documents that it was not fitted to."""

    reviews: int = Field(description="That it learned from.")
    first: int = Field(description="Documents in which it put the reviewed clause first.")
    of: int


class ColumnLearning(Record):
    column_id: str
    reviewed: int
    outcomes: list[bool] = Field(
        description="For each that the model had filled before it was reviewed, in the order of "
        "the reviews: whether it was right."
    )
    memory_id: str | None = Field(default=None, description="Its question's, on the Memory page.")
    guideline: str = Field(default="", description="What that has learned, beside the column's.")
    found: Located | None = Field(default=None, description="Null while it has no ranker.")
    redo: Estimate | None = Field(default=None, description="To do its unconfirmed cells again.")
    is_behind: bool = Field(
        default=False, description="Some were filled before its last correction."
    )
    at_odds: list[str] = Field(
        default=[], description="The rows whose confirmed cell disagrees with the other reviews."
    )


class GridContents(Grid):
    rows: list[list[str]] | None = Field(description="Null when only changed cells are sent.")
    row_ids: list[str] | None = Field(default=None, description="Sent along with the rows.")
    assigned: dict[str, str] | None = Field(
        default=None, description="Who is to review each row, by its id. Sent along with the rows."
    )
    cells: list[Cell] = Field(description="Row by row.")
    learning: list[ColumnLearning] = Field(default=[], description="Given at the end of a filling.")

    def cell(self, row: int, column: int) -> Cell:
        """Both count from 0."""
        return self.cells[row * len(self.questions) + column]
