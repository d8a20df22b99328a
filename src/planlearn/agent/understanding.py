"""What a message is, in any language. Code cuts it into pieces at its punctuation, and one call
says what each piece is. So a model passes over none."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from types import GenericAlias
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, create_model

from planlearn.domain.chat import Grammar
from planlearn.domain.memory import ON_ITS_SUBJECT, Memory, MemoryKind
from planlearn.domain.run import MAX_TASK_CHARS
from planlearn.library.names import names_in
from planlearn.memory.edits import stated
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading.quotes import copied
from planlearn.text.sentences import sentences
from planlearn.text.words import estimate_tokens, fitting, one_line, shorten, words

Kind = Literal[
    "task", "task_unclear", "follow_up", "about_answer", "wrong", "right", "fact", "fact_of_taste",
    "preference", "preference_for_now", "forget", "recall", "save", "hello", "thanks",
]  # fmt: skip
"""A rare kind is spelled as a common one with an ending. A model then settles on the common one
first, and adds the ending only if it has a reason."""

STATEMENTS: tuple[Kind, ...] = ("fact", "fact_of_taste", "preference")
_WISHES: tuple[Kind, ...] = ("preference", "preference_for_now")
_AFTER_AN_ANSWER: tuple[Kind, ...] = ("about_answer", "wrong", "right")
_WITH_NO_NAME: tuple[Kind, ...] = ("task_unclear",)
_NO_QUESTIONS: tuple[Kind, ...] = (*STATEMENTS, *_WISHES, "forget", "hello", "thanks")

LEAST_TOKENS, MOST_TOKENS = 120, 400
MOST_PIECES = 4
"""A message with more has a text pasted into it, and is sorted whole."""
PIECE_CHARS = 50


class Part(BaseModel):
    kind: Kind
    text: str = ""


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
        if self.of(*_WISHES):
            return "preference", None
        return ("preference", ON_ITS_SUBJECT) if self.of("fact_of_taste") else ("fact", None)


async def understand(
    model: MeteredModel,
    message: str,
    earlier: Sequence[str] = (),
    known: Sequence[str] = (),
    *,
    is_foreign: bool = False,
) -> Understanding:
    """`is_foreign`: the earlier turns were had elsewhere, so the wishes in them are not known."""
    prompt = partial(
        prompts.render, "understand", earlier=earlier, known=known, is_foreign=is_foreign
    )
    tokens = min(LEAST_TOKENS + estimate_tokens(message), MOST_TOKENS)
    pieces = _pieces(message)
    shown = fitting(pieces, model.room(prompt(pieces=[]), tokens))  # Its start tells enough.
    offered = [_kinds_for(piece, model, has_earlier=bool(earlier)) for piece in shown]
    shape = _shape(*dict.fromkeys(chain(*offered)))
    said = (
        await model.ask(prompt(pieces=shown), shape, tokens, grammar=_grammar(shown, offered))
    ).value
    if not len(shown) == len(pieces) <= len(said.parts):
        pieces = [message] * (len(said.parts) == 1)
    sayings = " ".join([message, *earlier]) if is_foreign else message
    leans = bool(earlier or known or said.parts[1:])
    held = [
        _held(part, "".join(pieces[n : n + 1]), message, sayings, leans=leans)
        for n, part in enumerate(said.parts)
    ]
    if {part.kind for part in said.parts} in ({"task"}, {"about_answer"}):
        held = [Part(kind=said.parts[0].kind, text=message)]
    language = said.language.strip().lower()[:2]
    return Understanding(
        parts=[part for part in held if part] or [Part(kind="task", text=message)],
        language=language if language.isalpha() and language.isascii() else "en",
    )


def _pieces(message: str) -> list[str]:
    cuts = (re.split(r";\s+|；", span.of(message)) for span in sentences(message))
    pieces = [piece for cut in cuts for piece in cut if words(piece)]
    return pieces if 1 < len(pieces) <= MOST_PIECES else [message]


def _kinds_for(piece: str, model: MeteredModel, *, has_earlier: bool) -> list[Kind]:
    """A small model picks kinds that cannot be, such as a verdict with no answer before it."""
    unfit: tuple[Kind, ...] = _WITH_NO_NAME if has_earlier else _AFTER_AN_ANSWER
    is_a_question = piece.endswith(("?", "？", "؟")) and len(sentences(piece)) == 1
    if not model.model.profile.sorts_freely:
        unfit += _NO_QUESTIONS * is_a_question
        unfit += _WITH_NO_NAME * bool(names_in(piece))
    return [kind for kind in get_args(Kind) if kind not in unfit]


@cache
def _shape(*offered: Kind) -> type[Understanding]:
    kinds: Any = Literal[offered]
    parts: Any = GenericAlias(list, create_model("Part", __base__=Part, kind=(kinds, ...)))
    return create_model("Understanding", __base__=Understanding, parts=(parts, Field(min_length=1)))


def _grammar(pieces: Sequence[str], offered: Sequence[Sequence[Kind]]) -> Grammar:
    """A part for each piece, and at most two more, which must say what words they are of. Of
    several, each begins with its piece's first words, or it is given the kind of the one before."""

    def start(piece: str = "") -> str:
        echo = f'"piece":{json.dumps(shorten(piece, PIECE_CHARS), ensure_ascii=False)},'
        return "{" + echo * bool(piece and pieces[1:]) + '"kind":"'

    def then(piece: str = "") -> str:
        return json.dumps("}," + start(piece), ensure_ascii=False)

    def any_of(kinds: Iterable[Kind]) -> str:
        return "(" + " | ".join(f'"{kind}"' for kind in dict.fromkeys(kinds)) + r') "\""'

    joints = ["", *map(then, pieces[1:])]
    parts = [f"{joint} {any_of(kinds)} text?" for joint, kinds in zip(joints, offered, strict=True)]
    rules = [
        rf'root ::= {" ".join(parts)} more{{0,2}} "}}],\"language\":\"" [a-z] [a-z] "\"}}"',
        f"more ::= {then()} {any_of(chain(*offered))} text",
        r'text ::= ",\"text\":\"" ([^"\\\n] | "\\" ["\\])* "\""',
    ]
    return Grammar('{"parts":[' + start(pieces[0]), "\n".join(rules))


def _held(part: Part, piece: str, message: str, sayings: str, *, leans: bool) -> Part | None:
    """Only a follow-up and a question for the user may be in the model's own words. So no answer
    or source that it was shown can become a memory, a correction or the name of a file."""
    kind, text = part.kind, part.text.strip()
    own = _from(text, sayings if kind == "preference_for_now" else message)
    if kind == "follow_up" and leans and text:
        return Part(kind=kind, text=shorten(text, MAX_TASK_CHARS))
    if kind in ("task", "follow_up", "about_answer"):
        return Part(kind=kind, text=own or piece or message)
    if kind in (*STATEMENTS, *_WISHES):
        # Words of its own, such as a translation, can stand for a message but for no piece of one.
        if not text or words(own) == words(piece) or (not own and piece == message):
            own = piece
        return Part(kind=kind, text=own) if own else None
    if kind == "save":
        return Part(kind=kind, text=text) if text and text in message else None
    if kind == "task_unclear":
        return Part(kind=kind, text=shorten(text, 300))
    return Part(kind=kind, text=own.rstrip("."))


def _from(text: str, message: str) -> str:
    return text if text in message else copied(text, message) or ""


def _memory(part: Part) -> Memory:
    memory = stated(one_line(part.text), "fact" if part.kind == "fact" else "preference")
    memory.applies_when = ON_ITS_SUBJECT if part.kind == "fact_of_taste" else None
    return memory
