"""Names a document by its kind, parties and date. A model reads its opening for that, once."""

import asyncio
from dataclasses import replace
from datetime import date
from pathlib import PurePath
from weakref import WeakValueDictionary

from pydantic import BaseModel

from planlearn.domain.source import Entry
from planlearn.errors import UnusableReplyError
from planlearn.library.shelf import Shelf
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading.quotes import copied
from planlearn.text.typed import typed, values_in
from planlearn.text.words import one_line, shorten

OPENING_CHARS = 900
LONG_OPENING_CHARS = 2500
"""For a model that reads whole documents. A filing's cover page comes before its name."""
SHORT_CHARS = 2000
"""A shorter document is known well enough by its heading or its file's name, unless it is a PDF."""
PARTIES_NAMED = 3
REPLY_TOKENS = 120

_PAPERS = (".pdf", ".docx", ".docm", ".html", ".htm", ".txt")

_naming = WeakValueDictionary[tuple[object, int], asyncio.Lock]()


class Naming(BaseModel):
    kind: str
    parties: list[str]
    date: str


async def named(model: MeteredModel, shelf: Shelf, entry: Entry) -> Entry:
    """A part of the reply that is not in the document is left out."""
    suffix = PurePath(entry.first.source).suffix.lower()
    is_a_paper = suffix in _PAPERS and (suffix == ".pdf" or entry.chars > SHORT_CHARS)
    if entry.is_named or not (entry.is_a_file and is_a_paper):
        return entry
    async with _naming.setdefault((shelf.store, entry.id), asyncio.Lock()):
        # Another step may have named it, or its file have gone, while this one waited.
        now = next(iter(await shelf.entries([entry.id])), entry)
        return now if now.is_named else await _name(model, shelf, now)


async def _name(model: MeteredModel, shelf: Shelf, entry: Entry) -> Entry:
    chars = LONG_OPENING_CHARS if model.model.profile.reads_documents else OPENING_CHARS
    opening = one_line((await shelf.text(entry.first.version) or "")[:chars])
    try:
        said = (await model.ask(prompts.render("naming", text=opening), Naming, REPLY_TOKENS)).value
    except UnusableReplyError:  # A name is not worth the answer that is waiting for it.
        said = Naming(kind="", parties=[], date="")
    dated = _day(copied(said.date, opening) or "")
    title = _title(said, opening, dated) or entry.first.title
    dated = dated or entry.first.dated
    await shelf.rename(entry.id, title, dated)
    first, last = (replace(end, title=title, dated=dated) for end in (entry.first, entry.last))
    return replace(entry, first=first, last=last, is_named=True)


def _title(said: Naming, opening: str, dated: date | None) -> str:
    kind = copied(said.kind, opening) or ""
    parties = dict.fromkeys(filter(None, (copied(party, opening) for party in said.parties)))
    between = " / ".join(shorten(party, 60) for party in list(parties)[:PARTIES_NAMED])
    what = ": ".join(filter(None, [shorten(kind.title() if kind.isupper() else kind, 80), between]))
    return f"{what}, {dated}" if what and dated else what


def _day(text: str) -> date | None:
    found = next(filter(None, (typed(day, "date") for day in values_in(text, "date"))), None)
    return date.fromisoformat(str(found.value)) if found else None
