"""What a column's question asks for, as a model sees it. It is asked once for each column."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.text.typed import AnswerType

REPLY_TOKENS = 80
SURE_OF_STEPS = 0.7
"""A plan that was not needed costs more, and reads no better."""


class ColumnType(BaseModel):
    example: str = ""  # A small model tells the type of an answer better than that of a question.
    type: Literal["text", "yes_no", "number", "money", "date", "duration", "list"]
    work: Literal["read", "steps"]


async def classify(
    model: MeteredModel, question: str, tables_and_tools: Sequence[str]
) -> tuple[AnswerType, bool]:
    """Its type, and whether one lookup can answer it."""
    can_tell = model.model.profile.sorts_freely
    offered = tables_and_tools if can_tell else ()
    messages = prompts.render("column_type", question=question, tables=offered)
    said = await model.ask(messages, ColumnType, REPLY_TOKENS, with_odds=True)
    chance = said.chance_of("steps", against="read")
    is_plain = said.value.work == "read" if chance is None else chance < SURE_OF_STEPS
    # Whether a question is for a table is beyond a small model, and its planner can find out.
    return said.value.type, is_plain and (can_tell or not tables_and_tools)
