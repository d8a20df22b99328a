"""Something that happened in a user's runs, and that they would want to know."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.domain.record import Record
from planlearn.domain.stamps import now

InsightKind = Literal[
    "pattern_learned", "pattern_reused", "pattern_proven", "pattern_retired", "keeps_failing"
]
Severity = Literal["info", "success", "warning"]

_HEADLINES: dict[InsightKind, tuple[Severity, str]] = {
    "pattern_learned": ("success", "New pattern learned"),
    "pattern_reused": ("info", "Pattern reused for the first time"),
    "pattern_proven": ("success", "Pattern proven"),
    "pattern_retired": ("warning", "Pattern retired"),
    "keeps_failing": ("warning", "A kind of task keeps failing"),
}


class NewInsight(Record):
    kind: InsightKind
    severity: Severity
    title: str
    message: str
    run_id: str | None
    memory_id: str | None = None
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
