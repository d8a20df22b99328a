"""A grid as a program asks for one, on sources that are in the library."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from planlearn.app import Workspace
from planlearn.domain.grid import Definition
from planlearn.domain.run import MAX_TASK_CHARS, printable
from planlearn.errors import UsageError
from planlearn.grids.questions import commented_out, read_questions
from planlearn.grids.rows import FOLDER_COLUMNS, tidied

Line = Annotated[str, Field(max_length=MAX_TASK_CHARS), AfterValidator(tidied)]
Exact = Annotated[str, Field(max_length=MAX_TASK_CHARS), AfterValidator(printable)]
Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(tidied)]


class GridChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name | None = None
    questions: list[Line] | None = Field(
        default=None,
        description="Each is `Question` or `Heading | Question`, and names {columns}; or "
        "`type: …`, `choices: …; …` or `guideline: …`, for the question before it.",
    )
    columns: list[Line] | None = Field(default=None, min_length=1)
    rows: list[list[Line]] | None = Field(default=None, min_length=1)

    sources: list[Exact] | None = Field(
        default=None,
        description="Ids or names of what every row may read. Empty: all the library, or for the "
        "rows of a folder, only their own files.",
    )

    async def applied_to(self, user: Workspace, old: Definition) -> Definition:
        if old.folder is not None and (self.columns or self.rows):
            raise UsageError("This grid's rows come from a folder, so it takes no columns or rows.")
        given = self.model_dump(include={"name", "columns", "rows"}, exclude_none=True)
        new = old.model_copy(update=given)
        if self.questions is not None:
            new.questions, new.notes = read_questions(self.questions), commented_out(self.questions)
        if self.sources is not None:
            shared = await user.library.named(self.sources) if self.sources else []
            new.reads = shared or (None if old.folder is None else [])
        _check_widths(new.rows, len(new.columns))
        return new


class NewGrid(GridChange):
    questions: list[Line] = Field(description=GridChange.model_fields["questions"].description)
    folder: Exact | None = Field(
        default=None,
        description="In place of rows: a folder in the names of the library's sources, or an "
        "empty string for its top. Each document or subfolder in it is a row.",
    )

    async def definition(self, user: Workspace) -> Definition:
        if (self.folder is None) == (self.rows is None):
            raise UsageError("A grid needs either columns and rows, or a folder.")
        blank = Definition(
            name="Grid",
            questions=[],
            columns=[] if self.folder is None else FOLDER_COLUMNS,
            rows=[],
            folder=self.folder,
            reads=None if self.folder is None else [],
        )
        return await self.applied_to(user, blank)


def _check_widths(rows: Sequence[Sequence[str]], width: int) -> None:
    for number, row in enumerate(rows):
        if len(row) != width or not width:
            raise UsageError(
                f"Row {number + 1} has {len(row)} values, and there are {width} columns."
            )
