"""A small model's SQL is less often right. So code decides whether an English task is one for a
table and sketches the query, and the model only picks a column where the task's words leave that
open."""

import re
from functools import partial
from typing import Any, Literal

from pydantic import create_model

from planlearn.agent.planning.relevance import likeliest, named_share
from planlearn.domain.plan import Plan
from planlearn.domain.table import Column
from planlearn.library.shelf import Shelf
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.outlining.tables.build import Build
from planlearn.outlining.tables.grids import for_a_grid
from planlearn.outlining.tables.links import Links
from planlearn.outlining.tables.sketch import Sketch, sketch
from planlearn.outlining.tables.wording import LINKING, PAYING, ROWS, Wording
from planlearn.tables.catalog import Catalog
from planlearn.tables.limits import QueryError
from planlearn.tables.survey import survey
from planlearn.tables.tables import Tables
from planlearn.text.words import one_line, terms

TABLES_SURVEYED = 4
MAX_CHOICES = 6

_TABULAR = PAYING | ROWS | {"total", "average"}
_FOR_PROSE = re.compile(r"(?:summari[sz]e|research|explain|describe|write|why)\b", re.IGNORECASE)
_FOR_ADVICE = re.compile(r"\b(?:should|must|ought)\b|^how (?:do|does|can|to)\b", re.IGNORECASE)
_POLITE = re.compile(
    r"(?:please,? )?(?:(?:can|could|would) you (?:please )?)?"
    r"(?P<tell>(?:tell|show|give) me |do you know |i need (?:to know )?)?",
    re.IGNORECASE,
)


async def table_plan(model: MeteredModel, shelf: Shelf, task: str) -> Plan | None:
    """None for a task that is not one for a table. Finding that out costs no model call."""
    catalog = await Tables(shelf.store, shelf.scope).catalog()
    found = await _best_sketch(shelf, catalog, _direct(one_line(task)))
    if found is None:
        return None
    measure = await _pick(
        model, task, found.operation.measures, "holds the figures that it is about"
    )
    shown = await _pick(model, task, found.operation.shown, "holds the answer")
    return Build(found, measure, shown, catalog.shape(found.links.relation)).plan()


def _direct(task: str) -> str:
    """The task without "could you tell me", which would make it a question of yes or no."""
    polite = _POLITE.match(task)
    if not (polite and polite[0] and (rest := task[polite.end() :])):
        return task
    is_a_noun = polite["tell"] and rest.startswith("the ")
    return f"What is {rest.rstrip('?.')}?" if is_a_noun else rest[0].upper() + rest[1:]


async def _best_sketch(shelf: Shelf, catalog: Catalog, task: str) -> Sketch | None:
    """Beside documents, a table gets only the tasks in which it accounts for every word
    but a linking verb."""
    if not catalog.wholes or _FOR_PROSE.match(task):
        return None
    has_documents = await shelf.has_other_sources(catalog.source_ids)
    is_for_advice = has_documents and _FOR_ADVICE.search(task)
    tables = Tables(shelf.store, shelf.scope)
    likely = [
        one
        for one in await likeliest(shelf, catalog, task, TABLES_SURVEYED)
        if one.table.grid_id or not is_for_advice
        if not one.table.hidden or terms(f"hidden {one.table.sheet}") & terms(task)
        if not has_documents or named_share(task, one.table) or any(Wording(task).among(_TABULAR))
    ]
    try:
        relations = await tables.opened(likely)
        surveys = await tables.work_on(relations, partial(survey, task=task)) if likely else {}
    except QueryError:  # A table too large to look through must not stop a search of the rest.
        return None
    sketches = [sketch(Links(Wording(task), relations[name], surveys[name])) for name in relations]
    sketches = [for_a_grid(one) if one and one.is_of_a_grid else one for one in sketches]
    best = min(
        filter(None, sketches), key=lambda one: (one.is_lacking, len(one.unexplained)), default=None
    )
    if best is None or not has_documents:
        return best
    # A name that the table lacks may be in a document, but a total for it will not be.
    is_elsewhere = best.is_lacking and best.operation.kind not in ("sum", "avg")
    excused = LINKING if best.names_its_answer else frozenset()
    return None if set(best.unexplained) - excused or is_elsewhere else best


async def _pick(model: MeteredModel, task: str, columns: list[Column], role: str) -> Column | None:
    offered = {column.name: column for column in columns[:MAX_CHOICES]}
    if len(offered) < 2:
        return next(iter(columns), None)
    names: Any = Literal[tuple(offered)]
    shape = create_model("ColumnChoice", column=(names, ...))
    messages = prompts.render("column", task=task, columns=offered.values(), role=role)
    return offered[(await model.ask(messages, shape, 80)).value.model_dump()["column"]]
