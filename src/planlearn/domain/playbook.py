"""A playbook: a set of columns, which carry what their questions have learned."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from planlearn.domain.grid import MAX_QUESTIONS, GridQuestion
from planlearn.domain.record import Record
from planlearn.domain.review import Review, Teaching
from planlearn.domain.sharing import Shareable
from planlearn.domain.stamps import new_id, now


class Playbook(Shareable):
    id: str = Field(default_factory=new_id)
    name: str
    questions: list[GridQuestion]
    saved_at: datetime = Field(default_factory=now)
    grid_id: str | None = Field(default=None, description="That it was saved from, if it is yours.")
    joined: bool = Field(default=False, description="The caller's columns learn along with it.")


class PlaybookColumn(Record):
    question: GridQuestion
    teaching: Teaching | None = None
    reviews: list[Review] = []


class PlaybookFile(Record):
    playbook: Literal[1] = Field(description="Its format.")
    name: str = Field(min_length=1, max_length=200)
    holds: str = Field(description="In words, for whoever opens it: whether it has quotes.")
    columns: list[PlaybookColumn] = Field(min_length=1, max_length=MAX_QUESTIONS)
