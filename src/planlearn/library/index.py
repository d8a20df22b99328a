"""Search: keyword and embedding scores, fused."""

import asyncio
import os
import time
from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from planlearn.domain.source import Hit, Passage, Scope
from planlearn.errors import ModelError
from planlearn.models.embedder import Embedder, Vectors
from planlearn.progress import Notice, Progress, Reporter, silent
from planlearn.store import passages
from planlearn.store.database import Store
from planlearn.store.nearest import Nearest
from planlearn.text.sentences import readable
from planlearn.text.words import key_words

CANDIDATES = 50
"""Taken from each kind of search before they are fused."""
SHORT_LIST = 40
"""Of long documents: the passages whose meaning is looked at."""
KEYWORD_WEIGHT = 0.4
UNRELATED_BELOW = 0.25
"""A passage that shares no word with the query needs at least this cosine."""
BATCH = 16
RELOAD_SECONDS = 300
MAX_QUERY_WORDS = 64


class Index:
    """Works by keyword alone for passages that have no vector yet, or when there is no embedder."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._store = store
        self._embedder = embedder
        self._ready = False
        self._try_again_at = 0.0
        self._nearest = Nearest(embedder.name, UNRELATED_BELOW)

    async def load(self, report: Reporter) -> None:
        if self._ready or time.monotonic() < self._try_again_at:
            return
        try:
            await asyncio.to_thread(self._embedder.load, report)
            self._ready = True
        except ModelError as error:
            self._try_again_at = time.monotonic() + RELOAD_SECONDS
            report(Notice(f"{error} Until then, search is by keyword only."))

    async def embed(self, texts: Sequence[str]) -> Vectors | None:
        return await asyncio.to_thread(self.embed_here, texts)

    def embed_here(self, texts: Sequence[str]) -> Vectors | None:
        """Blocks."""
        return self._embedder.embed(texts) if self._ready else None

    async def embed_pending(
        self, scope: Scope, report: Reporter, seconds: float | None = None, *, long: bool = False
    ) -> int:
        """Embed what has no vector, a batch to a commit. Returns how many are left after
        `seconds`. Long documents count only with `long`."""
        read, name = self._store.read, self._embedder.name
        total = await read(passages.count_unembedded, scope, name)
        if total and not long and (but := await read(passages.long_documents, scope)):
            scope = replace(scope, but=but)
            total = await read(passages.count_unembedded, scope, name)
        if total:
            await self.load(report)
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        threads = min(os.cpu_count() or 1, 8)
        done = last_id = 0
        while self._ready and done < total and time.monotonic() < deadline:
            batch = await read(passages.next_unembedded, scope, name, last_id, BATCH * threads)
            if not batch:
                return 0
            shares = [batch[start : start + BATCH] for start in range(0, len(batch), BATCH)]
            await asyncio.gather(*(self._embed_and_store(share) for share in shares))
            done, last_id = min(done + len(batch), total), batch[-1].id
            report(Progress("Embedding passages", done, total))
        return total - done

    async def search(self, scope: Scope, query: str, limit: int, *, naming: str = "") -> list[Hit]:
        """The best passages for `query`. With `naming`, only those that have all its words.

        They are the same however far the embedding of long documents has got: of those, only the
        passages that the words have found are compared by meaning, and they are embedded first.
        """
        read = self._store.read
        if not (self._ready and (long := await self._long_documents(scope))):
            return await self.glance(scope, query, limit, naming=naming)
        bm25 = await read(_by_words, scope, query, naming, max(limit, SHORT_LIST))
        if due := await read(passages.unembedded_among, list(bm25), self._embedder.name):
            await self._embed_and_store(due)
        return await read(self._fused, scope, replace(scope, but=long), query, bm25, limit, naming)

    async def glance(self, scope: Scope, query: str, limit: int, *, naming: str = "") -> list[Hit]:
        """As `search`, but with all the vectors that there are so far, and making none."""
        return await self._store.read(self._search, scope, query, limit, naming)

    async def _long_documents(self, scope: Scope) -> frozenset[int]:
        """If a few documents were chosen, the others of them are embedded now."""
        if not (scope.is_narrow and (scope.among or scope.document_id)):
            return await self._store.read(passages.long_documents, scope)
        chosen = await self._store.read(passages.standing, scope, self._embedder.name)
        if any(one.is_due and not one.is_long for one in chosen):
            await self.embed_pending(scope, silent)
        return frozenset(one.id for one in chosen if one.is_long)

    async def _embed_and_store(self, batch: list[Passage]) -> None:
        texts = [f"{passage.part_of}: {readable(passage.text)}" for passage in batch]
        vectors = await asyncio.to_thread(self._embedder.embed, texts)
        by_id = {
            passage.id: vector.tobytes() for passage, vector in zip(batch, vectors, strict=True)
        }
        await self._store.write_unlocked(passages.put_vectors, self._embedder.name, by_id)

    def _search(
        self, db: sa.Connection, scope: Scope, query: str, limit: int, naming: str
    ) -> list[Hit]:
        bm25 = _by_words(db, scope, query, naming, max(limit, CANDIDATES))
        return self._fused(db, scope, scope, query, bm25, limit, naming)

    def _fused(
        self,
        db: sa.Connection,
        scope: Scope,
        by_meaning: Scope,
        query: str,
        bm25: dict[int, float],
        limit: int,
        naming: str,
    ) -> list[Hit]:
        """Of those that the words have found, and the nearest in the scope `by_meaning`."""
        wanted = 0 if naming else max(limit, CANDIDATES)
        if by_meaning is scope:
            cosines = self._cosines(db, scope, query, list(bm25), wanted)
        else:
            cosines = self._cosines(db, scope, query, list(bm25), 0)
            cosines |= self._cosines(db, by_meaning, query, [], wanted)
        best_bm25 = max(bm25.values(), default=1.0) or 1.0
        best_cosine = max(cosines.values(), default=1 - KEYWORD_WEIGHT)
        scores = {}
        for passage_id in bm25.keys() | cosines.keys():
            keyword = bm25.get(passage_id, 0.0) / best_bm25
            # Without a vector, a passage is taken to be as close in meaning as it is in words.
            meaning = cosines.get(passage_id, keyword * best_cosine)
            scores[passage_id] = KEYWORD_WEIGHT * keyword + (1 - KEYWORD_WEIGHT) * meaning
        best = sorted(scores, key=lambda passage_id: (-scores[passage_id], passage_id))[:limit]
        hits = [Hit(passage, scores[passage.id]) for passage in passages.with_ids(db, scope, best)]
        return sorted(hits, key=lambda hit: -hit.score)

    def _cosines(
        self, db: sa.Connection, scope: Scope, query: str, keyword_hits: list[int], nearest: int
    ) -> dict[int, float]:
        """The cosines of the keyword hits, and of the `nearest` passages in scope."""
        if not self._ready:
            return {}
        (vector,) = self._embedder.embed([query])
        return self._nearest.cosines(db, scope, vector, nearest, keyword_hits)


def _by_words(
    db: sa.Connection, scope: Scope, query: str, naming: str, limit: int
) -> dict[int, float]:
    words, names = (key_words(text)[:MAX_QUERY_WORDS] for text in (query, naming))
    return passages.matching(db, scope, words, names, limit)
