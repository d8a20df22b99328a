"""How much to show a model, and how much to ask of it."""

import re
from dataclasses import dataclass, replace

from planlearn.config.settings import Settings


@dataclass(frozen=True)
class Profile:
    name: str
    context_tokens: int
    outlines: bool
    """Whether it only outlines a task, for code to plan. If not, it writes whole plans."""
    gives_odds: bool
    """Whether the probabilities of its words are asked for, as a better guide than the words."""
    sorts_freely: bool
    """Whether it is offered every kind of message or column, and not only those that code finds
    possible."""
    explains: bool
    """Whether it can spare the tokens to say what each step is for, and to write a table."""
    examples: int
    """Earlier plans that its planner is shown."""
    gaps: int
    """What a critic may find lacking in a draft. Zero: there is no critic of drafts."""
    claims: int
    """Claims that are judged in one call."""
    claim_quotes: int
    """Clauses that a statement of someone's draft is held to at once."""
    plan_steps: int
    rounds: int
    """Plans that one run may try, the first included."""
    attempts: int
    """Tries that one step gets."""
    reads_documents: bool
    """Whether it can find an answer in a whole document. If not, it reads a clause at a time."""
    section_chars: int
    """A passage is shown with the rest of its section, up to this size. Zero: on its own."""
    sentences: int
    """Sentences that it chooses a report's findings from. Zero: code picks them."""
    findings: int
    """Findings kept for one angle of a report."""
    reading_tokens: int
    """Source text in one writing call."""
    writing_tokens: int
    items: int
    """Items that one for_each visits."""


SMALL = Profile(
    name="small",
    context_tokens=4096,
    outlines=True,
    gives_odds=True,
    sorts_freely=False,
    explains=False,
    examples=1,
    gaps=0,
    claims=1,
    claim_quotes=1,
    plan_steps=10,
    rounds=3,
    attempts=3,
    reads_documents=False,
    section_chars=0,
    sentences=0,
    findings=3,
    reading_tokens=1200,
    writing_tokens=320,
    items=12,
)
MEDIUM = Profile(
    name="medium",
    context_tokens=8192,
    outlines=False,
    gives_odds=False,
    sorts_freely=True,
    explains=True,
    examples=3,
    gaps=4,
    claims=10,
    claim_quotes=4,
    plan_steps=10,
    rounds=2,
    attempts=3,
    reads_documents=True,
    section_chars=2000,
    sentences=30,
    findings=6,
    reading_tokens=4500,
    writing_tokens=900,
    items=40,
)
LARGE = replace(
    MEDIUM,
    name="large",
    context_tokens=100_000,
    claims=40,
    claim_quotes=8,
    plan_steps=20,
    rounds=3,
    attempts=4,
    section_chars=8000,
    sentences=200,
    findings=12,
    reading_tokens=60_000,
    writing_tokens=2500,
    items=150,
)
PROFILES = {profile.name: profile for profile in (SMALL, MEDIUM, LARGE)}

LARGE_WINDOW = 32_000
"""With less, a model cannot be shown what the large profile shows."""

_SIZE = re.compile(r"(?<![a-z\d.])(?:e|(\d+)x)?(?:(\d+(?:\.\d+)?)b|(\d{2,3})m)(?![a-z\d])")


def billions_in(model_name: str) -> float | None:
    """The size in a name, as in "llama3.1:8b". What follows a tuned model's base is a label."""
    name = model_name.split(":")[1] if model_name.startswith("ft:") else model_name
    if (size := _SIZE.search(name.lower())) is None:
        return None
    experts, billions, millions = size.groups()
    return int(experts or 1) * (float(billions) if billions else int(millions) / 1000)


def choose_profile(
    settings: Settings, billions: float | None, *, hosted: bool = False, window: int | None = None
) -> Profile:
    """Go by the model's size. Where that is unknown, only a hosted model is large."""
    if settings.profile:
        profile = PROFILES[settings.profile]
    elif (billions or 0) < 7 and (billions or not hosted):
        profile = SMALL
    elif hosted and (billions or 30) >= 30 and (window or LARGE_WINDOW) >= LARGE_WINDOW:
        profile = LARGE
    else:
        profile = MEDIUM
    most = profile.context_tokens
    context_tokens = settings.context_tokens or min(most, window or most)
    return replace(
        profile,
        context_tokens=context_tokens,
        reading_tokens=min(profile.reading_tokens, context_tokens * 3 // 5),
        writing_tokens=min(profile.writing_tokens, context_tokens // 4),
    )
