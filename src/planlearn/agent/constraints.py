"""What a user has said for one conversation only: a wish for now, or anything while learning is
paused. It can overrule a memory there, and leaves the memory as it is."""

from planlearn.domain.run import Run
from planlearn.memory.identity import digest
from planlearn.text.words import estimate_tokens, shorten

TOKENS, CHARS = 400, 400


def constrain(run: Run, text: str, in_place_of: str | None = None) -> None:
    """The oldest make room for it, and the user is told."""
    text = shorten(text, CHARS)
    run.constraints = [*(one for one in run.constraints if one != text), text]
    run.overruled.pop(_key(text), None)
    if in_place_of and _key(in_place_of) != _key(text):
        run.overruled[_key(in_place_of)] = _key(text)
    while estimate_tokens(" ".join(run.constraints)) > TOKENS and len(run.constraints) > 1:
        run.acknowledged.append(f"There is no more room to keep to “{run.constraints.pop(0)}”")


def holds(run: Run, text: str) -> bool:
    """Whether a memory or a constraint is still in force in the run's conversation."""
    overruled_by = run.overruled.get(_key(text))
    return all(_key(constraint) != overruled_by for constraint in run.constraints)


def in_force(run: Run) -> list[str]:
    """The newest first."""
    return [text for text in reversed(run.constraints) if holds(run, text)]


def _key(text: str) -> str:
    return digest(shorten(text, CHARS))
