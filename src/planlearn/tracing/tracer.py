"""An app's exporter, and the span and log lines of a whole run."""

import asyncio
import logging
import os
from collections.abc import Awaitable
from functools import cached_property
from typing import TYPE_CHECKING

from planlearn.domain.owners import real_owner
from planlearn.domain.run import Run
from planlearn.errors import UsageError
from planlearn.progress import Notice, Reporter
from planlearn.tracing.destination import destination_in
from planlearn.tracing.operation import Operation
from planlearn.tracing.spans import Traced, measuring, message, working_on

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

    async def run(self, owner: str, run: Run, work: Awaitable[Run]) -> Run:
        """One stretch of a run, until it ends or waits. `work` changes `run` as it goes, and gives
        it as it was last stored."""
        invocation = Operation(
            "invoke_agent planlearn",
            "gen_ai.invoke_agent.duration",
            {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "planlearn"},
            {"gen_ai.request.model": run.model},
            {"gen_ai.input.messages": [message("user", run.task)]},
        )
        with working_on(Traced(run, real_owner(owner), self.exporter)), measuring(invocation):
            _log.info("Run started")
            spent = run.usage.model_copy()
            try:
                stored = await work
            except BaseException as error:
                invocation.labels["planlearn.run.status"] = "interrupted"
                _log.info("Run interrupted", extra={"fields": {"error": type(error).__name__}})
                raise
            finally:  # Only this stretch's, so that a sum of spans counts nothing twice.
                invocation.details |= {
                    "gen_ai.usage.input_tokens": run.usage.input_tokens - spent.input_tokens,
                    "gen_ai.usage.output_tokens": run.usage.output_tokens - spent.output_tokens,
                }
            _conclude(invocation, stored)
            return stored

    async def close(self) -> None:
        if exporter := vars(self).pop("exporter", None):
            await asyncio.to_thread(exporter.close)


def _conclude(invocation: Operation, run: Run) -> None:
    invocation.labels["planlearn.run.status"] = run.status
    invocation.labels["planlearn.plan.origin"] = run.plan.origin if run.plan.steps else None
    invocation.details["planlearn.run.score"] = run.score
    if run.answer:
        answer = message("assistant", run.answer, finish_reason="stop")
        invocation.content["gen_ai.output.messages"] = [answer]
    extra = {"fields": {"status": run.status, "error": run.error, **run.usage.model_dump()}}
    if run.status == "failed":
        invocation.fail("RunFailed")
        _log.warning("Run failed", extra=extra)
    else:
        _log.info("Run stopped", extra=extra)
