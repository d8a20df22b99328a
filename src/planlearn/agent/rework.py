"""A request about the last answer goes on from that answer's plan, and reads nothing again."""

from planlearn.agent.answer import gives_value
from planlearn.agent.conversation import Conversation
from planlearn.agent.planning.validate import described
from planlearn.agent.session import Session
from planlearn.agent.understanding import Part
from planlearn.domain.events import Planned, StepFinished
from planlearn.domain.plan import Args, Branch, Claim, Outcome, Plan, Step
from planlearn.domain.run import Run
from planlearn.errors import UsageError


async def take_up(session: Session, conversation: Conversation, requests: list[Part]) -> bool:
    """Make the last answer the run's own, to be reworded or saved. False if neither is asked."""
    run, last = session.run, conversation.last_answer
    if not (requests or run.save_as):
        return False
    latest = conversation.last_research
    if latest and (last is None or latest.created_at > last.created_at):
        if not (latest.feedback and latest.feedback.answer):
            why = " ".join(latest.notes)
            run.acknowledged.append(f"“{latest.goal}” got no answer. {why}".strip())
            return False
        last = latest
    if last is None and requests:
        run.acknowledged.append("There is no answer in this conversation to work on.")
        return False
    if last is None:
        raise UsageError("There is no earlier answer in this conversation to save.")
    researched = conversation.research_behind(last)
    verdict = last.feedback or researched.feedback
    plan = last.plan.model_copy(deep=True)
    if verdict and verdict.verdict == "bad":
        if not verdict.answer:
            run.acknowledged.append(
                "That answer was marked wrong. Say what is right, or ask again."
            )
            return False
        if last.feedback or plan.steps[0].result != verdict.answer:  # Or it is built on that.
            plan = _corrected(researched, verdict.answer)
    if requests:
        _add_rewording(plan, " ".join(part.text for part in requests), researched.goal)
    else:
        run.question, run.language = researched.goal, last.language
    plan.branch = Branch(chosen=True, informed=plan.branch.informed)
    plan.branches_tried, plan.review, plan.pattern_id = 0, "approved", None
    run.plan = plan
    done = [StepFinished(step=step) for step in plan.steps if step.status != "pending"]
    await session.journal.commit(Planned(plan=plan), *done)
    return True


def _corrected(run: Run, answer: str) -> Plan:
    step = described(Step(id="s1", tool="lookup", args={"about": "", "question": run.goal}))
    finding = Claim(text=f"{run.goal} {answer}, as you corrected it", inferred=True)
    step.status, step.result = "done", answer
    step.outcome = Outcome(result=answer, findings=[finding])
    return Plan(steps=[step], answer_from=[step.id])


def _add_rewording(plan: Plan, request: str, task: str) -> None:
    shown = plan.top_steps if gives_value(plan) else list(map(plan.step, plan.answer_from))
    needs = [step.id for step in shown if step.outcome]
    args: Args = {"instruction": f"{request} (The notes answer: {task})", "inputs": [*needs]}
    step_id = f"s{1 + max(int(step.id[1:]) for step in plan.top_steps)}"
    plan.steps.append(Step(id=step_id, tool="analyze", args=args, needs=needs, label=request))
    plan.answer_from, plan.conclusion = [step_id], []
