"""An app's exporter, and the span and log lines of a whole run."""

import asyncio
import logging
import os
from collections.abc import Awaitable
from functools import cached_property
from typing import TYPE_CHECKING

from planlearn.core.errors import UsageError
from planlearn.core.progress import Notice, Reporter
from planlearn.core.run import Run, real_owner
from planlearn.tracing.destination import destination_in
from planlearn.tracing.operation import Operation
from planlearn.tracing.spans import Traced, current, measuring, message

if TYPE_CHECKING:
    from planlearn.tracing.otlp import Exporter

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # A terminal has already shown that the run failed.


class Tracer:
    def __init__(self, report: Reporter) -> None:
        self._report = report

    @cached_property
    def exporter(self) -> "Exporter | None":
        try:
            destination = destination_in(os.environ)
        except UsageError as error:  # The variables may be meant for other programs.
            self._report(Notice(str(error)))
            return None
        if destination is None:
            return None
        from planlearn.tracing.otlp import Exporter

        self._report(Notice(str(destination)))
        return Exporter(destination)

    async def run(self, owner: str, before: Run, work: Awaitable[Run]) -> Run:
        """One go at a run, until it ends or waits. One that is resumed has a trace for each."""
        invocation = Operation(
            "invoke_agent planlearn",
            "gen_ai.invoke_agent.duration",
            {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "planlearn"},
            content={"gen_ai.input.messages": [message("user", before.task)]},
        )
        outer = current.set(Traced(before, real_owner(owner), self.exporter))
        try:
            with measuring(invocation):
                _log.info("Run started")
                try:
                    after = await work
                except asyncio.CancelledError:
                    invocation.labels["planlearn.run.status"] = "interrupted"
                    _log.info("Run interrupted")
                    raise
                _conclude(invocation, before, after)
                return after
        finally:
            current.reset(outer)

    async def close(self) -> None:
        if exporter := vars(self).pop("exporter", None):
            await asyncio.to_thread(exporter.close)


def _conclude(invocation: Operation, before: Run, after: Run) -> None:
    """A span has only what this go spent, so that a sum of spans counts nothing twice."""
    invocation.labels |= {
        "planlearn.run.status": after.status,
        "planlearn.plan.origin": after.plan.origin if after.plan.steps else None,
    }
    invocation.details |= {
        "gen_ai.request.model": after.model,
        "gen_ai.usage.input_tokens": after.usage.input_tokens - before.usage.input_tokens,
        "gen_ai.usage.output_tokens": after.usage.output_tokens - before.usage.output_tokens,
        "planlearn.run.score": after.score,
    }
    if after.answer:
        answer = message("assistant", after.answer, finish_reason="stop")
        invocation.content["gen_ai.output.messages"] = [answer]
    fields = {"fields": {"status": after.status, "error": after.error, **after.usage.model_dump()}}
    if after.status == "failed":
        invocation.fail("RunFailed")
        _log.warning("Run failed", extra=fields)
    else:
        _log.info("Run stopped", extra=fields)
