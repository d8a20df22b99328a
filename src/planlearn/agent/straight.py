"""The graph's stages in a line, for a plain cell: it has one plan, and needs nobody."""

from planlearn.agent.evaluate import evaluate
from planlearn.agent.execute import execute
from planlearn.agent.learn import learn
from planlearn.agent.plan import plan
from planlearn.agent.recall import recall
from planlearn.agent.route import route
from planlearn.agent.session import Session, Work
from planlearn.domain.run import Stage
from planlearn.tracing.spans import traced_stage

STAGES: dict[Stage, Work] = {
    "recall": recall,
    "plan": plan,
    "execute": execute,
    "evaluate": evaluate,
    "learn": learn,
}


async def run_straight(session: Session) -> None:
    """From the stage that the run last committed."""
    stages, stage = list(STAGES), session.run.stage
    if stage or await route(session):
        for next_stage in stages[stages.index(stage or "recall") :]:
            session.journal.enter(next_stage)
            await traced_stage(next_stage, STAGES[next_stage](session))
