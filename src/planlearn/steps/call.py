"""A step that calls one of the operator's own tools. What the tool gives becomes a source."""

import json
import time
from typing import ClassVar, Literal

from planlearn.domain.events import ToolCalled
from planlearn.domain.plan import Args, Outcome, Step
from planlearn.domain.requests import DENIED
from planlearn.domain.source import Passage
from planlearn.errors import OutageError
from planlearn.steps.lookup import Lookup
from planlearn.steps.read import findings_in
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.values import Expects
from planlearn.text.words import counted, fitting, one_line, shorten
from planlearn.toolbox.own import DeniedError, ToolError
from planlearn.toolbox.toolbox import MAX_OUTPUT_CHARS, Toolbox

SHORT_RESULT_CHARS = 200


class Call(Tool):
    """All that the tool gives, as findings."""

    name = "call"
    gives: ClassVar[Literal["value", "findings", "prose"]] = "findings"
    tool: str
    arguments: Args

    def label(self) -> str:
        given = (
            f"{name}={json.dumps(value, ensure_ascii=False)}"
            for name, value in self.arguments.items()
            if value is not None
        )
        return shorten(f"{self.tool}({', '.join(given)})", 200)

    def check(self) -> str:
        return "an answer from the tool"

    async def run(self, context: Context) -> Outcome | Miss:
        # A later try reads on in the same output, and does not call again.
        if not context.shelf.scope.cached and (miss := await self._call(context)):
            return miss
        found = await self._use(context)
        if isinstance(found, Outcome):
            found.notes += context.notes
        return found

    async def _use(self, context: Context) -> Outcome | Miss:
        passages = await context.shelf.document(context.shelf.scope.document_id or 0)
        findings = [finding for passage in passages for finding in findings_in(passage)]
        kept = len(fitting([found.text for found in findings], context.profile.reading_tokens))
        part = f"Read the first {kept} of {counted(len(findings), 'line')} from {self.label()}."
        return Outcome(
            result=_in_short(passages) or counted(kept, "finding"),
            findings=findings[:kept],
            notes=[part] * (kept < len(findings)),
        )

    async def _call(self, context: Context) -> Miss | None:
        started = time.monotonic()

        async def record(problem: str | None, chars: int = 0) -> None:
            seconds = round(time.monotonic() - started, 3)
            await context.record(
                ToolCalled(
                    step_id=context.step_id,
                    tool=self.tool,
                    arguments=self.arguments,
                    seconds=seconds,
                    chars=chars,
                    problem=problem,
                )
            )

        changes = context.toolbox.changes(self.tool)
        call = context.change if changes and context.change else context.toolbox.call
        try:
            output = await call(self.tool, self.arguments)
        except DeniedError as error:
            return Miss(f"{DENIED} {error}".strip(), outage=True)
        except OutageError as error:
            await record(str(error))
            raise
        except ToolError as error:
            await record(problem := f"The tool {self.tool} {error}.")
            return Miss(problem, outage=True)
        await record(None, len(output.text))
        if output.cut:
            context.notes.append(f"{self.label()} was cut at {MAX_OUTPUT_CHARS:,} characters.")
        text = output.text or "Done." * changes
        if (shelf := await context.shelf.of_text(self.label(), text)) is None:
            return Miss(f"{self.tool} gave nothing.")
        context.shelf = shelf
        return None


class CallFor(Call):
    """One fact out of what the tool gives."""

    name = "call_for"
    gives = "value"
    question: str
    expects: Expects = "text"

    def check(self) -> str:
        return self._lookup().check()

    async def _use(self, context: Context) -> Outcome | Miss:
        found = await self._lookup().run(context)
        if isinstance(found, Miss) and found.then == "search again":
            return Miss(found.observation)
        return found

    def _lookup(self) -> Lookup:
        return Lookup(about="", question=self.question, expects=self.expects)


def changes_things(step: Step, toolbox: Toolbox) -> bool:
    return step.tool in (Call.name, CallFor.name) and toolbox.changes(str(step.args["tool"]))


def _in_short(passages: list[Passage]) -> str | None:
    text = " ".join(passage.text for passage in passages)
    return one_line(text) if len(text) <= SHORT_RESULT_CHARS else None
