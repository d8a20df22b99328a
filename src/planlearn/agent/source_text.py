"""Only the user's words and the shape of a plan may become memory."""

import re

from planlearn.agent.planning.schemas import borrows_cells
from planlearn.domain.plan import Plan, strings_in
from planlearn.domain.run import Run
from planlearn.text.words import terms


def has_source_text(run: Run) -> bool:
    """A first plan is made before anything is read, but for a few cells of each table. A planner
    that was shown what was read may have picked up its words."""
    if borrows_cells(run.plan, run.goal):
        return True
    if not run.plan.branch.informed:
        return False
    read = [
        text
        for plan in run.earlier_plans
        for step in plan.top_steps
        for text in (
            *re.findall("“(.*?)”", step.problem or ""),
            *(
                f"{found.title} {found.quote}"
                for found in (step.outcome.evidence if step.outcome else [])
            ),
        )
    ]
    own = terms(run.goal) | _terms_of(run.branches[0]) | _typed_in(run)
    return bool((_terms_of(run.plan) - own) & terms(" ".join(read)))


def _typed_in(run: Run) -> frozenset[str]:
    """The words that a person added to the plans that they were shown."""
    return frozenset().union(
        *(
            terms(edit.model_dump_json()) - terms(exchange.request.plan.model_dump_json())
            for exchange in run.exchanges
            if exchange.request.kind == "plan" and (edit := exchange.reply.plan)
        )
    )


def _terms_of(plan: Plan) -> frozenset[str]:
    texts = [text for step in plan.top_steps for text in (step.why, *strings_in(step.args))]
    return terms(" ".join(texts))
