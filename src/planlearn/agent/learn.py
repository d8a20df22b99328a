"""Learn: credit or debit what was recalled, and keep a new plan that worked.

It is written in the transaction that ends the run, so it happens exactly once.
"""

import sqlalchemy as sa

from planlearn.agent.answer import gives_value, is_answered
from planlearn.agent.deliver import deliver
from planlearn.agent.planning.sections import fruitful
from planlearn.agent.search.search import succeeded
from planlearn.agent.session import Session
from planlearn.agent.source_text import has_source_text
from planlearn.domain.events import Learned
from planlearn.domain.memory import Memory, Teacher
from planlearn.domain.plan import Plan
from planlearn.domain.run import Run, Status
from planlearn.memory.detours import keep_detours
from planlearn.memory.insights import note_failures, note_learned, note_reuse
from planlearn.memory.lessons import from_recovery
from planlearn.memory.patterns import make_pattern
from planlearn.memory.record import count_outing, keep
from planlearn.memory.wording import masked, normal
from planlearn.steps import TOOL_VERSIONS
from planlearn.store import learning_settings, memories
from planlearn.text.words import one_line

LEARN_FROM_SCORE = 0.5


async def learn(session: Session) -> None:
    run = session.run
    await deliver(session)  # In this stage, since the answer is withdrawn whenever a run stops.
    status: Status = "answered" if succeeded(run) else "unanswered"
    await session.journal.set_status(status, store_learning)


def store_learning(db: sa.Connection, owner: str, run: Run) -> list[Learned]:
    if not (run.options.memory and run.did_research) or run.options.draft or run.outages:
        return []
    has_nothing_to_judge = run.options.plain_cell and not run.memories_used
    if has_nothing_to_judge or learning_settings.get(db, owner).paused:
        return []
    whole = run.short_answer is not None or not gives_value(run.plan)
    worked = whole and (run.score or 0) >= LEARN_FROM_SCORE
    if run.options.practice and not (worked and succeeded(run)):
        return []  # The task's own run has already counted against what it used.
    learned = []
    is_new = run.plan.pattern_id is None and not run.options.plain_cell
    may_serve_other_rows = run.options.cell and run.plan.lacks_only_a_line
    if (worked or may_serve_other_rows) and is_new and not has_source_text(run):
        learned += _keep_plan(db, owner, run, worked=worked)
    replays = {plan.pattern_id: plan for plan in run.branches}
    for memory in memories.with_ids(db, owner, run.memories_used):
        if replay := replays.get(memory.id):
            learned += _judge_replay(db, owner, run, memory, replay, worked=worked)
        else:  # An example is only looked at. Advice, or a borrowed step, has a part in it.
            helped = memory.pattern is None or memory.id in run.plan.branch.borrows
            passed = True if helped and worked else None
            count_outing(db, owner, memory, run, recalled=True, answered=helped, passed=passed)
    if run.options.practice:
        won = [run.plan.pattern_id] if run.plan.pattern_id else [one.memory_id for one in learned]
        for memory in memories.with_ids(db, owner, won[:1]):
            keep_detours(db, owner, run, memory)
    if not run.options.plain_cell:  # That many contracts lack a clause is a finding, and no fault.
        note_failures(db, owner, run)
    taught = [memory.id for memory in reversed(memories.taught_by(db, owner, run.id))]
    run.memories_learned = list(dict.fromkeys([*run.memories_learned, *taught]))
    return learned


def _judge_replay(
    db: sa.Connection, owner: str, run: Run, memory: Memory, replay: Plan, *, worked: bool
) -> list[Learned]:
    """A replay has only lost if another plan then found what it could not. When nothing was found,
    the sources may simply lack the fact."""
    stood = replay.branch.number == run.plan.branch.number
    # Being extended or outscored is no loss. In practice, the task's own run has counted that.
    fell_short = replay.branch.shortfall and (gives_value(replay) or not is_answered(replay))
    lost = fell_short and not run.options.practice
    passed = stood if worked and (stood or lost) else None
    wording = _as_known(memory, masked(one_line(run.goal).replace("’", "'"), replay.slots))
    count_outing(
        db, owner, memory, run, recalled=True, answered=stood, passed=passed, wording=wording
    )
    if passed:
        note_reuse(db, owner, run, memory)
    return (
        [] if passed is None else [Learned(memory_id=memory.id, change="won" if passed else "lost")]
    )


def _keep_plan(db: sa.Connection, owner: str, run: Run, *, worked: bool) -> list[Learned]:
    plan = fruitful(run.plan)
    pattern = make_pattern(run.goal, plan, TOOL_VERSIONS) if plan.answer_from else None
    if pattern is None:
        return []
    pattern.language = run.language
    is_theirs = run.plan.review == "edited"
    teacher: Teacher = "user" if is_theirs else "run"
    made = Memory(kind="pattern", text=pattern.wordings[0], pattern=pattern, learned_from=teacher)
    memory, is_new = keep(db, owner, made.model_copy(update={"source_run": run.id}))
    wording = _as_known(memory, made.text)
    # A plan that was wrong cannot vouch for itself again. Only a person can bring it back.
    was_wrong = memory.status == "retired" or (memory.pattern and wording in memory.pattern.misfits)
    passed = True if worked and (is_theirs or not was_wrong) else None
    memory.learned_from = teacher if is_theirs else memory.learned_from
    count_outing(
        db, owner, memory, run, recalled=False, answered=True, passed=passed, wording=wording
    )
    if is_new:
        note_learned(db, owner, run, memory)
    recovered = run.plan.branch.number > 1 and not is_answered(run.branches[0])
    if recovered and passed and (lesson := from_recovery(run, pattern)):
        lesson, _ = keep(db, owner, lesson)
        count_outing(db, owner, lesson, run, recalled=False, answered=True, passed=True)
    is_news = is_new or passed
    return [Learned(memory_id=memory.id, change="stored" if is_new else "won")] if is_news else []


def _as_known(memory: Memory, wording: str) -> str:
    """As the pattern spells it, if it differs only in case or in its final mark."""
    known = [*memory.pattern.wordings, *memory.pattern.misfits] if memory.pattern else []
    return next((one for one in known if normal(one).lower() == normal(wording).lower()), wording)
