"""Has the model write from findings, and keeps only the sentences that the findings bear out."""

from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel

from planlearn import prompts
from planlearn.core.claims import check_claim
from planlearn.core.plan import Claim, Outcome
from planlearn.core.text import counted, one_line
from planlearn.models.metered import MeteredModel
from planlearn.models.replies import read_partial_json
from planlearn.tools.tool import fitting


class WrittenClaim(BaseModel):
    text: str
    notes: list[int] = []


class Writing(BaseModel):
    claims: list[WrittenClaim]


async def write(
    model: MeteredModel,
    task: str,
    instruction: str,
    findings: Sequence[Claim],
    on_draft: Callable[[list[str]], None] | None,
) -> Outcome:
    """A sentence that fails its check gives way to the words of the finding that it cited."""
    profile = model.model.profile
    asked = {"task": task, "instruction": instruction}
    room = model.room(prompts.render("write", notes=[], **asked), profile.writing_tokens)
    several_sources = len({found.source for finding in findings for found in finding.evidence}) > 1
    notes = [_note(finding, titled=several_sources and profile.reasons) for finding in findings]
    notes = fitting(notes, room)
    shown = findings[: len(notes)]
    said = await model.ask(
        prompts.render("write", notes=notes, **asked),
        Writing,
        profile.writing_tokens,
        on_text=on_draft and (lambda text: on_draft(_sentences_so_far(read_partial_json(text)))),
    )
    prose: dict[str, Claim] = {}
    dropped = 0
    for written in said.value.claims:
        cited = [
            shown[number - 1]
            for number in dict.fromkeys(written.notes)
            if 1 <= number <= len(shown)
        ]
        claim = check_claim(written.text, cited, shown, task)
        dropped += claim is None
        for kept in [claim] if claim else cited[:1]:
            prose.setdefault(kept.text, kept)
    left_out = (
        f"Only {len(shown)} of {counted(len(findings), 'finding')} fitted the model's context."
    )
    return Outcome(
        result=" ".join(prose),
        prose=list(prose.values()),
        dropped_claims=dropped,
        notes=[left_out] * (len(shown) < len(findings)),
    )


def _note(finding: Claim, *, titled: bool) -> str:
    text = finding.text.replace('"', "'")  # A small model copies the mark, which ends its string.
    if headers := [found.header for found in finding.evidence if found.header]:
        text = f"{text} (a row under: {one_line(headers[0])})".replace('"', "'")
    if not (titled and finding.evidence):
        return text
    source = finding.evidence[0]
    return f"({source.title}{f', {source.dated}' if source.dated else ''}) {text}"


def _sentences_so_far(partial: Any) -> list[str]:
    claims = partial.get("claims") if isinstance(partial, dict) else None
    texts = (
        [claim.get("text") for claim in claims if isinstance(claim, dict)]
        if isinstance(claims, list)
        else []
    )
    return [text for text in texts if isinstance(text, str) and text]
