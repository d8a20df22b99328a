"""A task for a figure of a report. A small model writes its formula, under a grammar."""

import json
from functools import partial

from pydantic import BaseModel

from planlearn.domain.chat import Grammar
from planlearn.domain.plan import Plan
from planlearn.errors import UnusableReplyError
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.outlining.steps import ASKED, Steps
from planlearn.outlining.task_names import pinned
from planlearn.steps.figure import Figure
from planlearn.text.formula import unit_in
from planlearn.text.units import CURRENCIES, scale_in
from planlearn.text.values import periods_in
from planlearn.text.words import one_line

REPLY_TOKENS = 200


class Formula(BaseModel):
    formula: str
    about: str = ""
    unit: str = ""
    decimals: int | None = None


async def formula_plan(model: MeteredModel, task: str) -> Plan | None:
    """None for a task that asks for no figure."""
    messages, grammar = prompts.render("formula", task=one_line(task)), _grammar(task)
    try:
        said = (await model.ask(messages, Formula, REPLY_TOKENS, grammar=grammar)).value
        about = next(iter(pinned([said.about], task)), "") if said.about else ""
        figure = Figure.model_validate(said.model_dump() | {"about": about})
    except (UnusableReplyError, ValueError):
        return None
    steps = Steps()
    return steps.plan(steps.add(Figure.name, ASKED, **figure.model_dump()))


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
        rf"""input ::= "[" [^\[\]{{}}_",\\\n0-9]{{2,70}} ({" | ".join(map(text, periods))}) "]" """,
    ]
    return Grammar('{"formula":"', "\n".join(rules))
