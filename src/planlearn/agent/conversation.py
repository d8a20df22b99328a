"""What a run's conversation has in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from planlearn.agent.session import Session
from planlearn.domain.run import Run, Turn
from planlearn.library.names import names_in
from planlearn.store import history
from planlearn.text.words import estimate_tokens, shorten

WHOLE_TURNS = 2
"""The latest turns keep their answers at length; earlier ones keep a line."""


@dataclass(frozen=True)
class Conversation:
    runs: list[Run]
    """The earlier ones, oldest first."""
    turns: list[Turn]
    """As its caller has it, or else as those runs do."""

    @classmethod
    async def of(cls, session: Session) -> "Conversation":
        run = session.run
        runs = await session.store.read(history.conversation, session.owner, run.conversation_id)
        runs = [other for other in runs if other.created_at < run.created_at]
        known = {other.task: _turn(other) for other in runs}
        theirs = [known.get(turn.said.strip(), turn) for turn in run.options.history]
        return cls(runs, theirs or list(map(_turn, runs)))

    def pass_on(self, run: Run) -> None:
        """What the user has said for this conversation alone."""
        routed = (one for one in reversed(self.runs) if one.constraints or one.answer)
        if last := next((one for one in routed if not one.options.draft), None):
            run.constraints, run.overruled = list(last.constraints), dict(last.overruled)

    @property
    def last_answer(self) -> Run | None:
        answered = (run for run in reversed(self.runs) if run.plan.steps)
        return next((run for run in answered if run.status == "answered"), None)

    @property
    def last_research(self) -> Run | None:
        """What a verdict is on, though a "thanks" or a rewording may have come since."""
        ended = (run for run in reversed(self.runs) if run.status in ("answered", "unanswered"))
        return next((run for run in ended if run.did_research), None)

    def research_behind(self, answer: Run) -> Run:
        """Itself, unless it only reworded or saved another's."""
        before = (run for run in reversed(self.runs) if run.created_at <= answer.created_at)
        return next((run for run in before if run.did_research), answer)


def summary(turns: Sequence[Turn], tokens: int) -> list[str]:
    """The conversation in `tokens`: the latest turns in full, earlier ones in a line each, and of
    the earliest only the names."""
    lines: list[str] = []
    for age, turn in enumerate(reversed(turns)):
        length = 500 if age < WHOLE_TURNS else 100
        line = f"{shorten(turn.said, length + 100)} → {shorten(turn.answer, length)}"
        tokens -= estimate_tokens(line)
        if lines and tokens < 100:
            names = [name for old in turns[: len(turns) - age] for name in names_in(old.said[:400])]
            return [shorten(f"talk of {', '.join(dict.fromkeys(names))}", 200), *lines]
        lines.insert(0, line)
    return lines


def _turn(run: Run) -> Turn:
    """Nothing is to be built on an answer that was marked wrong."""
    if run.feedback and run.feedback.verdict == "bad":
        return Turn(said=run.goal, answer=run.feedback.answer or "(not known)")
    return Turn(said=run.goal, answer=run.short_answer or run.answer)
