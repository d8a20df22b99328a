"""Route: what is this message? A task goes on to be researched, and the rest is dealt with here."""

from planlearn.agent.constraints import holds, in_force
from planlearn.agent.conversation import Conversation, summary
from planlearn.agent.fit import known_wording
from planlearn.agent.person.request import NeedsPerson
from planlearn.agent.remember import facts_near, heed
from planlearn.agent.rework import take_up
from planlearn.agent.session import Session
from planlearn.agent.understanding import Part, Understanding, understand
from planlearn.domain.memory import Memory
from planlearn.domain.requests import QuestionRequest
from planlearn.domain.run import MAX_TASK_CHARS, Answer, Status, Turn
from planlearn.errors import UnusableReplyError
from planlearn.store import memories, sources
from planlearn.text.words import shorten, terms

EMPTY_LIBRARY = "There is nothing to read yet. Add documents, or turn on the web, and ask again."
ASK_ME = "Ask me a question about your documents, or name a topic to research in them."
KNOWN_CHARS = 300
SOURCES_NAMED = 5


async def route(session: Session) -> bool:
    """False if the run has ended."""
    run, options = session.run, session.run.options
    is_a_task = options.cell or options.practice or options.draft
    if not (is_a_task or run.plan.steps) and not await _read_message(session):
        return await _end(session, "answered", " ".join(run.acknowledged) or ASK_ME)
    options.history = []
    if (options.attended or options.draft) and not run.plan.steps:
        run.acknowledged += await _limits(session)
    has_sources = session.web or session.toolbox.names or not await session.shelf.is_empty()
    if has_sources or run.plan.steps:
        return True
    return await _end(session, "unanswered", " ".join([*run.acknowledged, EMPTY_LIBRARY]))


async def _read_message(session: Session) -> bool:
    """Whether it leaves anything to research or to write."""
    run, conversation = session.run, await Conversation.of(session)
    if not run.exchanges:  # Or what its first message stated has been heeded.
        conversation.pass_on(run)
        run.acknowledged = []
    if run.question and await _means_the_same(session, conversation):
        return True
    run.question = None
    facts = await facts_near(session, run.task)
    is_foreign = bool(conversation.turns) and not conversation.runs
    if not is_foreign and await _is_a_known_task(session, conversation, facts):
        return True
    message, turns = _latest(session, conversation.turns)
    model = session.critic()
    earlier = summary(turns, model.model.profile.reading_tokens // 3)
    known = [shorten(text, KNOWN_CHARS) for text in (*in_force(run), *_texts(facts))]
    try:
        understood = await understand(model, message, earlier, known, is_foreign=is_foreign)
    except UnusableReplyError:  # To research it does no harm.
        understood = Understanding(parts=[Part(kind="task", text=message)])
    run.language = understood.language
    run.save_as = next((part.text for part in understood.of("save")), run.save_as)
    if run.options.attended:  # A question in a file of them states nothing, and judges nothing.
        await heed(session, understood, conversation, facts)
    tasks = await _tasks(session, understood, conversation, facts, message)
    if not tasks:
        return await take_up(session, conversation, understood.of("about_answer"))
    task = shorten(" ".join(tasks), MAX_TASK_CHARS) if len(tasks) > 1 else tasks[0]
    run.question = None if task == run.task else task
    session.recalled.advice += facts * bool(understood.of("follow_up"))
    return True


async def _means_the_same(session: Session, said: Conversation) -> bool:
    """For another run's task again: whether the facts by which that was understood still hold."""
    run = session.run
    same = (one for one in reversed(said.runs) if (one.task, one.goal) == (run.task, run.goal))
    first = next(same, run)
    used = await session.store.read(memories.with_ids, session.owner, first.memories_used)
    facts = [memory for memory in used if memory.kind == "fact"]
    is_same = len(used) == len(first.memories_used) and all(
        one.is_live and one.stated_at < first.created_at and holds(run, one.text) for one in facts
    )
    session.recalled.advice += facts * is_same
    return is_same


async def _is_a_known_task(session: Session, said: Conversation, facts: list[Memory]) -> bool:
    """It needs no call, unless the conversation or a fact may give its words another meaning."""
    fit = await known_wording(session) if session.run.options.memory else None
    if fit is None or (said.turns and not fit.values):
        return False
    if any(fact.stated_at > (fit.memory.last_used_at or fit.memory.created_at) for fact in facts):
        return False
    told = terms(" ".join([*session.run.constraints, *_texts(facts)]))
    names = [value for value in fit.values.values() if terms(value) & told]
    return all([await session.shelf.count(name) for name in names])


def _latest(session: Session, turns: list[Turn]) -> tuple[str, list[Turn]]:
    """The message and what came before it. The answer to a question is a message too."""
    run = session.run
    for exchange in run.exchanges:
        if exchange.request.kind == "question" and exchange.reply.answer:
            asked = Turn(said=run.task, answer=exchange.request.text)
            return exchange.reply.answer.strip(), [*turns, asked]
    return run.task, turns


async def _tasks(
    session: Session, understood: Understanding, said: Conversation, facts: list[Memory], whole: str
) -> list[str]:
    """What is not as the model took it, such as a rewording with no answer before it, is a task."""
    run = session.run
    tasks = list(dict.fromkeys(part.text for part in understood.of("task", "follow_up")))
    for part in understood.of("task_unclear"):
        await _ask_if_it_helps(session, part)
    is_baseless = (
        understood.of("task_unclear")
        or (understood.of("about_answer") and not said.runs)
        or (understood.of("recall") and not (facts or run.constraints))
        or not run.options.attended
    )
    return tasks or [whole] * bool(is_baseless)


async def _ask_if_it_helps(session: Session, part: Part) -> None:
    """At most once in a run. With one document to read, "it" is that one."""
    run = session.run
    if run.options.attended and not run.exchanges:
        _, documents = await session.shelf.openings("", 1)
        if documents != 1:
            raise NeedsPerson(QuestionRequest(text=part.text or "Who or what do you mean?"))


async def _limits(session: Session) -> list[str]:
    """What it may read, if that is less than the library. Another source may say otherwise."""
    if (allowed := session.shelf.scope.source_ids) is None:
        return []
    library = await session.store.read(sources.listing, session.shelf.scope.owner)
    readable = [source for source in library if source.state == "read"]
    names = [source.source for source in readable if source.id in allowed]
    if len(names) in (0, len(readable)):
        return []
    named = ", ".join(names[:SOURCES_NAMED]) + ", …" * (len(names) > SOURCES_NAMED)
    return [f"It could read only {len(names):,} of your {len(readable):,} sources: {named}"]


def _texts(facts: list[Memory]) -> list[str]:
    return [fact.text for fact in facts]


async def _end(session: Session, status: Status, reply: str) -> bool:
    session.run.set_answer(Answer(answer=reply, lead=reply))
    await session.journal.set_status(status)
    return False
