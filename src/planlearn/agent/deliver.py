"""The last touches to an answer: what was down, and the file that the task wants it in."""

from planlearn.agent.answer import compose, is_answered
from planlearn.agent.person.approval import change
from planlearn.agent.session import Session
from planlearn.domain.export import as_html, as_markdown
from planlearn.domain.run import Answer, Run
from planlearn.toolbox.own import DeniedError, ToolError
from planlearn.toolbox.write_file import WRITE_FILE

STEP_ID = "save"


async def deliver(session: Session) -> None:
    run = session.run
    if not run.answer:  # It was withdrawn when the run stopped.
        run.set_answer(compose(run.plan, outages=run.outages))
    name = run.save_as
    run.add_notes(run.acknowledged)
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
