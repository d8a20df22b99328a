"""What each row may read, and whether the sources that bear on a cell have changed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Self

from planlearn.app import Workspace
from planlearn.domain.cell import Cell, StoredCell
from planlearn.domain.grid import FIRST_ROWS, Definition, GridQuestion
from planlearn.domain.run import Run
from planlearn.domain.source import SHARED, Scope, Source
from planlearn.grids.questions import subject_of, task_for
from planlearn.grids.rows import entries_of
from planlearn.library.names import name_terms, without_qualifier
from planlearn.library.shelf import Shelf
from planlearn.memory.identity import digest
from planlearn.reading.documents import by_name
from planlearn.store import passages
from planlearn.store import sources as source_store
from planlearn.text.words import key_words, stem, words

ANY_READER = 2
"""In place of the reader's version, in a digest. Stored confirmations have this one."""
MENTIONS = 300
"""A name that is in more passages than this is taken to be everywhere."""


@dataclass
class Shelves:
    """The library as it was when a filling began, so that an edit made meanwhile counts as new."""

    user: Workspace
    entries: dict[str, list[str]]
    """For the rows of a folder, in their order: each one's own sources."""
    _shared: frozenset[str]
    _is_whole_library: bool
    _digests: dict[str, str]
    _hashes: dict[str, str]
    _own: list[list[str]]
    """By row as it was laid out, since the folder may have changed."""
    _definition: Definition
    _names: dict[str, str]
    _mentions: dict[str, frozenset[str] | None] = field(default_factory=dict)

    @classmethod
    async def of(cls, user: Workspace, definition: Definition) -> Self:
        everything = await user.library.sources()
        files = await user.app.store.read(source_store.files, user.owner)
        files |= await user.app.store.read(source_store.files, SHARED)
        unread = {one.path for one in everything if one.state == "skipped"}
        its_own = unread.intersection(definition.exported_to).union(definition.left_out)
        usable = [one for one in everything if one.path not in its_own and not one.is_withheld]
        entries = {} if definition.folder is None else entries_of(definition, usable)
        shared = frozenset(source.id for source in usable if _is_read(source, definition.reads))
        digests = {one.id: files[one.id].digest if one.id in files else "" for one in everything}
        hashes = {key: file.hash for key, file in files.items()}
        is_whole = len(shared) == len(everything)
        own = [entries.get(entry, []) for *_, entry in definition.rows] if entries else []
        return cls(
            user,
            entries,
            shared,
            is_whole,
            digests,
            hashes,
            own,
            definition,
            {one.source: one.id for one in usable if one.state == "read"},
        )

    @property
    def mark(self) -> str:
        """It changes whenever a source does."""
        return digest(self._digests)

    @property
    def shared(self) -> list[str] | None:
        """What every row reads. None: the whole library."""
        return None if self._definition.reads is None else sorted(self._shared)

    def shelf(self, row: int) -> Shelf:
        scope = Scope.of(self.user.owner, self.readable_by(row))
        return Shelf(self.user.app.store, self.user.app.index, scope)

    def first_rows(self, question: GridQuestion) -> list[tuple[int, str]]:
        """Each with what it is asked."""
        columns, rows = self._definition.columns, self._definition.rows[:FIRST_ROWS]
        return [(row, task_for(question, columns, values)) for row, values in enumerate(rows)]

    def about(self, cell: Cell) -> str:
        """The name by which its documents are chosen, unless its row is a folder's."""
        asked, is_a_table = self._definition, self._definition.folder is None
        question = asked.questions[cell.column]
        return subject_of(question, asked.columns, asked.rows[cell.row]) if is_a_table else ""

    async def behind(self, cell: Cell) -> list[str]:
        """The sources that it is about, and any others that it quotes."""
        own = self.own_of(cell.row)
        if not own and (name := self.about(cell)):
            subject = await by_name(self.shelf(cell.row), name, cell.task)
            own = [entry.first.source_id for entry in subject.own]
        quoted = (self._names.get(one.source) for one in cell.evidence)
        return [one for one in dict.fromkeys([*own, *quoted]) if one and one in self._digests]

    def readable(self) -> list[str] | None:
        """By any row."""
        return None if self._is_whole_library else sorted(self._shared.union(*self._own))

    def readable_by(self, row: int) -> list[str] | None:
        """None: the whole library."""
        return None if self._is_whole_library else sorted(self._shared.union(self.own_of(row)))

    async def has_changed(self, cell: StoredCell) -> bool:
        """Whether the sources that bore on it are no longer the same."""
        ways = (self.basis(cell, cell.subjects, by_content=way) for way in {False, cell.confirmed})
        return cell.basis not in [await way for way in ways]

    async def changed(self, cell: StoredCell) -> str | None:
        """The basis that it would have now, if that is another."""
        if not (cell.can_be_outdated and await self.has_changed(cell)):
            return None
        return await self.basis(cell, cell.subjects, by_content=cell.confirmed)

    async def basis(
        self, cell: StoredCell, subjects: list[str] | None, *, by_content: bool = False
    ) -> str:
        """A lookup reads only what names its subject, so no other source can change its result.
        A person's word goes `by_content`, and stands when a file is only read in a better way."""
        naming = [await self._naming(subject) for subject in subjects or []]
        shared = self._shared
        if subjects and None not in naming:
            shared &= frozenset().union(*filter(None, naming))
        bearing = sorted(shared.union(self.own_of(cell.row)))
        versions = [self._digests[source_id] for source_id in bearing]
        if by_content:
            versions = [
                self._digests[one] and f"{ANY_READER}:{self._hashes[one]}" for one in bearing
            ]
        return digest(cell.task, versions + ["web"] * self._definition.web)

    def readable_mark(self, cell: Cell) -> str:
        """It changes with the cell's task, and with anything that it may read."""
        own = [self._digests[one] for one in self.own_of(cell.row)]
        return digest(cell.task, self._shared_mark, own, self._definition.web)

    @cached_property
    def _shared_mark(self) -> str:
        return digest([self._digests[one] for one in sorted(self._shared)])

    def contents_of(self, row: int) -> str:
        """Equal for a folder's rows whose files are the same, whatever they are called."""
        return digest(self.hashes(self.own_of(row)))

    def hashes(self, source_ids: Iterable[str]) -> list[str]:
        return sorted(self._hashes.get(one, "") for one in source_ids)

    def own_of(self, row: int) -> list[str]:
        return self._own[row] if self._own else []

    def own_of_all(self) -> list[str]:
        return [one for some in self._own for one in some]

    async def _naming(self, subject: str) -> frozenset[str] | None:
        if self._shared and subject not in self._mentions:
            telling = name_terms(without_qualifier(subject))
            name = key_words(" ".join(word for word in words(subject) if stem(word) in telling))
            store, scope = self.user.app.store, Scope(self.user.owner)
            found = await store.read(passages.sources_of, scope, name, MENTIONS) if name else []
            self._mentions[subject] = frozenset(found) if name and len(found) < MENTIONS else None
        return self._mentions.get(subject)


def subjects_of(run: Run) -> list[str] | None:
    """The names that the run read about. None if it may have read anything."""
    subjects = set[str]()
    for step in (step for plan in run.branches for step in plan.steps):
        if step.inputs is None or step.tool in ("compare", "calculate", "analyze"):
            continue
        if step.tool not in ("lookup", "figure") or not step.inputs.get("about"):
            return None
        subjects.add(str(step.inputs["about"]))
    return sorted(subjects) or None


def _is_read(source: Source, reads: list[str] | None) -> bool:
    if reads is None or source.id in reads:
        return True
    return source.path is not None and any(map(PurePath(source.path).is_relative_to, reads))
