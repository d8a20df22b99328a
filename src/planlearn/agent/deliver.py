"""The last touches to an answer: what was down, and the file that the task wants it in."""

from planlearn.agent.answer import compose, is_answered
from planlearn.agent.person.approval import change
from planlearn.agent.session import Session
from planlearn.core.errors import UsageError
from planlearn.core.events import StepFinished
from planlearn.core.export import as_html, as_markdown
from planlearn.core.run import Answer, Run
from planlearn.core.saving import file_for_answer
from planlearn.store import history
from planlearn.toolbox.own import DeniedError, ToolError
from planlearn.toolbox.write_file import WRITE_FILE

STEP_ID = "save"


async def take_up_last_answer(session: Session) -> bool:
    """Whether the task is only "save that to FILE". The answer before it then becomes its own."""
    run = session.run
    if file_for_answer(run.task)[0]:
        return False
    turns = await session.store.read(history.conversation, session.owner, run.conversation_id)
    answered = [one for one in turns if one.status == "answered" and one.plan.steps]
    if not answered:
        raise UsageError("There is no earlier answer in this conversation to save.")
    run.question, run.plan, run.score = answered[-1].goal, answered[-1].plan, answered[-1].score
    run.options.memory, run.plan.branches_tried = False, 0  # That plan is counted already.
    await session.journal.commit(*(StepFinished(step=step) for step in run.plan.steps))
    return True


async def deliver(session: Session) -> None:
    run = session.run
    if not run.answer:  # It was withdrawn when the run stopped.
        run.set_answer(compose(run.plan, outages=run.outages))
    _, name = file_for_answer(run.task)
    if is_answered(run.plan):
        run.add_notes([await _save(session, run, name)] if name else [])
        return
    # Only a run that found nothing can have needed a server that its plan does not call.
    for outage in session.toolbox.down.values():
        run.note_outage(outage)
    run.add_notes([*session.toolbox.down.values(), *[f"{name} was not written."] * bool(name)])


async def _save(session: Session, answered: Run, name: str) -> str:
    """Gives what came of it, in a sentence."""
    if not session.run.options.attended:
        return f"{name} was not written, since nobody could approve that."
    try:
        written = {"name": name, "content": _content(answered, name.lower())}
        return (await change(session, STEP_ID, WRITE_FILE, {**written})).text
    except DeniedError as error:
        return f"You denied the call, so {name} was not written. {error}".strip()
    except ToolError as error:
        return f"{name} was not written: {WRITE_FILE} {error}."


def _content(run: Run, name: str) -> str:
    """The same each time that it is worked out, since an approval is of exact arguments."""
    if name.endswith(".json"):
        return run.model_dump_json(include=set(Answer.model_fields), indent=2)
    settled = run.model_copy(update={"status": "answered", "task": run.goal})
    return (as_html if name.endswith(".html") else as_markdown)(settled)
