"""Some statements of a draft, each with a verdict. No planner is offered it."""

from collections import Counter

from planlearn.domain.plan import Claim, Outcome
from planlearn.reading.drafts import Drafted, verified
from planlearn.reading.reader import Reader
from planlearn.steps.tool import Context, Tool
from planlearn.text.words import counted, shorten


class Verify(Tool):
    name = "verify"
    gives = "prose"
    by_reference = ("statements",)
    statements: list[Drafted]

    def label(self) -> str:
        first = shorten(self.statements[0].text, 50)
        return f"Check {counted(len(self.statements), 'statement')}, from “{first}”"

    def check(self) -> str:
        return "a verdict on each"

    async def run(self, context: Context) -> Outcome:
        reader = Reader(context.model, context.shelf)
        claims = await verified(reader, self.statements, context.draft)
        return Outcome(result=tally(claims), prose=claims, is_written=True)


def tally(claims: list[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims)
    return (
        f"{counts['supported']} supported, {counts['contradicted']} contradicted, "
        f"{counts['not_found']} not found."
    )
