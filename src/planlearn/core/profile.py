"""How much to show a model, and how much to ask of it."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Profile:
    name: str
    context_tokens: int
    reasons: bool
    """Whether it can write a plan, choose among sentences and criticise a draft. If not, it only
    outlines the task, reads and rewords, and code does the rest."""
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
    """Sentences that a gather step chooses from."""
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
    reasons=False,
    plan_steps=10,
    rounds=2,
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
    reasons=True,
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
LARGE = Profile(
    name="large",
    context_tokens=100_000,
    reasons=True,
    plan_steps=20,
    rounds=3,
    attempts=4,
    reads_documents=True,
    section_chars=8000,
    sentences=200,
    findings=12,
    reading_tokens=60_000,
    writing_tokens=2500,
    items=150,
)
PROFILES = {profile.name: profile for profile in (SMALL, MEDIUM, LARGE)}

_SIZE = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?)([bm])(?![a-z])", re.IGNORECASE)


def choose_profile(model_name: str, *, hosted: bool) -> Profile:
    """Go by the size in the model's name ("7b"). Without one, only a hosted model is large."""
    size = _SIZE.search(model_name)
    if size is None:
        return LARGE if hosted else SMALL
    billions = float(size[1]) / (1000 if size[2].lower() == "m" else 1)
    if billions < 7:
        return SMALL
    return LARGE if hosted and billions >= 30 else MEDIUM


def with_context(profile: Profile, context_tokens: int) -> Profile:
    return replace(
        profile,
        context_tokens=context_tokens,
        writing_tokens=min(profile.writing_tokens, context_tokens // 4),
    )
