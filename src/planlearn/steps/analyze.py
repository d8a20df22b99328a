"""Summarising, drafting or judging from what earlier steps found."""

from collections.abc import Sequence

from pydantic import Field

from planlearn.domain.plan import Aspect, Claim, Comparison, Outcome, Step
from planlearn.steps.lookup import Lookup
from planlearn.steps.read import Read
from planlearn.steps.sameness import is_same
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.steps.writing import Brief, write
from planlearn.text.sentences import readable
from planlearn.text.words import in_turns, shorten

QUOTE_CHARS = 500


class Analyze(Tool):
    """Summarises, drafts or judges as `instruction` says, in cited sentences, from the earlier
    steps in `inputs`, such as ["{s1}", "{s2}"]."""

    name = "analyze"
    gives = "prose"
    by_reference = ("inputs",)
    instruction: str
    inputs: list[str] = Field(min_length=1)

    def label(self) -> str:
        return shorten(self.instruction, 120)

    def check(self) -> str:
        return "a sentence that the findings bear out"

    async def run(self, context: Context) -> Outcome | Miss:
        findings = in_turns(map(_findings, context.needed))
        if not findings:
            return Miss("There are no findings to work from.")
        table = _side_by_side(context.needed)
        if table and not context.profile.explains:
            return await _row_by_row(context, table)
        instruction = self.instruction + " A table of the notes follows, so be brief." * bool(table)
        brief = Brief(
            context.task,
            instruction,
            context.language,
            concludes=True,
            may_tabulate=table is None and context.profile.explains,
            documents=await _read_whole(context),
        )
        outcome = await write(context.model, brief, findings, context.on_draft)
        outcome.comparison = table or outcome.comparison
        if outcome.comparison or any(claim.verdict == "supported" for claim in outcome.prose):
            return outcome
        return Miss("Nothing that the model wrote is borne out by the sources.")


async def _row_by_row(context: Context, table: Comparison) -> Outcome:
    """A small model that writes from a table gives one thing's value to another, and makes up
    those that are missing. So it only says of each full row whether its cells agree."""
    names, said = " and ".join(table.columns), list[Claim]()
    for row in table.rows:
        found = [cell for cell in row.cells if cell.evidence]
        if found == row.cells:
            is_one = all([await is_same(context, found[0].text, one.text) for one in found[1:]])
            text = f"{row.heading}: {names} {'agree' if is_one else 'differ'}."
        else:
            lacking = zip(table.columns, row.cells, strict=True)
            whose = " or ".join(name for name, cell in lacking if not cell.evidence)
            text = f"{row.heading}: nothing was found for {whose}."
        evidence = [quote for cell in found for quote in cell.evidence]
        said.append(Claim(text=text, evidence=evidence, inferred=True))
    if context.language != "en":
        said = (await write(context.model, Brief(context.task, rewords=True), said)).prose or said
    result = " ".join(claim.text for claim in said)
    return Outcome(result=result, prose=said, is_written=True, comparison=table)


def _findings(step: Step) -> list[Claim]:
    """A value comes with its subject and its clause, which has the conditions that go with it."""
    if step.outcome is None:
        return [Claim(text=f"{step.label} {step.problem}", inferred=True)] * _is_absent(step)
    if (table := step.outcome.comparison) is not None:
        return step.outcome.claims + [
            cell.model_copy(update={"text": f"{column}, {row.heading}: {cell.text}"})
            for row in table.rows
            for column, cell in zip(table.columns, row.cells, strict=True)
            if cell.evidence
        ]
    if step.tool != Lookup.name or not step.outcome.evidence:
        return step.outcome.claims
    return [
        claim.model_copy(update={"text": f"{claim.text} ({_clause(claim)})"})
        for claim in step.outcome.claims
    ]


def _is_absent(step: Step) -> bool:
    return bool(step.readings) and step.readings[0].missing == "absent"


async def _read_whole(context: Context) -> list[tuple[str, str]]:
    read = [step.outcome for step in context.needed if step.tool == Read.name and step.outcome]
    titles = {found.version: found.title for outcome in read for found in outcome.evidence}
    return [(title, await context.shelf.text(version) or "") for version, title in titles.items()]


def _clause(claim: Claim) -> str:
    return shorten(" ".join(readable(one.quote) for one in claim.evidence), QUOTE_CHARS)


def _asked(step: Step) -> tuple[str, str]:
    """A lookup's subject, and its question as it would be for any other."""
    lookup = Lookup.model_validate(step.inputs or step.args)
    general = lookup.question.replace(lookup.about, "…") if lookup.about else lookup.question
    return lookup.about, lookup.topic[:1].upper() + lookup.topic[1:] or general


def _side_by_side(steps: Sequence[Step]) -> Comparison | None:
    """The same questions, looked up for several things."""
    found = {_asked(step): step for step in steps if step.tool == Lookup.name and step.inputs}
    subjects, questions = (list(dict.fromkeys(pair[n] for pair in found)) for n in (0, 1))
    if len(subjects) < 2 or "" in subjects or len(found) < len(subjects) * len(questions):
        return None

    def cell(step: Step) -> Claim:
        if step.outcome:
            return Claim(text=step.outcome.result, evidence=step.outcome.claims[0].evidence)
        return Claim(text="Not stated" if _is_absent(step) else "Not found")

    rows = [
        Aspect(heading=question, cells=[cell(found[subject, question]) for subject in subjects])
        for question in questions
    ]
    return Comparison(columns=subjects, rows=rows)
