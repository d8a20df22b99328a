"""choose documents -> choose text -> ask -> find the quotes -> answer

The model decides which clause answers, and what the answer is. Code ranks what it is shown, and
refuses a reply that the source does not bear out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from planlearn.domain.reading import Question, Reading
from planlearn.library.shelf import Shelf
from planlearn.models.metered import MeteredModel
from planlearn.reading import by_clause, by_document
from planlearn.reading.documents import Subject, choose_documents


@dataclass(frozen=True)
class Reader:
    model: MeteredModel
    shelf: Shelf
    seen: set[int] = field(default_factory=set)
    """The passages that have been read. A second try asks only if it has found others."""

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
        if self.model.model.profile.reads_documents:
            return await by_document.read(self.model, subject, questions, query, tokens, self.seen)
        return [
            await by_clause.read(self.model, subject, one, query, self.seen) for one in questions
        ]
