"""The part of a library that one run may read."""

import asyncio
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date

from planlearn.domain.document import DocumentMap, DocumentTable
from planlearn.domain.source import Document, Entry, Hit, Part, Passage, Scope
from planlearn.domain.stamps import new_id
from planlearn.formats.reading import storable
from planlearn.formats.split import split
from planlearn.formats.whole_tables import tables_in
from planlearn.library.index import Index
from planlearn.library.maps import map_of
from planlearn.models.embedder import Vectors
from planlearn.store import cached, documents, passages, sections, sources
from planlearn.store.database import Store
from planlearn.text.sentences import Span
from planlearn.text.words import key_words


@dataclass(frozen=True)
class Shelf:
    store: Store
    index: Index
    scope: Scope

    def only(self, document_id: int) -> "Shelf":
        return replace(self, scope=replace(self.scope, document_id=document_id))

    def among(self, document_ids: Iterable[int]) -> "Shelf":
        return replace(self, scope=replace(self.scope, among=frozenset(document_ids)))

    def of_sources(self, source_ids: Iterable[str]) -> "Shelf":
        """Those of them that this shelf has."""
        wanted, own = frozenset(source_ids), self.scope.source_ids
        kept = wanted if own is None else wanted & own
        return replace(self, scope=replace(self.scope, source_ids=kept, cached=frozenset()))

    def with_cached(self, source_ids: Iterable[str]) -> "Shelf":
        return replace(self, scope=replace(self.scope, cached=self.scope.cached.union(source_ids)))

    def without_library(self) -> "Shelf":
        return replace(self, scope=replace(self.scope, source_ids=frozenset()))

    async def of_text(self, name: str, text: str) -> "Shelf | None":
        """A shelf with only this text, stored so that it can be cited. None if it has no words."""
        text = storable(text)
        document = split(Document(name, text, [Part(Span(0, len(text)))]), "output")
        if not document.passages:
            return None
        source_id = await self.store.write(cached.put, self.scope.owner, new_id(), name, [document])
        shelf = self.without_library().with_cached([source_id])
        (opening,), _ = await shelf.openings("", 1)
        return shelf.only(opening.document_id)

    async def is_empty(self) -> bool:
        return not await self.store.read(passages.any_within, self.scope)

    async def has_other_sources(self, source_ids: Set[str]) -> bool:
        return await self.store.read(passages.any_outside, self.scope, source_ids)

    async def search(self, query: str, limit: int, *, naming: str = "") -> list[Hit]:
        return await self.index.search(self.scope, query, limit, naming=naming)

    async def count(self, words: str) -> int:
        """How many passages have all these words."""
        return await self.store.read(passages.count, self.scope, key_words(words))

    async def embed(self, texts: Sequence[str]) -> Vectors | None:
        return await self.index.embed(texts)

    async def document(self, document_id: int) -> list[Passage]:
        return await self.store.read(passages.of_document, self.scope.owner, document_id)

    async def tables(self, document_id: int) -> list[DocumentTable]:
        return await asyncio.to_thread(tables_in, await self.document(document_id))

    async def map(self, document_id: int) -> DocumentMap:
        return await asyncio.to_thread(map_of, await self.document(document_id))

    async def document_ids(self, limit: int) -> list[int]:
        return await self.store.read(documents.ids_within, self.scope, limit)

    async def first_mentions(self, name: str, limit: int) -> list[Passage]:
        return await self.store.read(documents.first_mentions, self.scope, key_words(name), limit)

    async def entries(self, document_ids: Collection[int]) -> list[Entry]:
        return await self.store.read(documents.entries, self.scope, document_ids)

    async def opening(self, entry: Entry, chars: int) -> list[Passage]:
        if entry.first.id == entry.last.id:
            return [entry.first]
        return await self.store.read(passages.of_document, self.scope.owner, entry.id, chars)

    async def text(self, version: str) -> str | None:
        return await self.store.read(sources.text_of, self.scope.owner, version)

    async def rename(self, document_id: int, title: str, dated: date | None) -> None:
        await self.store.write_unlocked(documents.name, document_id, title, dated)

    async def openings(self, labelled: str, limit: int) -> tuple[list[Passage], int]:
        """The first passages of documents whose title, headings or path have these words (of all
        documents, for no words), and how many such documents there are."""
        return await self.store.read(passages.openings, self.scope, key_words(labelled), limit)

    async def widen(self, hits: Sequence[Passage], chars: int) -> list[Passage]:
        """Each passage with up to `chars` of its section. Those inside an earlier one are
        dropped."""
        return await self.store.read(sections.widened, self.scope.owner, hits, chars)
