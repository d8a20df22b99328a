"""What has been learned."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.core.plan import Args
from planlearn.core.record import Record
from planlearn.core.run import new_id, now

MemoryKind = Literal["pattern", "lesson", "fact", "preference"]
MemoryStatus = Literal["candidate", "proven", "pinned", "retired"]

PATTERN_FORMAT = 1


class PatternStep(Record):
    id: str
    tool: str
    args: Args
    why: str = ""


class Pattern(Record):
    """A plan with slots, and the wordings of the tasks that it has served."""

    format: int = PATTERN_FORMAT
    wordings: list[str]
    steps: list[PatternStep]
    answer_from: list[str]
    success_criteria: list[str]
    tool_versions: dict[str, int]


class Memory(Record):
    id: str = Field(default_factory=new_id)
    kind: MemoryKind
    text: str
    status: MemoryStatus = "candidate"
    retired_because: str | None = None
    uses: int = 0
    wins: int = 0
    losses: int = 0
    created_at: datetime = Field(default_factory=now)
    last_used_at: datetime | None = None
    expires_at: datetime | None = None
    source_run: str | None = None
    pattern: Pattern | None = None


class Outing(Record):
    """One run that made or replayed a pattern. A pattern's record is worked out from these."""

    run_id: str
    task: str = Field(description="A digest: enough to tell tasks apart, and no text to erase.")
    replayed: bool
    answered: bool = Field(description="The run's result came from this pattern.")
    passed: bool | None = Field(description="By the run's own checks. None: they say nothing.")
    confirmed: bool | None = Field(default=None, description="By a person.")
    at: datetime = Field(default_factory=now)

    @property
    def won(self) -> bool | None:
        return self.passed if self.confirmed is None else self.confirmed
