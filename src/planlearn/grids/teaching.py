"""Confirmed cells teach their questions, which any grid and any chat may then ask."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

import sqlalchemy as sa

from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.domain.budget import Usage
from planlearn.domain.cell import StoredCell
from planlearn.domain.grid import (
    ColumnLearning,
    Definition,
    Estimate,
    GridContents,
    GridQuestion,
    Located,
)
from planlearn.domain.memory import Memory
from planlearn.domain.review import Review
from planlearn.domain.stamps import now
from planlearn.errors import NotFoundError, UnusableReplyError
from planlearn.grids.lines import confirmed_lines
from planlearn.grids.shelves import Shelves
from planlearn.memory import questions
from planlearn.reading.learned import guideline
from planlearn.reading.learned.tutor import Tutor
from planlearn.store import cell_queries, grids, learning_settings, memories, reviews


def tutor_of(user: Workspace) -> Tutor:
    return Tutor(user.app.lessons, user.owner)


async def teach(user: Workspace) -> None:
    """What has been confirmed or taken back since the last time, in any grid and by any door.
    A grid without memory keeps its news until it has that again."""
    store = user.app.store
    for grid_id in await store.read(cell_queries.with_news, user.owner):
        with suppress(NotFoundError):
            definition = await store.read(grids.definition_of, user.owner, grid_id)
            if definition.memory and (news := await store.read(cell_queries.to_teach, grid_id)):
                shelves = await Shelves.of(user, definition)
                made = [
                    await _review(one, definition, shelves)
                    for one in news
                    if one.confirmed_by and not one.operands
                ]
                await store.write(_keep, user.owner, grid_id, definition, news, made)


async def _review(cell: StoredCell, definition: Definition, shelves: Shelves) -> Review:
    """What was confirmed of documents that have since changed says nothing of their new text."""
    sources = await shelves.behind(cell)
    return Review(
        cell=cell.key,
        row=definition.rows[cell.row][0],
        task=cell.task,
        text=cell.text and cell.text.lower() if cell.column_type == "yes_no" else cell.text,
        quotes=[one.quote for one in cell.evidence],
        lines=await confirmed_lines(shelves, cell, sources),
        note=cell.review_note,
        by=cell.confirmed_by or "" if cell.is_anothers(shelves.user.owner) else "",
        sources=sources,
        contents=[] if await shelves.has_changed(cell) else shelves.hashes(sources),
        misled_by=cell.misled_by,
        guess=cell.guess,
        at=cell.confirmed_at or now(),
    )


def _keep(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    definition: Definition,
    news: Sequence[StoredCell],
    made: Sequence[Review],
) -> None:
    """A cell that has changed since it was read is left for the next time."""
    current = {cell.key: cell for cell in cell_queries.to_teach(db, grid_id)}
    standing = {cell.key: cell for cell in news if current.get(cell.key) == cell}
    people = {owner, *(one.by for one in made if one.by)}
    paused = {one for one in people if learning_settings.get(db, one).paused}
    made = [one for one in made if one.cell in standing]
    new = [one for one in made if paused.isdisjoint((owner, one.by))]
    # Even in a pause, what a person has taken back or changed must not stand.
    same = {(one.cell, one.text) for one in made} - {(one.cell, one.text) for one in new}
    old = reviews.of_cells(db, owner, standing)
    reviews.withdraw(db, [one for one in old if (one.cell, one.text) not in same], new)
    by_column = defaultdict[int, list[Review]](list)
    for review in new:
        by_column[standing[review.cell].column].append(review)
    for column, its_own in by_column.items():
        questions.add_reviews(db, owner, definition.questions[column], its_own)
    grids.change_cells(db, owner, grid_id, dict.fromkeys(standing, _note_taught))


def _note_taught(cell: StoredCell) -> None:
    cell.to_teach = False


async def prepare(batch: Batch, question: GridQuestion) -> None:
    """Before a column is filled, its lesson takes in all reviews so far, and a planner model that
    can read documents tries a change to its guideline."""
    user = batch.user
    if (memory := await _memory(user, question)) is None or memory.teaching is None:
        return
    await user.app.index.load(user.app.report)
    lesson, taught = await tutor_of(user).lesson(memory, wait=True), memory.teaching
    is_open = memory.status != "pinned" and not (await user.memory.settings()).paused
    if not (lesson and is_open and guideline.is_due(taught, memory.uses)):
        return
    async with batch.model(planner=True) as model:
        with suppress(UnusableReplyError):
            if model.model.profile.reads_documents:
                asked = question.asked(question.text)
                tried = await guideline.revised(model, asked, taught, lesson.own_examples)
                await user.app.store.write(questions.keep_trial, user.owner, memory, *tried)


async def _memory(user: Workspace, question: GridQuestion) -> Memory | None:
    """Its type may have been inferred only after it was reviewed."""
    memory = await tutor_of(user).question(question.learned_as)
    if memory and memory.teaching and question.type not in (None, memory.teaching.type):
        return await user.app.store.write(questions.memory_of, user.owner, question)
    return memory


async def learning_of(user: Workspace, grid: GridContents) -> list[ColumnLearning]:
    definition = await user.app.store.read(grids.definition_of, user.owner, grid.id)
    cells = await user.app.store.read(cell_queries.shown_cells, grid.id)
    reviewed = sorted((one for one in cells if one.confirmed), key=_when)
    columns, dearest = list[ColumnLearning](), dict[int, Usage]()
    for cell in cells:
        dearest[cell.row] = max(dearest.get(cell.row, cell.usage), cell.usage, key=_tokens)
    for column, question in enumerate(grid.questions):
        own = [cell for cell in reviewed if cell.column == column]
        columns.append(await _learning(user, question, own, definition))
        others = [one for one in cells if one.column == column and one.run_id and not one.confirmed]
        corrected = max((_when(cell) for cell in own if not cell.was_right), default=0)
        columns[-1].redo = _redo(others, dearest)
        columns[-1].is_behind = any(_moment(cell.filled_at) < corrected for cell in others)
    return columns


def _tokens(usage: Usage) -> int:
    return usage.tokens


def _redo(cells: Sequence[StoredCell], dearest: dict[int, Usage]) -> Estimate | None:
    """A cell that another's call read for would have to pay for that call itself."""
    costs = [
        dearest[cell.row] if cell.read and cell.read.pages and not cell.usage.tokens else cell.usage
        for cell in cells
    ]
    spent = sum(costs, Usage())
    totals = {"seconds": spent.seconds, "tokens": spent.tokens, "cost_usd": spent.cost_usd}
    return Estimate.model_validate(totals | {"cells": len(costs)}) if costs else None


def _when(cell: StoredCell) -> float:
    return _moment(cell.confirmed_at)


def _moment(at: datetime | None) -> float:
    return at.timestamp() if at else 0


async def _learning(
    user: Workspace, question: GridQuestion, reviewed: Sequence[StoredCell], definition: Definition
) -> ColumnLearning:
    outcomes = [cell.was_right for cell in reviewed if cell.was_right is not None]
    column = ColumnLearning(column_id=question.id, reviewed=len(reviewed), outcomes=outcomes)
    if not definition.memory or (memory := await _memory(user, question)) is None:
        return column
    column.memory_id, column.guideline = (
        memory.id,
        memory.teaching.guideline if memory.teaching else "",
    )
    await user.app.index.load(user.app.report)
    if lesson := await tutor_of(user).lesson(memory, wait=True):
        odd = {one.review.cell for one in lesson.studied if one.is_at_odds}
        column.at_odds = [cell.row_id for cell in reviewed if cell.key in odd]
        column.found = lesson.found if lesson.ranker else None
    return column


async def found_after(user: Workspace, memory_id: str, sizes: Sequence[int]) -> list[Located]:
    """How its ranker did when it had only its first so many reviews, and with them all."""
    memory = await user.app.store.read(memories.get, user.owner, memory_id)
    firsts = [*(size for size in sizes if size < memory.uses), None]
    return [(await user.app.lessons.fit(user.owner, memory, first)).found for first in firsts]
