"""Summarising, drafting or judging from what earlier steps found."""

from pydantic import Field

from planlearn.core.plan import Outcome
from planlearn.core.text import in_turns, shorten
from planlearn.tools.tool import Context, Miss, Tool
from planlearn.tools.writing import write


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
        findings = in_turns(outcome.claims for outcome in context.earlier.values())
        if not findings:
            return Miss("There are no findings to work from.")
        outcome = await write(
            context.model, context.task, self.instruction, findings, context.on_draft
        )
        return (
            outcome
            if outcome.prose
            else Miss("Nothing that the model wrote is borne out by the sources.")
        )
