"""What the loop asks of a planner, done from outlines."""

from collections.abc import Iterator
from functools import partial

from planlearn.agent.planning.sections import with_sections
from planlearn.agent.session import Session, Way
from planlearn.domain.memory import Memory
from planlearn.domain.plan import REFERENCE, Plan, Step
from planlearn.memory.wording import gist, split
from planlearn.outlining import assembly, calls, details, formulas, queries
from planlearn.outlining.outline import Outline, outline_of
from planlearn.outlining.parts import joined, questions_in
from planlearn.outlining.tables.choose import table_plan
from planlearn.outlining.variants import reworded
from planlearn.reading.figures.reports import is_about_reports
from planlearn.steps import READINGS
from planlearn.steps.figure import Figure
from planlearn.steps.lookup import Lookup
from planlearn.steps.sql import Sql
from planlearn.tables.tables import Tables
from planlearn.text.words import one_line, terms

WITHOUT_THE_PATTERN = "Plan it without the pattern"
FOUND_BEFORE = "A related report found this worth a section"
ANGLES_BORROWED = TABLES_OF_A_REPORT = 3
ON_TOPIC = 0.4
"""The least cosine between a task and an earlier report's angle for that to be tried again."""


class Outliner:
    heeds_advice = False

    def can_follow(self, example: Memory) -> bool:
        """Its model copies an example, faults and all, so it is shown only a proven one."""
        pattern = example.pattern
        is_proven = pattern and pattern.outline and example.status != "candidate"
        return bool(pattern and (pattern.angles or is_proven))

    async def first(self, session: Session) -> Plan | None:
        try:
            plans = [await _planned(session, one) for one in questions_in(_task(session))]
            return plans[0] if len(plans) == 1 else joined(plans)
        except formulas.NoFormulaError:
            if plan := await _beside_a_table(session):
                return plan
            session.run.acknowledged.append(formulas.NO_FORMULA)
            return None

    async def repaired(self, session: Session, last: Plan) -> Plan | None:
        """Only what takes another path, since the model would give the same outline again."""
        tools, task = [step.tool for step in last.top_steps], _task(session)
        if tools == [Figure.name]:
            return formulas.as_a_lookup(last, task) or await _beside_a_table(session)
        if tools == [Sql.name] and not has_rules(session):
            return await _outlined(session, task) if await _has_documents(session) else None
        return calls.without_failed_tools(last) or _without_its_first_hop(last, task)

    def afresh(self, session: Session) -> Iterator[Way]:
        first = session.run.branches[0]
        if first.pattern_id:
            yield Way(WITHOUT_THE_PATTERN, partial(self.first, session))
            if first.branch.shortfall and not _is_its_own_outline(session):
                yield Way(WITHOUT_THE_PATTERN, partial(self.first, session), mends=True)
        if lookups := [step for step in first.top_steps if step.tool == "lookup"]:
            reword = partial(reworded, session.planner(), first, lookups)
            yield Way("Ask for each fact in other words", reword)

    def redoing(self, session: Session, plan: Plan, step: Step) -> Way | None:
        reword = partial(reworded, session.planner(), plan, [step])
        return Way(f"Ask {step.id} in other words", reword) if step.tool == "lookup" else None

    def faults(self, task: str, plan: Plan, answer: str) -> Iterator[str]:
        last = plan.step(plan.answer_from[-1])
        before = [step.result for step in plan.top_steps if step.id in last.needs]
        if last.tool in READINGS and answer in before and plan.review != "edited":
            yield "Its last step only repeats the one before."


def _task(session: Session) -> str:
    """In words that a plan cannot take for the result of a step."""
    return REFERENCE.sub(r"(\1)", one_line(session.run.goal))


def has_rules(session: Session) -> bool:
    """Whether code can write the task's query."""
    return session.run.language == "en"


async def _planned(session: Session, question: str) -> Plan:
    model, outline = session.planner(), None
    if has_rules(session):
        return (
            await table_plan(model, session.shelf, question)
            or await _for_a_figure(session, question)
            or await _outlined(session, question)
        )
    tables = await queries.tables_for(session.shelf, question)
    is_for_them = bool(tables.lines)
    if is_for_them and await _has_documents(session):
        outline = await outline_of(model, question, session.recalled.patterns)
        is_for_them = (
            outline.kind != "summary"
            and await queries.may_hold(model, outline, tables)
            and not await details.is_about_someone_else(model, outline)
        )
    return (
        (await queries.query_plan(model, question, tables) if is_for_them else None)
        or await _for_a_figure(session, question)
        or await _outlined(session, question, outline)
    )


async def _outlined(session: Session, question: str, outline: Outline | None = None) -> Plan:
    model = session.planner()
    outline = outline or await outline_of(model, question, session.recalled.patterns)
    plan = await assembly.assembled(model, outline, question)
    if outline.kind == "report":
        return with_sections(plan, await _angles_to_borrow(session), FOUND_BEFORE)
    plan.outline = outline.model_dump()
    return calls.with_tools(plan, session.toolbox)


async def _for_a_figure(session: Session, question: str) -> Plan | None:
    if not await is_about_reports(session.shelf, question):
        return None
    # How to round, and what a term means, may have been taken for things to remember.
    run = session.run
    is_a_part = question == run.goal and terms(question) <= terms(run.task)
    plan = await formulas.formula_plan(session.planner(), run.task if is_a_part else question)
    if plan and is_a_part:
        run.question = None  # So that its pattern is of all that the formula was written from.
    return plan


async def _beside_a_table(session: Session) -> Plan | None:
    """In a report, to look a formula up in a sentence would be a guess. But a contract with a
    table of prices is no report."""
    if await is_about_reports(session.shelf, session.run.goal, TABLES_OF_A_REPORT):
        return None
    return await _outlined(session, _task(session))


async def _has_documents(session: Session) -> bool:
    catalog = await Tables(session.shelf.store, session.shelf.scope).catalog()
    return await session.shelf.has_other_sources(catalog.source_ids)


def _without_its_first_hop(last: Plan, task: str) -> Plan | None:
    """If nobody has the role, the model may have been wrong to take the words for one."""
    first, *rest = last.top_steps
    if [step.needs for step in rest] != [[first.id]] or first.status != "failed":
        return None
    if (first.tool, rest[0].tool) != (Lookup.name, Lookup.name):
        return None
    one, other = (Lookup.model_validate(step.args) for step in last.top_steps)
    return assembly.as_it_stands(task, one.about, other.expects)


def _is_its_own_outline(session: Session) -> bool:
    """Whether asking the model would only give back the plan that was just replayed. A formula is
    written from the task alone. Of any other that is not proven, only `single` counts on that."""
    if (fit := session.recalled.fit) is None:
        return False
    is_settled = fit.memory.status == "proven" or session.run.options.strategy == "single"
    is_a_formula = [step.tool for step in fit.pattern.steps] == [Figure.name]
    if not (is_a_formula or (fit.pattern.outline and is_settled)):
        return False
    return any(split(wording, session.run.goal) is not None for wording in fit.pattern.wordings)


async def _angles_to_borrow(session: Session) -> list[str]:
    """The model would copy an example whole, so code picks the angles that suit this topic."""
    # The first angle is that report's own topic.
    angles = [angle for pattern in session.recalled.patterns for angle in pattern.angles[1:]]
    vectors = await session.finder.embed([gist(session.run.goal), *angles]) if angles else None
    if vectors is None:
        return []
    cosines = dict(zip(angles, vectors[1:] @ vectors[0], strict=True))
    suitable = [angle for angle, cosine in cosines.items() if cosine >= ON_TOPIC]
    return sorted(suitable, key=lambda angle: -cosines[angle])[:ANGLES_BORROWED]
