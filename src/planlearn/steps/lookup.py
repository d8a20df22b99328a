"""One fact about one thing, by the reader."""

from operator import not_

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.reading import Question, Quoted, Reading
from planlearn.domain.review import wording_of
from planlearn.domain.source import PAGE_CHARS
from planlearn.models import prompts
from planlearn.reading import blanks
from planlearn.reading.reader import Reader
from planlearn.steps.paraphrase import asks_the_same, surely_differ
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.typed import AMOUNTS, IN_WORDS, AnswerType, items_in
from planlearn.text.values import Expects
from planlearn.text.words import estimate_tokens, key_words

STAND_IN = "Corvo"
FEW_PAGES = 3
NEAR = 0.7
"""The least cosine at which a model is asked whether two questions are the same."""

_TYPES: dict[Expects, AnswerType] = {
    "date": "date",
    "number": "number",
    "yes_no": "yes_no",
    "list": "list",
}


class Translation(BaseModel):
    english: str


class Lookup(Tool):
    """Finds one fact and quotes it. `about` is the name of the one thing that `question` asks
    about, or "" if there is none. `expects` is the type of the answer."""

    name = "lookup"
    about: str
    question: str
    expects: Expects = "text"
    topic: SkipJsonSchema[str] = Field(default="", exclude_if=not_)
    """What a long document, or a row of a comparison, may call it."""

    def label(self) -> str:
        is_named = self.about.lower() in self.question.lower()
        return self.question if is_named else f"{self.about}: {self.question}"

    def check(self) -> str:
        kind = f"a {self.expects}" if self.expects in ("name", "place") else IN_WORDS[self._type]
        return f"{kind}, with a quote that states it"

    def web_query(self) -> str:
        named = self.about.lower() in self.question.lower()
        return self.question if named else f"{self.about} {self.question}"

    async def run(self, context: Context) -> Outcome | Miss:
        question = Question(text=self.question, type=self._type)
        if cell := context.cell:
            # What a column has learned is of its own question, and not of a plan's last hop.
            wording = "" if context.needed else cell.question.wording
            question = cell.question.model_copy(update={"text": self.question, "wording": wording})
        else:
            question.wording = await self._reviewed_as(context)
        reading, *beside = await self._read(context, question)
        context.readings = [reading, *(beside or context.readings[1:])]
        if reading.answer:
            return _outcome(
                self.question if cell else self.label(), question, reading, reading.answer
            )
        # Other words can find other passages, but a small model only says the question again.
        on_the_web = bool(context.shelf.scope.cached) and reading.missing == "absent"
        in_the_library = reading.missing == "not_found" and not (cell and cell.is_plain)
        may_be_elsewhere = context.profile.reads_documents and (on_the_web or in_the_library)
        return Miss(reading.note, "search again" if may_be_elsewhere else "stop")

    @property
    def _type(self) -> AnswerType:
        return _TYPES.get(self.expects, "text")

    async def _reviewed_as(self, context: Context) -> str:
        """The wording of a reviewed question that asks the same, if there is one."""
        known = [one.text for one in await context.tutor.questions()] if context.tutor else []
        asked = self.question.replace(self.about, "{}") if self.about else self.question
        same = [one for one in known if wording_of(one) == wording_of(asked)]
        texts = [wording_of(one).replace("{}", STAND_IN) for one in (asked, *known)]
        if same or not known or (vectors := await context.shelf.embed(texts)) is None:
            return same[0] if same else ""
        cosines = vectors[1:] @ vectors[0]
        best = int(cosines.argmax())
        if cosines[best] < NEAR or surely_differ(texts[best + 1], texts[0]):
            return ""
        return known[best] if await asks_the_same(context.model, texts[best + 1], texts[0]) else ""

    async def _read(self, context: Context, question: Question) -> list[Reading]:
        cell, query = context.cell, context.query(self.web_query())
        is_the_rows = cell is not None and not context.shelf.scope.cached  # And no web page's.
        if cell and cell.given and is_the_rows and self.question == cell.question.text:
            return [cell.given]
        questions = [question, *(cell.beside if cell and is_the_rows else [])]
        own_sources = cell.own_sources if cell and cell.is_plain and is_the_rows else []
        stronger = context.stronger if cell else None
        reader = Reader(context.model, context.shelf, context.seen, context.tutor, stronger)
        subject = await reader.subject(self.about.strip(), query, own_sources)
        if subject.is_unknown:
            return [blanks.unknown(subject.name, subject.nearest)] * len(questions)
        other_words = query if query != self.web_query() else ""
        if context.language != "en" and not context.profile.reads_documents:
            # Of its own words, only those that the sources have can help to find it.
            own = [word for word in key_words(self.question) if await context.shelf.count(word)]
            other_words = " ".join([other_words, *own]).strip()
            questions[0] = question.model_copy(update={"text": await self._in_english(context)})
        if any(one.chars > FEW_PAGES * PAGE_CHARS for one in subject.own):
            other_words = f"{other_words} {self.topic}".strip()
        return await reader.read(subject, questions, query=other_words, tokens=context.tokens)

    async def _in_english(self, context: Context) -> str:
        """The embedder knows only that, and a small model reads best for a question in it."""
        messages = prompts.render("english", question=self.question)
        tokens = 40 + estimate_tokens(self.question)
        return (await context.model.ask(messages, Translation, tokens)).value.english


def expected(kind: AnswerType) -> Expects:
    """The nearest that a plan has to a column's type."""
    wanted = "number" if kind in AMOUNTS else kind
    return next((expects for expects, same in _TYPES.items() if same == wanted), "text")


def _outcome(asked: str, question: Question, reading: Reading, answer: Quoted) -> Outcome:
    findings = [Claim(text=f"{asked} {answer.text}", evidence=answer.evidence)]
    if reading.others:
        findings = [
            Claim(text=f"{asked} {one.text}, says {one.origin}", evidence=one.evidence)
            for one in (answer, *reading.others)
        ]
    is_as_it_stands = question.type not in AMOUNTS or reading.plain == answer.text
    return Outcome(
        result=answer.text,
        amount="" if is_as_it_stands else reading.plain,
        items=items_in(answer.text) if question.type == "list" else [],
        findings=findings,
        notes=["The sources disagree. The answer that prevails is given first."]
        * bool(reading.others),
    )
