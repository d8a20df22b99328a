"""All that one user can do with playbooks."""

from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import ValidationError

from planlearn.app import Workspace
from planlearn.domain.grid import GridQuestion
from planlearn.domain.memory import MAX_MEMORY_CHARS
from planlearn.domain.playbook import Playbook, PlaybookColumn, PlaybookFile
from planlearn.domain.review import Review, Teaching
from planlearn.domain.stamps import new_id
from planlearn.errors import NotFoundError, UsageError
from planlearn.formats.reading import UnreadableError, decode
from planlearn.grids.questions import as_lines, read_questions
from planlearn.grids.rows import tidied
from planlearn.grids.teaching import teach, tutor_of
from planlearn.memory import questions
from planlearn.memory.record import revise
from planlearn.store import grids, memories, playbooks, pools, reviews, shares
from planlearn.text.words import shorten

MAX_BYTES = 50 * 10**6
WITH_QUOTES = "Quotes, answers and notes from reviewed documents, and the names of those."
WITHOUT_QUOTES = "Columns and their guidelines, and no quote from any document."


@dataclass(frozen=True)
class Playbooks:
    user: Workspace

    async def save(self, grid_id: str, name: str | None = None) -> Playbook:
        """A grid's columns, in place of any playbook of that name but another grid's shared one."""
        grid = await self.user.app.store.read(grids.state, self.user.owner, grid_id)
        name = tidied(name or "")[:200] or grid.name
        playbook = Playbook(name=name, questions=grid.questions, grid_id=grid_id)
        await self.user.app.store.write(_put, self.user.owner, playbook)
        return playbook

    async def all(self) -> list[Playbook]:
        """The user's own, and then those that are shared with them."""
        return await self.user.app.store.read(_listing, self.user.owner)

    async def find(self, named: str, *, shared: bool = False) -> Playbook:
        """Among the user's own, unless it may be `shared` with them."""
        for one in await self.all():
            if named in (one.id, one.name) and (shared or one.role == "own"):
                return one
        raise NotFoundError(f"There is no playbook '{shorten(named, 80)}'.")

    async def lines(self, named: str) -> list[str]:
        """Its columns, as a file of questions has them."""
        playbook = await self.find(named, shared=True)
        return [line for one in playbook.questions for line in as_lines(one)]

    async def join(self, named: str, joined: bool) -> Playbook:
        """The user's columns that ask what a shared one's do then learn from its reviews. If it is
        shared to review, their own reviews of those teach it too."""
        playbook = await self.find(named, shared=True)
        if playbook.role == "own":
            raise UsageError(
                f"“{playbook.name}” is your own. Give the id of one that is shared with you."
            )
        await self.user.app.store.write(_join, self.user.owner, playbook, joined)
        return playbook.model_copy(update={"joined": joined})

    async def delete(self, named: str) -> None:
        """What its questions have learned stays."""
        await self.user.app.store.write(playbooks.delete, self.user.owner, await self.find(named))

    async def export(self, named: str, *, quotes: bool) -> PlaybookFile:
        await teach(self.user)
        playbook = await self.find(named)
        columns = [await self._column(one, quotes=quotes) for one in playbook.questions]
        holds = WITH_QUOTES if any(one.reviews for one in columns) else WITHOUT_QUOTES
        return PlaybookFile(playbook=1, name=playbook.name, holds=holds, columns=columns)

    async def import_(self, content: bytes) -> Playbook:
        """All of it or none. A review finds its documents by their contents, once they are here."""
        file = _read(content)
        asked = read_questions(line for one in file.columns for line in as_lines(one.question))
        for question, column in zip(asked, file.columns, strict=False):
            question.is_a_twin = column.question.is_a_twin
        name, taken = (
            tidied(file.name),
            {one.name: one for one in await self.all() if one.role == "own"},
        )
        if name in taken and list(map(as_lines, taken[name].questions)) != list(
            map(as_lines, asked)
        ):
            raise UsageError(f"You have another playbook called “{name}”. Delete that one first.")
        playbook = Playbook(name=name, questions=asked)
        await self.user.app.store.write(_bring_in, self.user.owner, playbook, file)
        return playbook

    async def _column(self, question: GridQuestion, *, quotes: bool) -> PlaybookColumn:
        if (memory := await tutor_of(self.user).question(question.learned_as)) is None:
            return PlaybookColumn(question=question)
        found = await self.user.app.store.read(reviews.of_question, memory.id) if quotes else []
        return PlaybookColumn(
            question=question, teaching=memory.teaching, reviews=list(map(_apart, found))
        )


def _read(content: bytes) -> PlaybookFile:
    try:
        file = PlaybookFile.model_validate_json(decode(content))
    except (UnreadableError, ValidationError):
        raise UsageError("That is no playbook that this planlearn can read.") from None
    if any(
        one.teaching and len(one.teaching.guideline) > 2 * MAX_MEMORY_CHARS for one in file.columns
    ):
        raise UsageError(f"It has a guideline of over {2 * MAX_MEMORY_CHARS:,} characters.")
    return file


def _apart(review: Review) -> Review:
    """From the library that it was made in."""
    return review.model_copy(update={"id": new_id(), "sources": [], "by": ""})


def _listing(db: sa.Connection, person: str) -> list[Playbook]:
    granted, joined = shares.granted(db, person), pools.joined(db, person)
    hosts = sorted({one.shared_by or "" for one in granted.values()})
    return playbooks.listing(db, person) + [
        one.model_copy(update=dict(granted[one.id]) | {"joined": one.id in joined, "grid_id": None})
        for host in hosts
        for one in playbooks.listing(db, host)
        if one.id in granted
    ]


def _put(db: sa.Connection, owner: str, playbook: Playbook) -> None:
    for old in (one for one in playbooks.listing(db, owner) if one.name == playbook.name):
        is_same = list(map(as_lines, old.questions)) == list(map(as_lines, playbook.questions))
        if old.grid_id != playbook.grid_id and not is_same and shares.of(db, owner, old.id):
            raise UsageError(
                f"You share another playbook called “{old.name}”. Give this one, or its grid, "
                "another name, or take those shares back first."
            )
        playbook.grid_id = old.grid_id if is_same and old.grid_id else playbook.grid_id
    playbooks.put(db, owner, playbook)
    pools.keep_only(db, playbook.id, list(map(questions.identity_of, playbook.questions)))


def _join(db: sa.Connection, owner: str, playbook: Playbook, joined: bool) -> None:
    """Its owner's guidelines are copied, as its columns are. A model's rules are not."""
    ids = []
    for question in playbook.questions if joined else ():
        its = memories.with_identity(
            db, playbook.shared_by or "", "question", questions.identity_of(question)
        )
        words = its.teaching.own if its and its.teaching else ""
        ids.append(_take_up(db, owner, question, Teaching(own=words)))
    pools.join(db, owner, playbook.id, ids, teaches=playbook.role == "review")


def _bring_in(db: sa.Connection, owner: str, playbook: Playbook, file: PlaybookFile) -> None:
    _put(db, owner, playbook)
    for question, column in zip(playbook.questions, file.columns, strict=False):
        if theirs := column.teaching:
            memory_id = _take_up(
                db, owner, question.model_copy(update={"type": theirs.type}), theirs
            )
            known = {one.cell for one in reviews.of_question(db, memory_id)}
            new = [_apart(one) for one in column.reviews if one.cell not in known]
            reviews.add(db, owner, memory_id, new)


def _take_up(db: sa.Connection, owner: str, question: GridQuestion, theirs: Teaching) -> str:
    """Beside what the question has learned here, which stays. Gives its memory's id."""
    memory = questions.memory_of(db, owner, question)
    ours = memory.teaching or Teaching()
    own = ours.own if theirs.own in ours.own else f"{ours.own} {theirs.own}".strip()
    both = ours.model_copy(update={"own": own, "rules": ours.rules or theirs.rules})
    return revise(db, owner, memory, {"teaching": both}).id
