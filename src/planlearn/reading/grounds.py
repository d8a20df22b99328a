"""The clause behind a person's answer: one that they picked, or one that bears it out."""

from collections.abc import Sequence

from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Question
from planlearn.domain.review import agree
from planlearn.library.shelf import Shelf
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading.looks import SURE_OF_YES
from planlearn.reading.odds import chance_of_yes
from planlearn.reading.quotes import Excerpt, find, places_of
from planlearn.reading.texts import whole_of
from planlearn.text.sentences import clauses, readable
from planlearn.text.values import find_dates, find_numbers
from planlearn.text.words import coverage, terms

DOCUMENTS, PASSAGES = 50, 30
SENTENCES = 2
"""That a model is asked about."""


async def picked(
    shelf: Shelf, sources: Sequence[str], quotes: Sequence[str]
) -> list[list[Evidence]]:
    """For each quote, everywhere that it is: in those sources, or else anywhere on the shelf."""
    ids = await shelf.of_sources(sources).document_ids(DOCUMENTS)
    own = [one for entry in await shelf.entries(ids) if (one := await whole_of(shelf, entry))]
    found = []
    for quote in quotes:
        if not (evidence := places_of(quote, own)):
            hits = await shelf.search(quote, PASSAGES)
            others = [Excerpt(hit.passage, [hit.passage]) for hit in hits]
            evidence = places_of(quote, others)
        found.append(evidence)
    return found


async def sentences_with(shelf: Shelf, question: Question, answer: str) -> list[Evidence]:
    """The likeliest that have the answer, in any spelling: a person types "48600" for "€48,600"."""
    if answer.lower() in ("yes", "no"):
        return []
    having = [
        hit.passage.cite(span)
        for hit in await shelf.search(f"{question.text} {answer}", PASSAGES)
        for span in clauses(hit.passage.text)
        if _has(readable(span.of(hit.passage.text)), answer)
    ]
    asked = terms(question.text)
    return sorted(having, key=lambda one: -coverage(asked, terms(one.quote)))[:SENTENCES]


async def bearing_out(
    model: MeteredModel, question: Question, answer: str, sentences: Sequence[Evidence]
) -> Evidence | None:
    for one in sentences:
        said = {"question": question, "text": readable(one.quote), "answer": answer}
        if (
            await chance_of_yes(model, prompts.render("clause", statement="", **said))
            >= SURE_OF_YES
        ):
            return one
    return None


def _has(sentence: str, answer: str) -> bool:
    figures = (span.of(sentence) for span in find_dates(sentence) + find_numbers(sentence))
    return any(agree(figure, answer, None) for figure in figures) or bool(find(answer, sentence))
