"""Checks that each real part works, by using it."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from pydantic import BaseModel

from planlearn.app.app import App
from planlearn.config.settings import Settings
from planlearn.domain.chat import Message
from planlearn.domain.run import Run
from planlearn.errors import ModelError, PlanlearnError
from planlearn.models.chat import describe
from planlearn.models.choose import choose_models
from planlearn.models.embedder import Embedder
from planlearn.models.metered import Meter, MeteredModel
from planlearn.progress import Reporter
from planlearn.store.schema import REVISION


class Check(BaseModel):
    name: str
    ok: bool
    detail: str


class Greeting(BaseModel):
    hello: bool


async def examine(settings: Settings, report: Reporter) -> list[Check]:
    """One part failing does not keep the others from being checked."""
    parts: dict[str, Callable[[Settings, Reporter], Awaitable[str]]] = {
        "store": _store,
        "embedder": _embedder,
        "model": _model,
    }
    if settings.tools or settings.mcp:
        parts["tools"] = _tools
    checks = []
    for name, use in parts.items():
        try:
            checks.append(Check(name=name, ok=True, detail=await use(settings, report)))
        except PlanlearnError as error:
            checks.append(Check(name=name, ok=False, detail=str(error)))
    return checks


async def _store(settings: Settings, report: Reporter) -> str:
    async with App(settings) as app:
        found = await asyncio.to_thread(app.store.backend.check)
    return f"{app.store.name}: {found}, format {REVISION}"


async def _embedder(settings: Settings, report: Reporter) -> str:
    embedder = Embedder(settings.embedder, settings.cache)
    await asyncio.to_thread(embedder.load, report)
    bill, invoice, forest = embedder.embed(
        ["an unpaid bill", "an overdue invoice", "a pine forest"]
    )
    if bill @ invoice <= bill @ forest:
        raise ModelError(f"{embedder.name} loads, but its vectors do not follow meaning.")
    return f"{embedder.name}: {len(bill)} dimensions"


async def _tools(settings: Settings, report: Reporter) -> str:
    async with App(settings) as app:
        await app.toolbox.open()
    lines = [
        f"{name} is on." if tool.read_only else f"{name} may change things, so it needs approval."
        for name, tool in app.toolbox.tools.items()
    ]
    lines += [f"{name} is off: {reason}." for name, reason in app.toolbox.off.items()]
    if app.toolbox.down:
        raise PlanlearnError("\n".join([*app.toolbox.down.values(), *lines]))
    return "\n".join(lines)


async def _model(settings: Settings, report: Reporter) -> str:
    models = await asyncio.to_thread(choose_models, settings, report)
    details = []
    try:
        for model in models.distinct:
            await model.load(report)
            started = time.monotonic()
            ask = [Message("user", 'Reply with the JSON {"hello": true}.')]
            await MeteredModel(model, Meter(Run(task="doctor"))).ask(ask, Greeting, 40)
            profile = (
                f"{model.profile.name} profile, {model.profile.context_tokens:,}-token context"
            )
            details.append(
                f"{describe(model)}; {profile}; replied in {time.monotonic() - started:.1f} s"
            )
    finally:
        await models.close()
    return "\n".join(details)
