"""What has been learned."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, computed_field

from planlearn.domain.plan import Args
from planlearn.domain.record import Record
from planlearn.domain.review import Teaching
from planlearn.domain.stamps import new_id, now

MemoryKind = Literal["pattern", "lesson", "fact", "preference", "question"]
Told = Literal["fact", "preference", "lesson"]
"""The kinds that words alone can make."""
MemoryStatus = Literal["candidate", "proven", "pinned", "retired"]
Teacher = Literal["run", "verdict", "note", "user"]
Change = Literal[
    "created",
    "imported",
    "edited",
    "restated",
    "replaced",
    "reworded",
    "expiry changed",
    MemoryStatus,
]

PATTERN_FORMAT = 1
ON_ITS_SUBJECT = "Its subject comes up"
"""When a taste applies. A preference with no `applies_when` bears on every answer."""
MAX_MEMORY_CHARS = 4000
MAX_DAYS = 36_500
HALF_LIFE = timedelta(days=180)


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("it is out of range") from None


Moment = Annotated[datetime, AfterValidator(_in_utc)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


def weight_of(moment: datetime) -> float:
    """How much something that happened then still counts, from 1 down to 0."""
    return float(0.5 ** (max((now() - moment).days, 0) / HALF_LIFE.days))


class PatternStep(Record):
    id: str
    tool: str
    args: Args
    why: str = ""


class Pattern(Record):
    """A plan with slots, and the wordings of the tasks that it has served."""

    format: int = PATTERN_FORMAT
    wordings: list[str] = Field(min_length=1)
    misfits: list[str] = Field(default=[], description="Wordings for which it proved wrong.")
    steps: list[PatternStep]
    answer_from: list[str]
    success_criteria: list[str]
    outline: Args | None = None
    language: str = "en"
    tool_versions: dict[str, int]
    detours: dict[str, str] = Field(
        default={}, description="By the digest of a lookup that went wrong, the step that did not."
    )

    @property
    def angles(self) -> list[str]:
        """The sections of a report. Empty for any other plan."""
        return [str(step.args.get("angle")) for step in self.steps if step.tool == "gather"]


class Memory(Record):
    id: str = Field(default_factory=new_id)
    kind: MemoryKind
    text: str = Field(min_length=1)
    applies_when: str | None = Field(default=None, description="The tasks that it is for.")
    status: MemoryStatus = "candidate"
    retired_because: str | None = None
    failed_trial: bool = False
    uses: Count = 0
    uses_elsewhere: Count = Field(default=0, description="Those of its uses by other agents.")
    wins: Count = 0
    losses: Count = 0
    created_at: Moment = Field(default_factory=now)
    stated_at: Moment = Field(default_factory=now, description="When it was last said or edited.")
    last_used_at: Moment | None = None
    expires_at: Moment | None = None
    source_run: str | None = None
    learned_from: Teacher = "user"
    agent: str | None = Field(default=None, description="Set for a lesson of another agent's own.")
    pattern: Pattern | None = None
    teaching: Teaching | None = Field(default=None, description="Set for a question.")

    @computed_field(description="Halves for every 180 days without use.")  # type: ignore[prop-decorator]
    @property
    def strength(self) -> float:
        last = self.last_used_at or self.created_at
        return 1.0 if self.status == "pinned" else round(weight_of(last), 3)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= now()

    @property
    def is_live(self) -> bool:
        return self.status != "retired" and not self.has_expired

    @property
    def is_standing(self) -> bool:
        return self.kind == "preference" and not self.applies_when

    def serves(self, agent: str | None) -> bool:
        """None is our own agent. A lesson is one agent's, and all else is the user's."""
        return self.agent == agent or (self.agent is None and self.kind != "lesson")


class Kept(Memory):
    """A memory as it has just been stored."""

    notice: str | None = Field(description="What became of a memory that it contradicts.")


def newest_first(memories: Iterable[Memory]) -> list[Memory]:
    """Of two that disagree, the newer is likelier to hold."""
    return sorted(memories, key=lambda memory: memory.stated_at, reverse=True)


class Revision(Record):
    """One line of a memory's history."""

    at: Moment = Field(default_factory=now)
    change: Change
    was: str | None = Field(default=None, description="The text before the change.")
    detail: str | None = None
    run_id: str | None = None


class Outing(Record):
    """One run that made or used a memory. A memory's record is worked out from these."""

    run_id: str
    task: str = Field(description="A digest: enough to tell tasks apart, and no text to erase.")
    wording: str | None = Field(default=None, description="For a pattern: the task, with slots.")
    recalled: bool
    answered: bool = Field(description="The run's result came from this memory.")
    guessable: bool = Field(default=False, description="A coin could have given that result.")
    passed: bool | None = Field(description="By the run's own checks. None: they say nothing.")
    confirmed: bool | None = Field(default=None, description="By a person.")
    at: Moment = Field(default_factory=now)

    @property
    def won(self) -> bool | None:
        return self.passed if self.confirmed is None else self.confirmed


class LearningSettings(Record):
    paused: bool = Field(
        default=False, description="Recall goes on; nothing is learned or counted."
    )
    keep_runs_days: int | None = Field(default=None, ge=1, le=MAX_DAYS, description="Null: all.")
