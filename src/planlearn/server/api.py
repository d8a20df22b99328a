"""Puts the server together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from operator import attrgetter

from fastapi import APIRouter, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute

from planlearn.app import App
from planlearn.server import as_model, dashboard, errors, sso
from planlearn.server.access_log import AccessLog
from planlearn.server.demo import alerts, chat, memory
from planlearn.server.guard import Guard, frontend_origin
from planlearn.server.routes import (
    account,
    cells,
    grids,
    insights,
    learning,
    memories,
    playbooks,
    practice,
    probes,
    runs,
    session,
    sharing,
    sources,
    tables,
    texts,
    watches,
)
from planlearn.server.sign_in import SignIn
from planlearn.workers.scheduler import Scheduler


def create_api(app: App) -> FastAPI:
    scheduler = Scheduler(app)

    @asynccontextmanager
    async def lifespan(_api: FastAPI) -> AsyncIterator[None]:
        await asyncio.to_thread(app.warm_up)
        await scheduler.open()
        yield
        await scheduler.close()

    api = FastAPI(
        title="planlearn",
        version=version("planlearn"),
        lifespan=lifespan,
        generate_unique_id_function=attrgetter("name"),
        # The documentation pages load from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    api.state.scheduler = scheduler
    errors.install(api)

    api.router.routes += _routes()
    if app.settings.team and app.settings.sso:
        api.include_router(sso.router(app.settings.sso, app.tokens))
    api.router.default = dashboard.pages(api.router.default)

    origin = frontend_origin(app.settings.frontend_url)
    if team := app.settings.team:
        api.add_middleware(SignIn, tokens=app.tokens)
    api.add_middleware(Guard, frontend=origin, policy=dashboard.content_policy(), team=team)
    api.add_middleware(AccessLog, tracer=app.tracer, routes=api.routes)
    if origin:
        api.add_middleware(
            CORSMiddleware,
            allow_origins=[origin],
            allow_methods=["*"],
            allow_headers=["*"],
            allow_credentials=True,
            expose_headers=["Retry-After"],
        )
    return api


@cache
def _routes() -> list[BaseRoute]:
    """Those that every server has. Their validators take a second to make."""
    every = APIRouter(generate_unique_id_function=attrgetter("name"))
    every.include_router(probes.router)
    own = APIRouter(prefix="/api/v1", responses=errors.RESPONSES)
    for module in (
        runs,
        grids,
        cells,
        watches,
        playbooks,
        sharing,
        texts,
        sources,
        tables,
        memories,
        learning,
        practice,
        insights,
        account,
        session,
    ):
        own.include_router(module.router)
    every.include_router(own)
    every.include_router(as_model.router)
    for module in (chat, memory, alerts):
        every.include_router(module.router, prefix="/api", include_in_schema=False)
    return every.routes
