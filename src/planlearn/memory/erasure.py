"""Forgetting: a memory goes from the runs that held its words, too."""

import re
from datetime import timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa

from planlearn.core.run import now
from planlearn.core.text import word_set
from planlearn.memory.identity import identity
from planlearn.store import erasure, learning_settings, memories

BLANK = "[forgotten]"
_PROSE = word_set(
    """task question constraints said note lead answer why success_criteria label instruction
    replan_reason"""
)
"""The fields of a run that can hold a user's words. The others hold a source's, or code's."""


def forget(db: sa.Connection, owner: str, memory_id: str) -> None:
    memory = memories.get(db, owner, memory_id)
    said = [memory.text, *filter(None, (one.was for one in memories.history(db, memory.id)))]
    for holder in [owner, *erasure.sandboxes_of(db, owner)]:
        if copy := memories.with_identity(db, holder, memory.kind, identity(memory)):
            memories.delete(db, holder, copy.id)
        # A pattern's wording is the task of the runs that taught it, and those are not its copies.
        for text in said if memory.pattern is None else []:
            pieces = text.rstrip(".!。").split() or [text]
            phrase = re.compile(r"\s+".join(map(re.escape, pieces)), re.IGNORECASE)
            longest = max(re.findall(r"\w+", text), key=len, default="")
            erasure.rewrite_runs(db, holder, longest, partial(_blanked, phrase=phrase))


def forget_all(db: sa.Connection, owner: str, *, library: bool) -> None:
    for sandbox in erasure.sandboxes_of(db, owner):
        erasure.discard_sandbox(db, sandbox)
    (erasure.delete_everything if library else erasure.delete_history_and_memory)(db, owner)


def overdue_runs(db: sa.Connection, owner: str) -> list[str]:
    """Those past the time that the user keeps runs for. They fall due a day at a time."""
    days = learning_settings.get(db, owner).keep_runs_days
    midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
    return erasure.runs_ended_before(db, owner, midnight - timedelta(days=days)) if days else []


def _blanked(value: Any, phrase: re.Pattern[str], holds_words: bool = True) -> Any:
    if isinstance(value, str):
        return phrase.sub(BLANK, value) if holds_words else value
    if isinstance(value, list):
        return [_blanked(item, phrase, holds_words) for item in value]
    if isinstance(value, dict):
        return {key: _blanked(item, phrase, key in _PROSE) for key, item in value.items()}
    return value
