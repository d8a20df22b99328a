"""A whole document, as findings for a later step to work on."""

from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.source import Hit, Passage, titles
from planlearn.library.names import Closeness, closeness, name_terms
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.sentences import readable, sentences
from planlearn.text.values import periods_in
from planlearn.text.words import fitting, in_turns

HITS = 30
_GENERIC = name_terms("document file text page pdf md txt html note") | {"this", "it"}


class Read(Tool):
    """Reads the one document whose title or file name is `source`, for an analyze step."""

    name = "read"
    gives = "findings"
    source: str

    def label(self) -> str:
        return f"Read {self.source}"

    def check(self) -> str:
        return "a document of that name"

    def web_query(self) -> str:
        return self.source if name_terms(self.source) - _GENERIC else ""

    async def run(self, context: Context) -> Outcome | Miss:
        found = await self._find(context)
        if isinstance(found, Miss):
            return found
        passages = await context.shelf.document(found.document_id)
        by_passage = [findings_in(passage) for passage in passages]
        spread = in_turns(_far_apart(by_passage))
        kept = spread[
            : len(fitting([finding.text for finding in spread], context.profile.reading_tokens))
        ]
        kept.sort(key=lambda finding: finding.evidence[0].start)
        part = f"Read {len(kept)} of {len(spread):,} sentences, from all through “{found.title}”."
        notes = [part] * (len(kept) < len(spread))
        if name_terms(self.source) - _GENERIC - name_terms(f"{found.title} {found.source}"):
            notes.append(f"“{self.source}” was taken to mean “{found.title}”.")
        return Outcome(result=found.title, findings=kept, notes=notes)

    async def _find(self, context: Context) -> Passage | Miss:
        openings, count = await context.shelf.openings("", 1)
        says_nothing = not name_terms(self.source) - _GENERIC
        if count == 1 and (
            says_nothing
            or context.shelf.scope.document_id
            or (self.source.islower() and not periods_in(self.source))
        ):
            return openings[0]
        query = context.query(self.source)
        hits = await context.shelf.search(query, HITS)
        wanted = (
            " ".join(word for word in query.split() if not name_terms(word) <= _GENERIC) or query
        )
        # What the task calls a document ("agreement") need not be its own word for itself.
        name = " ".join(word for word in wanted.split() if not word.islower())
        name = name if any(map(str.isalpha, name)) else wanted
        named = [hit for hit in hits if closeness(name, hit.passage) >= Closeness.FILED_UNDER]
        if not named:
            nearest = f" The nearest are {titles(hit.passage for hit in hits)}." if hits else ""
            return Miss(f"No document is called “{self.source}”.{nearest}", "search again")
        return min(named, key=lambda hit: _distance(wanted, hit)).passage


def _distance(wanted: str, hit: Hit) -> tuple[int, int, float]:
    """The title that has most of the name and least besides is the document meant."""
    name, title = name_terms(wanted), name_terms(hit.passage.title)
    return len(name - title - name_terms(hit.passage.source)), len(title - name), -hit.score


def findings_in(passage: Passage) -> list[Claim]:
    texts = ((span, readable(span.of(passage.text))) for span in sentences(passage.text))
    return [Claim(text=text, evidence=[passage.cite(span)]) for span, text in texts if text]


def _far_apart(groups: list[list[Claim]]) -> list[list[Claim]]:
    """Reordered so that any start of the list is spread evenly over the whole."""
    order = sorted(range(len(groups)), key=lambda index: f"{index:032b}"[::-1])
    return [groups[index] for index in order]
