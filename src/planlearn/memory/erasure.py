"""Forgetting: a memory goes from the runs that held its words, too."""

import re
from datetime import timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa

from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.domain.stamps import now
from planlearn.store import erasure, learning_settings, memories, sandboxes
from planlearn.text.sentences import sentences
from planlearn.text.words import word_set

BLANK = "[forgotten]"
DISTINCTIVE_BYTES = 12
"""Anything shorter, such as "No", is in other runs by chance."""
_PROSE = word_set(
    """task question constraints said note lead answer why success_criteria label instruction
    replan_reason shortfall dropped right notes acknowledged draft setting"""
)
"""The fields of a run that can hold a user's words. The others hold a source's, or code's."""


def forget(db: sa.Connection, owner: str, memory_id: str) -> None:
    memory = memories.get(db, owner, memory_id)
    history = memories.history(db, memory.id)
    memories.delete(db, owner, memory.id)
    _discard_sandboxes(db, owner)
    if memory.pattern:  # Its wording is the task of the runs that taught it, which are no copies.
        return
    teachers = {memory.source_run, *(revision.run_id for revision in history)}
    texts = {memory.text, *filter(None, (revision.was for revision in history))}
    for said in {span.of(text).rstrip(".!?。") for text in texts for span in sentences(text)}:
        spelled = r"\s+".join(map(re.escape, said.split()))
        phrase = re.compile(rf"(?<![a-z0-9]){spelled}(?![a-z0-9])", re.IGNORECASE)
        longest = max(re.findall(r"\w+", said), key=len, default="")
        for run_id in erasure.runs_with(db, owner, longest):
            if len(said.encode()) >= DISTINCTIVE_BYTES or run_id in teachers:
                erasure.rewrite_run(db, run_id, partial(_blanked, phrase=phrase))


def forget_all(db: sa.Connection, owner: str, *, library: bool) -> None:
    _discard_sandboxes(db, owner)
    (erasure.delete_everything if library else erasure.delete_history_and_memory)(db, owner)


def overdue_runs(db: sa.Connection, owner: str) -> list[str]:
    """Those past the time that the user keeps runs for. They fall due a day at a time."""
    days = learning_settings.get(db, owner).keep_runs_days
    midnight = now().replace(hour=0, minute=0, second=0, microsecond=0)
    return erasure.runs_ended_before(db, owner, midnight - timedelta(days=days)) if days else []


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
