"""A task for a figure of a report. A small model writes its formula, under a grammar."""

import json
import re
from decimal import Decimal
from functools import partial

from pydantic import BaseModel

from planlearn.domain.chat import Grammar
from planlearn.domain.figure import Wanted
from planlearn.domain.plan import Plan
from planlearn.errors import UnusableReplyError
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.outlining.steps import ASKED, Steps
from planlearn.reading.quotes import copied
from planlearn.steps.figure import Figure
from planlearn.text.formula import INPUT, unit_in
from planlearn.text.units import CURRENCIES, scale_in
from planlearn.text.values import periods_in, read_numbers
from planlearn.text.words import one_line, terms

REPLY_TOKENS = 200
MOST_INPUTS = 4
"""With more, it seldom gets them all right."""
NO_FORMULA = "It could not tell how to work that out. Name each figure, and how they combine."

_USUAL_NUMBERS = set(map(Decimal, (*range(13), 100, 360, 365)))
_WORDS = r'[^\[\]{}_/*+",\\\n0-9]{2,70}'


class NoFormulaError(Exception):
    """The task is for a figure, and beyond the model."""


class Formula(BaseModel):
    formula: str
    about: str = ""
    unit: str = ""
    decimals: int | None = None


async def formula_plan(model: MeteredModel, task: str) -> Plan | None:
    """None for a task that asks for no figure."""
    messages, grammar = prompts.render("formula", task=one_line(task)), _grammar(task)
    try:
        said = (await model.ask(messages, Formula, REPLY_TOKENS, grammar=grammar, tries=1)).value
        about = copied(said.about, task) or ""
        figure = Figure.model_validate(said.model_dump() | {"about": about})
    except UnusableReplyError:  # It wrote on and on, and with more room would go on longer.
        raise NoFormulaError from None
    except ValueError:
        return None
    examples = " ".join(one.content for one in messages[1:-1])
    if len(figure.inputs) > MOST_INPUTS or _is_made_up(figure, task, examples):
        raise NoFormulaError
    steps = Steps()
    return steps.plan(steps.add(Figure.name, ASKED, **figure.model_dump()))


def _is_made_up(figure: Figure, task: str, examples: str) -> bool:
    """A model that has lost its way writes numbers of its own, or copies an example's input."""
    given = {one.amount for one in read_numbers(task)} | _USUAL_NUMBERS
    numbers = {abs(one.amount) for one in read_numbers(INPUT.sub(" ", figure.formula))}
    shown = {terms(Wanted.of(name).words) for name in re.findall(r"\[.*?\]", examples)}
    inputs = (terms(one.words) for one in figure.inputs.values())
    return not numbers <= given or any(one in shown and not one & terms(task) for one in inputs)


def as_a_lookup(failed: Plan, task: str) -> Plan | None:
    """A single figure that no table has may be in a sentence."""
    (step,), steps = failed.top_steps, Steps()
    figure = Figure.model_validate(step.args)
    if figure.formula not in figure.inputs or figure.unit:
        return None
    return steps.plan(steps.look_up(figure.about, task, "number"))


def _grammar(task: str) -> Grammar:
    """Its unit and its years are the task's, or just before those. No number can be a scale."""
    years = sorted({int(year) - back for year in periods_in(task) for back in range(3)})
    periods = [f", {year}" for year in years] or ["", ", -1", ", -2"]
    text = partial(json.dumps, ensure_ascii=False)
    named = {scale_in(word) or unit_in(word) for word in task.split()}
    units = ["", *sorted(named - CURRENCIES - {""})]
    rules = [
        r"""root ::= ("\"" | sum "\",\"about\":\"" [^"\\\n]{0,60} """
        r""""\",\"unit\":\"" unit rest) "}" """,
        rf"""unit ::= {" | ".join(map(text, units))}""",
        r"""rest ::= "\",\"decimals\":" ("null" | [0-6])""",
        r"""sum ::= term (" " [-+*/^] " " term)*""",
        r"""term ::= input | [1-9] [0-9]{0,2} | "(" sum ")" | "average(" sum (", " sum)+ ")" """,
        rf"""input ::= "[" {_WORDS} ({" | ".join(map(text, periods))}) "]" """,
    ]
    return Grammar('{"formula":"', "\n".join(rules))
