"""Something that happened in a user's runs or grids, and that they would want to know."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.domain.record import Record
from planlearn.domain.stamps import now

InsightKind = Literal[
    "pattern_learned",
    "pattern_reused",
    "pattern_proven",
    "pattern_retired",
    "keeps_failing",
    "grid_changed",
    "cap_reached",
    "watch_stopped",
    "webhook_failed",
]
ChangeKind = Literal["contradicted", "changed", "new_row", "gone_row"]
Severity = Literal["info", "success", "warning"]

_HEADLINES: dict[InsightKind, tuple[Severity, str]] = {
    "pattern_learned": ("success", "New pattern learned"),
    "pattern_reused": ("info", "Pattern reused for the first time"),
    "pattern_proven": ("success", "Pattern proven"),
    "pattern_retired": ("warning", "Pattern retired"),
    "keeps_failing": ("warning", "A kind of task keeps failing"),
    "grid_changed": ("info", "A grid has changed"),
    "cap_reached": ("warning", "A watched grid has reached its cap"),
    "watch_stopped": ("warning", "A watched grid is not current"),
    "webhook_failed": ("warning", "A webhook was not delivered"),
}


class QuotedValue(Record):
    """A value, and the clause that it rests on, if it has one."""

    value: str
    quote: str = ""
    source: str = ""
    locator: str = ""
    version: str = ""


class Change(Record):
    kind: ChangeKind = Field(description="`contradicted`: `before` is a person's word, and stays.")
    row: str
    column: str | None = None
    before: QuotedValue | None = Field(default=None, description="Null if its document has gone.")
    after: QuotedValue | None = None


class NewInsight(Record):
    kind: InsightKind
    severity: Severity
    title: str
    message: str
    run_id: str | None
    memory_id: str | None = None
    grid_id: str | None = None
    changes: list[Change] | None = Field(default=None, description="The first 100.")
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def of(
        kind: InsightKind, message: str, run_id: str | None, memory_id: str | None = None
    ) -> "NewInsight":
        severity, title = _HEADLINES[kind]
        return NewInsight(
            kind=kind,
            severity=severity,
            title=title,
            message=message,
            run_id=run_id,
            memory_id=memory_id,
        )


class Insight(NewInsight):
    id: int
    acknowledged_at: datetime | None
