"""All that one user can do with what has been learned."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, get_args

import sqlalchemy as sa

from planlearn.domain.memory import Kept, LearningSettings, Memory, MemoryKind, Revision, Told
from planlearn.domain.run import MAX_TASK_CHARS, Run
from planlearn.errors import QuotaError, UsageError
from planlearn.memory import edits, erasure, transfer
from planlearn.memory.wording import split
from planlearn.store import learning_settings, memories
from planlearn.store.cues import Shelved
from planlearn.store.database import Store

if TYPE_CHECKING:
    from planlearn.app.app import App

SEARCH_FLOOR = 0.3
EMBED_BEFORE_SEARCH_SECONDS = 5


@dataclass(frozen=True)
class Memories:
    app: "App"
    owner: str

    @property
    def _store(self) -> Store:
        return self.app.store

    async def get(self, memory_id: str) -> Memory:
        """By its id, or the start of it."""
        await self._retire_expired()
        return await self._store.read(memories.get, self.owner, memory_id)

    async def with_ids(self, ids: Sequence[str]) -> list[Memory]:
        """Those that still exist."""
        return await self._store.read(memories.with_ids, self.owner, list(ids))

    async def newest(
        self, kind: MemoryKind | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Memory]:
        await self._retire_expired()
        return await self._store.read(memories.of_owner, self.owner, kind, limit, offset)

    async def search(self, query: str, limit: int, kind: MemoryKind | None = None) -> list[Memory]:
        """By meaning and by words, the best first."""
        if not query.strip() or len(query) > MAX_TASK_CHARS:
            raise UsageError(f"A search query is 1 to {MAX_TASK_CHARS:,} characters.")
        await self._retire_expired()
        await self.embed(EMBED_BEFORE_SEARCH_SECONDS)
        kinds: list[Shelved] = [*([kind] if kind else get_args(MemoryKind)), "retired"]
        found = await self.app.finder.near(
            self.owner, query, kinds, SEARCH_FLOOR, limit, by_words_too=True
        )
        return [near.memory for near in found if kind in (None, near.memory.kind)]

    async def bearing_on(self, task: str) -> list[Memory]:
        """The patterns and lessons of tasks like this one, and what the user said about it."""
        from planlearn.agent.recall import RECALLED, tasks_alike

        told = await self.app.wrapped.recall(self.owner, None, task)
        worded = [
            memory
            for memory in await self.app.finder.anchored(self.owner, task)
            if memory.pattern
            and any(split(one, task) is not None for one in memory.pattern.wordings)
        ]
        alike = [near.memory for near in await tasks_alike(self.app.finder, self.owner, task)]
        methods = list({memory.id: memory for memory in (*worded, *alike)}.values())[:RECALLED]
        return list({memory.id: memory for memory in (*methods, *told)}.values())

    async def embed(self, seconds: float = float("inf")) -> None:
        await self.app.index.load(self.app.report)
        await self.app.finder.catch_up(self.owner, seconds, self.app.report)

    async def history(self, memory_id: str) -> list[Revision]:
        """Oldest first."""
        return await self._store.read(memories.history, (await self.get(memory_id)).id)

    async def add(
        self,
        text: str,
        kind: MemoryKind | None = None,
        days: float | None = None,
        agent: str | None = None,
        *,
        served: bool = False,
    ) -> Kept:
        """The same text twice is one memory. A model says which kind it is, unless `kind` does,
        and whether it takes the place of another; if `served`, within a server's limits. A lesson
        is for `agent` alone."""
        from planlearn.memory.replacing import keep_said

        if kind not in (None, *get_args(Told)):
            raise UsageError(f"The kind is fact, preference or lesson, not {kind!r}.")
        memory, reader = edits.stated(text, kind or "fact", days), self.app.statements(self.owner)
        reader.limits = self.app.settings.limits if served else None
        try:
            if kind is None:
                memory.kind, memory.applies_when = (await reader.understand(memory.text)).as_one()
        except QuotaError as error:
            raise QuotaError(f"{error} Choose its kind yourself, and add it again.") from None
        memory.agent = agent if memory.kind == "lesson" else None
        return await self._store.write(keep_said, self.owner, await reader.weigh(memory))

    async def change(
        self,
        memory_id: str,
        *,
        text: str | None = None,
        days: float | None = None,
        pinned: bool | None = None,
    ) -> Memory:
        """Whatever is not None, or if one change is refused, nothing. Zero days: no expiry."""

        def change(db: sa.Connection, owner: str) -> Memory:
            if text is not None:
                edits.edit(db, owner, memory_id, text)
            if days is not None:
                edits.set_expiry(db, owner, memory_id, days)
            if pinned is not None:
                edits.pin(db, owner, memory_id, pinned=pinned)
            return memories.get(db, owner, memory_id)

        return await self._store.write(change, self.owner)

    async def record_trial(
        self, memory_id: str, *, failed: bool, pinned: bool | None = None
    ) -> Memory:
        return await self._store.write(edits.record_trial, self.owner, memory_id, failed, pinned)

    async def forget(self, memory_id: str) -> None:
        await self._store.write(erasure.forget, self.owner, memory_id)
        await self._store.purge()

    async def export(self) -> str:
        """As JSON Lines."""
        rows = await self._store.read(transfer.exported, self.owner)
        return await asyncio.to_thread(transfer.as_lines, rows)

    async def import_(self, content: bytes) -> transfer.Imported:
        """All of an export, or if a line is wrong, none of it."""
        from planlearn.formats.reading import UnreadableError, decode

        try:
            rows = await asyncio.to_thread(lambda: list(transfer.read_lines(decode(content))))
        except UnreadableError as error:
            raise UsageError(f"Nothing was imported: {error}.") from None
        return await self._store.write(transfer.bring_in, self.owner, rows)

    async def adopt(
        self, facts: Mapping[int, Memory], turns: Sequence[Run]
    ) -> tuple[transfer.Imported, int]:
        """What another memory layer kept. Gives how many of the turns were new, too."""
        return await self._store.write(transfer.adopt, self.owner, facts, turns)

    async def settings(self) -> LearningSettings:
        return await self._store.read(learning_settings.get, self.owner)

    async def change_settings(self, **changes: object) -> LearningSettings:
        def change(db: sa.Connection, owner: str) -> LearningSettings:
            before = learning_settings.get(db, owner)
            settings = LearningSettings.model_validate(before.model_dump() | changes)
            learning_settings.put(db, owner, settings)
            return settings

        return await self._store.write(change, self.owner)

    async def _retire_expired(self) -> None:
        if await self._store.read(memories.newly_expired, self.owner):
            await self._store.write(edits.retire_expired, self.owner)
