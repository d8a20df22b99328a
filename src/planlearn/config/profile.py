"""How much to show a model, and how much to ask of it."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Profile:
    name: str
    context_tokens: int
    outlines: bool
    """Whether it only outlines a task, for code to plan. If not, it writes plans and SQL."""
    gives_odds: bool
    """Whether the probabilities of its words are asked for, as a better guide than the words."""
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
LARGE = Profile(
    name="large",
    context_tokens=100_000,
    outlines=False,
    gives_odds=False,
    explains=True,
    examples=3,
    gaps=4,
    claims=40,
    claim_quotes=8,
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
