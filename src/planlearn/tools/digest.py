"""What a small model reads for a question with no one subject: the few sentences that bear on it,
from the best passages and from those about the names that they bring up."""

from planlearn.core.names import Closeness, closeness, name_terms, names_in
from planlearn.core.sentences import readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, terms
from planlearn.library.shelf import Shelf

PASSAGES, LEADS_TRIED, LEADS_FOLLOWED = 3, 6, 2
SENTENCES_A_PASSAGE = 2


async def digest(shelf: Shelf, question: str, best: list[Passage]) -> list[Passage]:
    """One passage for each sentence, those of one document together."""
    chosen = best[:PASSAGES]
    read = terms(" ".join(f"{passage.caption} {passage.text}" for passage in chosen))
    for name in [name for name in names_in(question) if terms(name) - read][:LEADS_FOLLOWED]:
        chosen += [hit.passage for hit in await shelf.search(f"{name} {question}", 1, naming=name)]
    asked = terms(question)
    said = " ".join(
        readable(one.text) for passage in chosen[:2] for one in _bearing_on(asked, passage)
    )
    leads = [name for name in names_in(said) if not name_terms(name) <= name_terms(question)]
    for name in leads[:LEADS_TRIED]:
        hits = await shelf.search(f"{name} {question}", 5, naming=name)
        about_it = [hit.passage for hit in hits if closeness(name, hit.passage) >= Closeness.NAMED]
        is_new = about_it and all(about_it[0].caption != passage.caption for passage in chosen)
        if is_new and len(chosen) < PASSAGES + LEADS_FOLLOWED:
            chosen.append(about_it[0])
    return [sentence for passage in chosen for sentence in _bearing_on(asked, passage)]


def _bearing_on(asked: frozenset[str], passage: Passage) -> list[Passage]:
    """Between sentences with as many of the question's words, the earlier says more."""
    spans = sentences(passage.text)
    ranked = sorted(spans, key=lambda span: -coverage(asked, terms(span.of(passage.text))))
    return [passage.narrowed(span) for span in sorted(ranked[:SENTENCES_A_PASSAGE])]
