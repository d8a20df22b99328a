"""What is recorded of a stage, a model call and a tool call, in the GenAI conventions' names.

Each function awaits the work that it is given. While export is off, that is all that it does.
"""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar

from planlearn.domain.chat import Reply, Request
from planlearn.domain.plan import Outcome, Step
from planlearn.domain.run import Run
from planlearn.errors import Interruption
from planlearn.tracing.operation import Operation

if TYPE_CHECKING:
    from planlearn.tracing.otlp import Exporter


class Model(Protocol):
    name: str
    address: tuple[str, int] | None


class Miss(Protocol):
    @property
    def outage(self) -> bool: ...


T = TypeVar("T")
Result = TypeVar("Result", bound=Outcome | Miss)


@dataclass(frozen=True)
class Traced:
    run: Run
    user: str
    exporter: "Exporter | None"


current: ContextVar[Traced | None] = ContextVar("traced", default=None)
"""The run that this task is working on."""


@contextmanager
def working_on(traced: Traced) -> Iterator[None]:
    outer = current.set(traced)
    try:
        yield
    finally:
        current.reset(outer)


@contextmanager
def measuring(operation: Operation) -> Iterator[None]:
    if not ((traced := current.get()) and traced.exporter):
        yield
        return
    operation.details["planlearn.run.id"] = traced.run.id
    operation.details["gen_ai.conversation.id"] = traced.run.conversation_id
    with traced.exporter.measuring(operation):
        try:
            yield
        except Interruption:
            raise
        except Exception as error:
            operation.fail(type(error).__name__)
            raise


async def traced_stage(name: str, work: Awaitable[T]) -> T:
    with measuring(Operation(name, "planlearn.stage.duration", {"planlearn.stage": name})):
        return await work


async def traced_tool(step: Step, work: Awaitable[Result]) -> Result:
    call = Operation(
        f"execute_tool {step.tool}",
        "gen_ai.execute_tool.duration",
        {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": step.tool},
        {"planlearn.step.id": step.id},
        {"gen_ai.tool.call.arguments": step.inputs},
    )
    with measuring(call):
        result = await work
        # That the sources lack a fact is a finding. Only a tool that is down is an error.
        call.labels["planlearn.step.found"] = isinstance(result, Outcome)
        if isinstance(result, Outcome):
            call.content["gen_ai.tool.call.result"] = {"result": result.result}
        elif result.outage:
            call.fail("OutageError")
        return result


async def traced_chat(model: Model, request: Request, work: Awaitable[Reply]) -> Reply:
    if not ((traced := current.get()) and traced.exporter):
        return await work
    host, port = model.address or (None, None)
    call = Operation(
        f"chat {model.name}",
        "gen_ai.client.operation.duration",
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": "openai" if model.address else "llama.cpp",
            "gen_ai.request.model": model.name,
            "server.address": host,
            "server.port": port,
        },
        {
            "gen_ai.prompt.name": request.name,
            "gen_ai.output.type": "json",
            "gen_ai.request.max_tokens": request.max_tokens,
        },
        {"gen_ai.input.messages": [message(said.role, said.content) for said in request.messages]},
        is_remote=model.address is not None,
    )
    with measuring(call):
        reply = await work
        reason = "length" if reply.cut_off else "content_filter" if reply.refusal else "stop"
        call.details["gen_ai.response.finish_reasons"] = [reason]
        call.content["gen_ai.output.messages"] = [
            message("assistant", reply.text, finish_reason=reason)
        ]
        for kind, tokens in (("input", reply.input_tokens), ("output", reply.output_tokens)):
            if tokens is not None:
                call.details[f"gen_ai.usage.{kind}_tokens"] = tokens
                labels = call.labels | {"gen_ai.token.type": kind}
                traced.exporter.record("gen_ai.client.token.usage", tokens, "{token}", labels)
        return reply


def message(role: str, text: str, **more: str) -> dict[str, object]:
    return {"role": role, "parts": [{"type": "text", "content": text}], **more}
