"""What a message is, in any language. One call says so, and code holds it to the message."""

from collections.abc import Sequence
from functools import cache, partial
from types import GenericAlias
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, create_model

from planlearn.domain.memory import ON_ITS_SUBJECT, Memory, MemoryKind
from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.memory.edits import stated
from planlearn.models import prompts
from planlearn.models.grammar import one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.quotes import copied
from planlearn.text.sentences import sentences
from planlearn.text.words import estimate_tokens, fitting, one_line, shorten, words

Kind = Literal[
    "task", "follow_up", "about_answer", "wrong", "right", "fact", "taste", "preference",
    "instruction", "forget", "recall", "save", "unclear", "hello", "thanks",
]  # fmt: skip
STATEMENTS: tuple[Kind, ...] = ("fact", "taste", "preference")
_AFTER_AN_ANSWER: tuple[Kind, ...] = ("about_answer", "wrong", "right")
_NO_QUESTIONS: tuple[Kind, ...] = (*STATEMENTS, "instruction", "forget", "hello", "thanks")

LEAST_TOKENS, MOST_TOKENS = 120, 400


class Part(BaseModel):
    kind: Kind
    text: str = ""


class Lasting(BaseModel):
    answer: Literal["task", "always", "once"]


class Understanding(BaseModel):
    parts: list[Part] = Field(min_length=1)
    language: str = "en"

    def of(self, *kinds: Kind) -> list[Part]:
        return [part for part in self.parts if part.kind in kinds]

    def memories(self) -> list[Memory]:
        """What it states for good."""
        return [_memory(part) for part in self.of(*STATEMENTS)]

    def as_one(self) -> tuple[MemoryKind, str | None]:
        """The kind of a text that is to be remembered whole, and when that applies."""
        if self.of("preference", "instruction"):
            return "preference", None
        return ("preference", ON_ITS_SUBJECT) if self.of("taste") else ("fact", None)


@cache
def _shape(*unfit: Kind) -> type[Understanding]:
    """A small model picks kinds that cannot be, such as a verdict with no answer before it."""
    kinds: Any = Literal[tuple(kind for kind in get_args(Kind) if kind not in unfit)]
    parts: Any = GenericAlias(list, create_model("Part", __base__=Part, kind=(kinds, ...)))
    return create_model("Understanding", __base__=Understanding, parts=(parts, Field(min_length=1)))


async def understand(
    model: MeteredModel,
    message: str,
    earlier: Sequence[str] = (),
    known: Sequence[str] = (),
    *,
    is_foreign: bool = False,
) -> Understanding:
    """`is_foreign`: the earlier turns were had elsewhere, so their instructions are not known."""
    prompt = partial(
        prompts.render, "understand", earlier=earlier, known=known, is_foreign=is_foreign
    )
    tokens = min(LEAST_TOKENS + estimate_tokens(message), MOST_TOKENS)
    (shown,) = fitting([message], model.room(prompt(message=""), tokens))  # Its start tells enough.
    unfit: tuple[Kind, ...] = ("unclear",) if earlier else _AFTER_AN_ANSWER
    if model.model.profile.gives_odds and _is_one_question(message):
        unfit += _NO_QUESTIONS
    shape = _shape(*unfit)
    said = (await model.ask(prompt(message=shown), shape, tokens)).value
    is_whole, leans = len(said.parts) == 1, bool(earlier or known)
    sayings = " ".join([message, *earlier]) if is_foreign else message
    held = (_held(part, message, sayings, is_whole=is_whole, leans=leans) for part in said.parts)
    parts = [await _looked_at_again(model, part) for part in held if part]
    language = said.language.strip().lower()[:2]
    return Understanding(
        parts=parts or [Part(kind="task", text=message)],
        language=language if language.isalpha() and language.isascii() else "en",
    )


async def _looked_at_again(model: MeteredModel, part: Part) -> Part:
    """A model that gives odds calls much an instruction, and does better with a narrow question."""
    if part.kind != "instruction" or not model.model.profile.gives_odds:
        return part
    messages = prompts.render("lasting", text=shorten(part.text, 400))
    said = await model.ask(messages, Lasting, 20, grammar=one_of("task", "always", "once"))
    kinds: dict[str, Kind] = {"task": "task", "always": "preference", "once": "instruction"}
    return Part(kind=kinds[said.value.answer], text=part.text)


def _is_one_question(message: str) -> bool:
    return message.endswith(("?", "？", "؟")) and len(sentences(message)) == 1


def _held(part: Part, message: str, sayings: str, *, is_whole: bool, leans: bool) -> Part | None:
    """Only a follow-up and a question for the user may be in the model's own words. So no answer
    or source that it was shown can become a memory, a correction or the name of a file."""
    kind, text = part.kind, part.text.strip()
    own = _from(text, sayings if kind == "instruction" else message)
    if kind == "follow_up" and leans and text:
        return Part(kind=kind, text=shorten(text, MAX_TASK_CHARS))
    if kind in ("task", "follow_up", "about_answer"):
        return Part(kind=kind, text=message if is_whole else own or (leans and text) or message)
    if kind in (*STATEMENTS, "instruction"):
        own = message if words(own) == words(message) else own
        return Part(kind=kind, text=own or message) if own or is_whole else None
    if kind == "save":
        return Part(kind=kind, text=text) if text and text in message else None
    if kind == "unclear":
        return Part(kind=kind, text=shorten(text, 300))
    return Part(kind=kind, text=own.rstrip("."))


def _from(text: str, message: str) -> str:
    return text if text in message else copied(text, message) or ""


def _memory(part: Part) -> Memory:
    memory = stated(one_line(part.text), "fact" if part.kind == "fact" else "preference")
    memory.applies_when = ON_ITS_SUBJECT if part.kind == "taste" else None
    return memory
