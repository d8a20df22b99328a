"""What a task asks to find, and about whom. A small model copies that out of a task well, where a
plan of its own would be padded, or would only say the task again."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from planlearn.domain.chat import Grammar, Message
from planlearn.domain.memory import Pattern
from planlearn.domain.plan import fill, rewrite
from planlearn.library.names import names_in
from planlearn.memory.wording import STAND_INS
from planlearn.models import prompts
from planlearn.models.grammar import PHRASES, any_of, one_of, runs_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.quotes import copied
from planlearn.text.values import Expects

REPLY_TOKENS = 160
MOST_NAMES = 4

Kind = Literal["answer", "each", "summary", "report"]


class Outline(BaseModel):
    find: list[str]
    of: str
    """The task's words for whom or what it asks about."""
    names: list[str] = Field(max_length=MOST_NAMES)
    expects: Expects
    kind: Kind


class HowMany(BaseModel):
    answer: Literal["one", "several"]


async def outline_of(model: MeteredModel, task: str, examples: Sequence[Pattern]) -> Outline:
    def has_the_tasks_names(outline: Outline) -> None:
        if not all(copied(name, task) for name in outline.names):
            raise ValueError('"names" must be copied from the task')

    *fixed, asked = prompts.render("outline", task=task)
    messages = [*fixed, *_exchanges(examples), asked]
    said = await model.ask(
        messages, Outline, REPLY_TOKENS, check=has_the_tasks_names, grammar=_grammar(task)
    )
    outline, of = said.value, copied(said.value.of, task) or ""
    names = [copied(name, task) or name for name in outline.names]
    if len(names) == MOST_NAMES:  # There was no room for the rest.
        names += names_in(task.partition(names[-1])[2])
    if outline.kind == "answer":
        names = _apart(list(map(_bare, names)), task) or names_in(f"of {of}")[:1]
        proper = [name for name in names if not name.islower()]
        if 0 < len(proper) < len(names) and await _is_of_one(model, of or task):
            names = proper
    return outline.model_copy(update={"of": of, "names": names})


async def _is_of_one(model: MeteredModel, words: str) -> bool:
    """It lists a role beside a name, as if there were two things to compare."""
    messages = prompts.render("how_many", words=words)
    said = await model.ask(messages, HowMany, REPLY_TOKENS, grammar=one_of("one", "several"))
    return said.value.answer == "one"


def _bare(name: str) -> str:
    """Without the words in lower case at its ends, as in "the Corvo lease"."""
    said = name.split()
    proper = [
        place for place, word in enumerate(said) if not word[0].islower() or not word.islower()
    ]
    bare = " ".join(said[proper[0] : proper[-1] + 1]) if proper else name
    return bare.removesuffix("'s").removesuffix("’s")


def _apart(names: list[str], task: str) -> list[str]:
    """In the task's order, and without one that it has only as a part of another."""
    distinct = sorted(set(names), key=lambda name: (task.find(name), name))
    return [
        name
        for name in distinct
        if all(name in task.replace(other, "") for other in distinct if name in other != name)
    ]


def _exchanges(examples: Iterable[Pattern]) -> Iterator[Message]:
    put = partial(fill, values=STAND_INS)
    for example in examples:
        with suppress(ValidationError):  # It has no outline, or one of another shape.
            outline = Outline.model_validate(rewrite(example.outline or {}, put))
            yield Message("user", put(example.wordings[0]))
            yield Message("assistant", outline.model_dump_json())


def _grammar(task: str) -> Grammar:
    rules = [
        r'root ::= phrases ",\"of\":" copy ",\"names\":" names ",\"expects\":\"" rest "\"}"',
        rf'rest ::= {any_of(get_args(Expects))} "\",\"kind\":\"" {any_of(get_args(Kind))}',
        rf'names ::= "[" (copy ("," copy){{0,{MOST_NAMES - 1}}})? "]"',
        r'copy ::= "\"" run "\""',
    ]
    return Grammar('{"find":["', "\n".join([*rules, PHRASES, *runs_of(task)]))
