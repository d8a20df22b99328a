"""Which documents speak of something."""

from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.source import Passage
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.sentences import readable, sentences
from planlearn.text.words import coverage, terms

MIN_OVERLAP = 0.5


class Search(Tool):
    """Lists the titles of the documents that have the words of `query`, each with a quote."""

    name = "search"
    query: str

    def label(self) -> str:
        return f"Search for {self.query}"

    def check(self) -> str:
        return "a document that has the words searched for"

    def web_query(self) -> str:
        return self.query

    async def run(self, context: Context) -> Outcome | Miss:
        query = context.query(self.query)
        limit = context.profile.items
        best: dict[int, Passage] = {}
        for hit in await context.shelf.search(query, 4 * limit):
            if (
                coverage(terms(query), terms(f"{hit.passage.caption} {hit.passage.text}"))
                >= MIN_OVERLAP
            ):
                best.setdefault(hit.passage.document_id, hit.passage)
        if not best:
            return Miss("No document has those words.", "search again")
        passages = list(best.values())[:limit]
        items = [passage.title for passage in passages]
        notes = [f"Only the {limit} best matches for “{query}” are listed."] * (len(best) >= limit)
        findings = [_finding(passage, query) for passage in passages]
        return Outcome(result=", ".join(items), items=items, findings=findings, notes=notes)


def _finding(passage: Passage, query: str) -> Claim:
    span = max(
        sentences(passage.text),
        key=lambda span: coverage(terms(query), terms(span.of(passage.text))),
    )
    return Claim(
        text=f"{passage.title}: {readable(span.of(passage.text))}", evidence=[passage.cite(span)]
    )
