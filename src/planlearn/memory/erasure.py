"""Forgetting: a memory goes from the runs that held its words, too."""

import re
from collections.abc import Collection, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa

from planlearn.domain.memory import Memory
from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.domain.stamps import now
from planlearn.store import erasure, keywords, learning_settings, memories, sandboxes
from planlearn.text.scripts import spaced
from planlearn.text.sentences import sentences
from planlearn.text.words import STOP_WORDS, stem, word_set

BLANK = "[forgotten]"
DISTINCTIVE_BYTES = 12
"""Anything shorter, such as "No", is in other runs by chance."""
_PROSE = word_set(
    """task question constraints said note lead answer why success_criteria label instruction
    replan_reason shortfall dropped right notes acknowledged draft setting"""
)
"""The fields of a run that can hold a user's words. The others hold a source's, or code's."""
_ASKED = word_set(
    """question args inputs slots outline arguments query label why check problem observation
    action success_criteria replan_reason shortfall dropped moves_made acknowledged note notes"""
)
"""The fields into which a fact's words are put, to say what is to be looked up."""
_FOUND = word_set("answer short_answer lead text result items reason heading columns plain")
"""Those that repeat them, among words that are a source's."""
_FREE_FORM = word_set("args inputs slots outline arguments")
_NOT_WORDS = word_set("options feedback reply evidence citations tool expect kind")
SWEPT_EARLY = timedelta(hours=1)
"""Each deletion rewrites the database, so the runs that are nearly due go along with it."""


def forget(db: sa.Connection, owner: str, memory_id: str) -> None:
    memory = memories.get(db, owner, memory_id)
    history = memories.history(db, memory.id)
    memories.delete(db, owner, memory.id)
    _discard_sandboxes(db, owner)
    if memory.kind not in ("fact", "preference", "lesson"):
        return  # Its words are the task of the runs that taught it, which are no copies.
    teachers = {memory.source_run, *(revision.run_id for revision in history)}
    texts = {memory.text, *filter(None, (revision.was for revision in history))}
    for said in {span.of(text).rstrip(".!?。") for text in texts for span in sentences(text)}:
        spelled = r"\s+".join(map(re.escape, said.split()))
        phrase = re.compile(rf"(?<![a-z0-9]){spelled}(?![a-z0-9])", re.IGNORECASE)
        longest = max(re.findall(r"\w+", said), key=len, default="")
        for run in erasure.runs_with(db, owner, [longest]):
            if len(said.encode()) >= DISTINCTIVE_BYTES or run.id in teachers:
                erasure.rewrite_run(db, run.id, partial(_blanked, phrase=phrase))
    if memory.kind == "fact":
        _forget_uses(db, owner, memory, _words(" ".join(texts)), teachers)


def forget_all(db: sa.Connection, owner: str, *, library: bool) -> None:
    _discard_sandboxes(db, owner)
    (erasure.delete_everything if library else erasure.delete_history_and_memory)(db, owner)
    keywords.compact(db)


def overdue_runs(db: sa.Connection, owner: str) -> list[str]:
    """Those past the time that the user keeps runs for."""
    if not (days := learning_settings.get(db, owner).keep_runs_days):
        return []
    due = now() - timedelta(days=days)
    is_time = erasure.runs_ended_before(db, owner, due)
    return erasure.runs_ended_before(db, owner, due + SWEPT_EARLY) if is_time else []


def _forget_uses(
    db: sa.Connection, owner: str, fact: Memory, words: set[str], teachers: Collection[str | None]
) -> None:
    """With "our carrier is Lumo", a task about our carrier was looked up under Lumo, and so were
    its follow-ups. What a run's own task or quotes say is not the fact's, and stays."""
    conversations = erasure.conversations_of(db, owner, filter(None, teachers))
    for run in erasure.runs_with(db, owner, words):
        typed = set(map(stem, _words(run.task)))
        brought = {word for word in words if stem(word) not in typed}
        is_related = brought != words or run.conversation_id in conversations
        if fact.id in run.memories_used or (is_related and brought & _words(run.question or "")):
            conversations.add(run.conversation_id)
            quoted = _words(" ".join(one.quote for one in run.citations))
            fields = dict.fromkeys(_ASKED, brought) | dict.fromkeys(_FOUND, brought - quoted)
            erasure.rewrite_run(db, run.id, partial(_without, words=brought, fields=fields))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{2,}", spaced(text).lower())) - STOP_WORDS


def _without(value: Any, words: set[str], fields: Mapping[str, set[str]] | None) -> Any:
    """With no `fields`, they go from every string below."""
    if isinstance(value, str) and words:
        spelled = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return re.sub(rf"(?i)(?<![a-z0-9])(?:{spelled})(?![a-z0-9])", BLANK, value)
    if isinstance(value, list):
        return [_without(item, words, fields) for item in value]
    if not isinstance(value, dict):
        return value
    return value | {
        key: _without(
            item,
            words if fields is None else fields.get(key, set()),
            None if key in _FREE_FORM else fields,
        )
        for key, item in value.items()
        if key not in _NOT_WORDS
    }


def _discard_sandboxes(db: sa.Connection, owner: str) -> None:
    """They hold copies of the memory, in whatever version it had when each was made."""
    for sandbox in sandboxes.of_owner(db, owner):
        sandboxes.discard(db, sandbox)


def _blanked(value: Any, phrase: re.Pattern[str], holds_words: bool = True) -> Any:
    if isinstance(value, str):
        blanked = phrase.sub(BLANK, value) if holds_words else value
        return blanked[: max(len(value), MAX_TASK_CHARS)]
    if isinstance(value, list):
        return [_blanked(item, phrase, holds_words) for item in value]
    if isinstance(value, dict):
        # A statement that has a verdict is in a model's or a draft's words, and no source's.
        prose = _PROSE | {"text"} if value.get("verdict") or "setting" in value else _PROSE
        return {key: _blanked(item, phrase, key in prose) for key, item in value.items()}
    return value
