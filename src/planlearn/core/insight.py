"""Something that happened in a user's runs, and that they would want to know."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.core.record import Record
from planlearn.core.run import now

InsightKind = Literal["pattern_learned", "pattern_reused", "keeps_failing"]


class NewInsight(Record):
    kind: InsightKind
    severity: Literal["info", "success", "warning"]
    title: str
    message: str
    run_id: str
    memory_id: str | None = None
    created_at: datetime = Field(default_factory=now)


class Insight(NewInsight):
    id: int
    acknowledged_at: datetime | None
