"""A step's tries: act, observe the miss, reason about what to do instead, and act again."""

from collections.abc import Awaitable, Callable

from pydantic import BaseModel

from planlearn.agent.journal import Journal
from planlearn.domain.events import StepRetried
from planlearn.domain.plan import Outcome, Step
from planlearn.models import prompts
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.words import coverage, shorten, terms

REPEAT = 0.8
"""A query is a repeat when the earlier ones have this share of its words."""

OnQuery = Callable[[str], Awaitable[object]]
"""Gets each new query before it is tried."""


class Rethought(BaseModel):
    thought: str
    query: str


async def perform(
    tool: Tool, step: Step, context: Context, journal: Journal, on_query: OnQuery | None = None
) -> Outcome | Miss:
    last_attempt = step.attempts + context.profile.attempts - 1
    result = await tool.run(context)
    while isinstance(result, Miss) and result.then != "stop" and step.attempts < last_attempt:
        if (query := await _new_query(step, context, result)) is None:
            break
        context.queries.append(query)
        if on_query:
            await on_query(query)
        action = f"Search for “{query}”"
        step.attempts += 1
        await journal.commit(
            StepRetried(step_id=step.id, observation=result.observation, action=action)
        )
        read_before = len(context.seen)
        retried = await tool.run(context)
        if isinstance(retried, Miss) and len(context.seen) == read_before:
            break  # It led to nothing new, and the earlier observation says more.
        result = retried
    return result


async def _new_query(step: Step, context: Context, miss: Miss) -> str | None:
    """None when the model gives up, or only rewords what it has already tried."""
    queries = [shorten(query, 300) for query in context.queries]
    messages = prompts.render(
        "rethink", step=shorten(step.label, 600), queries=queries, observation=miss.observation
    )
    query = shorten((await context.model.ask(messages, Rethought, 160)).value.query, 200)
    tried = terms(" ".join(context.queries))
    return query if terms(query) and coverage(terms(query), tried) < REPEAT else None
