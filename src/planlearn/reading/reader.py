"""choose documents -> choose text -> ask -> find the quotes -> answer

The model decides which clause answers, and what the answer is. Code ranks what it is shown, and
refuses a reply that the source does not bear out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from planlearn.domain.figure import Stated, Wanted
from planlearn.domain.reading import Question, Reading
from planlearn.domain.review import essence
from planlearn.library.shelf import Shelf
from planlearn.models.metered import MeteredModel
from planlearn.reading import by_clause, by_document
from planlearn.reading.documents import Subject, choose_documents
from planlearn.reading.figures import by_row, by_table
from planlearn.reading.figures.ranking import Ranker
from planlearn.reading.figures.reports import Report, reports_for
from planlearn.reading.learned.advice import Advice, advise
from planlearn.reading.learned.tutor import Tutor

DOUBTFUL = 0.75


@dataclass(frozen=True)
class Reader:
    model: MeteredModel
    shelf: Shelf
    seen: set[int] = field(default_factory=set)
    """The passages that have been read. A second try asks only if it has found others."""
    tutor: Tutor | None = None
    stronger: MeteredModel | None = None
    """Reads again what the first model is unsure of."""

    async def subject(self, name: str, query: str, own_sources: Sequence[str] = ()) -> Subject:
        """The documents that are meant: `own_sources`, or those that `name` picks out."""
        return await choose_documents(self.model, self.shelf, name, query, own_sources)

    async def read(
        self,
        subject: Subject,
        questions: Sequence[Question],
        *,
        query: str = "",
        tokens: int | None = None,
    ) -> list[Reading]:
        """An answer to each question. `query` has other words to look for it by, and `tokens`
        is a limit on the text that is shown, below the model's own."""
        advice = [await advise(self.tutor, subject, one, query) for one in questions]
        readings = await _read(self.model, subject, advice, query, tokens, self.seen)
        doubtful = [n for n, one in enumerate(readings) if one.confidence < DOUBTFUL]
        if self.stronger and doubtful:
            again = [advice[n] for n in doubtful]
            surer = await _read(self.stronger, subject, again, query, tokens, set())
            for place, reading in zip(doubtful, surer, strict=True):
                readings[place] = reading
        return readings

    async def figures(
        self, reports: Sequence[Report], wanted: Sequence[Wanted], task: str
    ) -> dict[Wanted, Stated | None]:
        """Each has its year. None is for one that was looked for in vain."""
        latest = max(one.year or 0 for one in wanted)
        having = {one: reports_for(reports, one.year or 0, latest) for one in wanted}
        lines = await self.tutor.lines() if self.tutor else {}
        known = {one.words: lines.get(essence(one.words), []) for one in wanted}
        read = by_table.read if self.model.model.profile.reads_documents else by_row.read
        return await read(self.model, Ranker(self.shelf, task), having, known)


async def _read(
    model: MeteredModel,
    subject: Subject,
    advice: Sequence[Advice],
    query: str,
    tokens: int | None,
    seen: set[int],
) -> list[Reading]:
    if model.model.profile.reads_documents:
        found = await by_document.read(model, subject, advice, query, tokens, seen)
        readings = [one.compared(reading) for one, reading in zip(advice, found, strict=True)]
    else:
        readings = [await by_clause.read(model, subject, one, query, seen) for one in advice]
    return [one.calibrated(reading) for one, reading in zip(advice, readings, strict=True)]
