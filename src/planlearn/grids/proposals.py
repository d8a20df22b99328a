"""Columns for a review that a person describes in a sentence."""

from typing import Literal

from pydantic import BaseModel

from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.domain.grid import MAX_QUESTIONS, GridQuestion
from planlearn.grids.rows import tidied
from planlearn.models import prompts
from planlearn.store import admissions

REPLY_TOKENS = 900


class Proposed(BaseModel):
    heading: str
    question: str
    type: Literal["text", "yes_no", "number", "money", "date", "duration", "list"]


class Proposals(BaseModel):
    columns: list[Proposed]


async def propose(user: Workspace, description: str, column: str | None) -> list[GridQuestion]:
    """`column` is the one that names the rows of a table."""
    await user.app.store.write(admissions.admit_call, user.owner, user.app.settings.limits)
    messages = prompts.render(
        "columns", description=description, subject=column and f"{{{column}}}"
    )
    async with Batch(user).model(planner=True) as model:
        said = await model.ask(messages, Proposals, REPLY_TOKENS)
    return [
        GridQuestion(
            heading=tidied(one.heading), text=tidied(one.question), type=one.type, type_is_set=True
        )
        for one in said.value.columns[:MAX_QUESTIONS]
    ]
