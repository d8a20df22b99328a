"""What an outline leaves open. Each is asked by itself, and only where it can matter, since a
small model gets the later fields of a long reply wrong. It sees letters in place of the names."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Literal, get_args

from pydantic import BaseModel, Field

from planlearn.domain.chat import Grammar
from planlearn.models import prompts
from planlearn.models.grammar import PHRASES, any_of, one_of, runs_of
from planlearn.models.metered import MeteredModel
from planlearn.outlining.outline import Outline
from planlearn.text.words import terms

REPLY_TOKENS = 100
ITSELF = "each"

Then = Literal[
    "say", "table", "same", "same_not", "both", "add", "subtract",
    "earlier", "later", "lower", "higher",
]  # fmt: skip


class Described(BaseModel):
    answer: Literal["someone", "thing"]


class Several(BaseModel):
    then: Then
    of: str
    """The role of someone who must be identified first for each name, or else `ITSELF`."""
    find: list[str] = Field(min_length=1, max_length=4)


class ByDate(BaseModel):
    date: str
    then: Literal["earlier", "later"]


class Each(BaseModel):
    things: str
    """The word for what is gone through."""
    ask: str
    """With X for the one that it is asked about."""
    keep: Literal["yes", "no", "all", "over", "under"]
    limit: str = ""
    figure: str = ""
    """What is held against the limit."""


async def is_about_someone_else(model: MeteredModel, outline: Outline) -> bool:
    """Whether it describes a person or a firm, as "the tenant of A" does, and not A's lease."""
    name = outline.names[0] if len(outline.names) == 1 else ""
    if not (name and name in outline.of and terms(outline.of) - terms(name)):
        return False
    messages = prompts.render("described", words=_lettered(outline.of, [name]))
    said = await model.ask(messages, Described, REPLY_TOKENS, grammar=one_of("someone", "thing"))
    return said.value.answer == "someone"


async def several(model: MeteredModel, task: str, names: Sequence[str]) -> Several:
    rules = [
        r'root ::= then "\",\"of\":\"" [^"\\{}]+ "\",\"find\":[\"" phrases "}"',
        f"then ::= {any_of(get_args(Then))}",
    ]
    messages = prompts.render("several", task=_lettered(task, names))
    grammar = Grammar('{"then":"', "\n".join([*rules, PHRASES]))
    said = (await model.ask(messages, Several, REPLY_TOKENS, grammar=grammar)).value
    if said.then not in ("earlier", "later"):
        return said
    # It says "earlier" of an age too, though the lower age is the later date.
    messages = prompts.render("by_date", task=_lettered(task, names))
    rule = r'root ::= [^"\\{}]+ "\",\"then\":\"" ("earlier" | "later") "\"}"'
    dated = await model.ask(messages, ByDate, REPLY_TOKENS, grammar=Grammar('{"date":"', rule))
    return Several(then=dated.value.then, of=said.of, find=[f"date of {dated.value.date}"])


async def each(model: MeteredModel, task: str, names: Sequence[str]) -> Each:
    rules = [
        r'root ::= run? "\",\"ask\":\"" words "\",\"keep\":\"" keep "\"}"',
        r'keep ::= "yes" | "no" | "all" | bound',
        r'words ::= [^"\\{}]+',
        r'bound ::= ("over" | "under") "\",\"limit\":\"" run "\",\"figure\":\"" words',
    ]
    messages = prompts.render("each", task=_lettered(task, names))
    grammar = Grammar('{"things":"', "\n".join([*rules, *runs_of(task)]))

    def is_whole(said: Each) -> None:
        if said.keep not in ("over", "under"):
            if not terms(said.ask):
                raise ValueError('"ask" must be a question')
        elif not (said.figure and said.limit and said.limit in task):
            raise ValueError('give a "figure", and copy "limit" from the task')

    return (await model.ask(messages, Each, REPLY_TOKENS, check=is_whole, grammar=grammar)).value


def _lettered(text: str, names: Sequence[str]) -> str:
    for name, letter in sorted(
        zip(names, ascii_uppercase, strict=False), key=lambda pair: -len(pair[0])
    ):
        text = text.replace(name, letter)
    return text
