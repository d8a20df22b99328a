"""One process's store, index and models. Heavy parts are imported when they are first used."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

from pydantic import SecretStr

from planlearn.app.statements import Statements
from planlearn.app.tokens import Tokens
from planlearn.app.workspace import Workspace
from planlearn.config.settings import Settings
from planlearn.domain.owners import check_user
from planlearn.domain.run import Run
from planlearn.domain.source import SHARED
from planlearn.domain.stamps import now
from planlearn.progress import Notice, Progress, Reporter, silent
from planlearn.store import cached, history, insights, learning_settings
from planlearn.store.database import Store
from planlearn.tracing.tracer import Tracer

if TYPE_CHECKING:
    from planlearn.app.wrapped import WrappedCalls
    from planlearn.domain.budget import Budget
    from planlearn.domain.grid import GridBudget
    from planlearn.library.index import Index
    from planlearn.library.settling import Settling
    from planlearn.memory.finder import Finder
    from planlearn.models.choose import Models
    from planlearn.reading.learned.tutor import Lessons
    from planlearn.toolbox.functions import FunctionTool
    from planlearn.toolbox.toolbox import Toolbox
    from planlearn.web.web import Web

IN_USE = timedelta(hours=1)
"""How long after its expiry a cached source is kept, for a run that may still be reading it."""


class App:
    def __init__(
        self,
        settings: Settings,
        report: Reporter = silent,
        tools: Sequence["FunctionTool[..., Any]"] = (),
    ) -> None:
        self.settings = settings
        self._functions = tools
        self.loading: Progress | None = None
        """The download or conversion of a model that is under way."""
        self.settling: dict[str, Settling] = {}
        """For each library of which this process watches a folder. Whatever reads it obeys."""
        self._report = report
        self.store = Store(settings.home, settings.database_url)
        self.tokens = Tokens(self.store)
        self.tracer = Tracer(self.report)
        self._models: Models | None = None
        self._choosing = asyncio.Lock()

    def report(self, update: Progress | Notice) -> None:
        if isinstance(update, Progress) and update.of_model:
            self.loading = update if update.done < update.total else None
        self._report(update)

    def warm_up(self) -> None:
        """Do the slow imports now, so that they do not hold up a server's first requests."""
        for module in (
            "agent.graph",
            "agent.runner",
            "outlining.outliner",
            "library.library",
            "models.remote",
        ):
            import_module(f"planlearn.{module}")
        _ = self.tracer.exporter

    async def check_store(self) -> None:
        await self.store.read(lambda db: db.exec_driver_sql("SELECT 1 FROM alembic_version").all())

    def user(self, name: str) -> Workspace:
        return Workspace(self, check_user(name))

    @property
    def shared(self) -> Workspace:
        """The team's library, which every user reads. No route may hand it to a caller."""
        return Workspace(self, SHARED)

    @cached_property
    def index(self) -> "Index":
        from planlearn.library.index import Index
        from planlearn.models.embedder import Embedder

        return Index(self.store, Embedder(self.settings.embedder, self.settings.cache))

    @cached_property
    def finder(self) -> "Finder":
        from planlearn.memory.finder import Finder

        return Finder(self.store, self.settings.embedder, self.index.embed_here)

    @cached_property
    def lessons(self) -> "Lessons":
        from planlearn.reading.learned.tutor import Lessons

        return Lessons(self.store, self.index, self.settings.embedder)

    @cached_property
    def wrapped(self) -> "WrappedCalls":
        from planlearn.app.wrapped import WrappedCalls

        return WrappedCalls(self)

    def statements(self, owner: str) -> Statements:
        wraps = "wrapped" in vars(self)
        return self.wrapped.hearing.statements(owner) if wraps else Statements(self, owner)

    @cached_property
    def web(self) -> "Web":
        from planlearn.web.web import Web

        return Web(self.store, self.settings)

    @cached_property
    def toolbox(self) -> "Toolbox":
        from planlearn.toolbox.toolbox import Toolbox

        return Toolbox(self.settings, self.store, self._functions)

    async def drop_expired(self) -> None:
        """Delete the web pages and the tools' outputs that have had their time."""
        before = now() - timedelta(hours=self.settings.web_cache_hours) - IN_USE
        for owner in await self.store.read(cached.owners_of_older, before):
            await self.store.write(cached.expire, owner, before)

    async def models(self, report: Reporter | None = None) -> "Models":
        """The models that the settings name. They load when a run first needs them."""
        from planlearn.models.choose import choose_models

        async with self._choosing:
            if self._models is None:
                self._models = await asyncio.to_thread(
                    choose_models, self.settings, report or self.report
                )
        return await self._models.ask_servers(self.report)

    async def models_for_key(self, key: SecretStr) -> "Models":
        """Models that use this key and no other. The caller closes them."""
        from planlearn.models.choose import choose_models_for_key

        models = await asyncio.to_thread(choose_models_for_key, self.settings, key)
        return await models.ask_servers(silent)

    async def check_limit(self, budget: "Budget | GridBudget | None") -> None:
        """Say so, if a limit in money that the caller has set cannot be kept."""
        is_set = budget and "max_cost" in budget.model_fields_set
        if is_set and (reason := (await self.models()).why_no_limit):
            self.report(Notice(reason))

    async def require_limit(
        self, budget: "Budget | GridBudget | None", key: SecretStr | None = None
    ) -> None:
        """Refuse such a limit, for a caller who would see no notice."""
        if not (budget and "max_cost" in budget.model_fields_set):
            return
        if key is None:
            (await self.models()).check_priced()
            return
        models = await self.models_for_key(key)
        await models.close()
        models.check_priced()

    async def served_runs_left(self) -> list[tuple[Workspace, Run]]:
        """The runs that a server had queued or under way when it stopped, oldest first."""
        left = await self.store.read(history.under_way)
        return [(self.user(owner), run) for owner, run in left if run.options.served]

    async def delete_overdue_runs(self) -> None:
        for owner in await self.store.read(learning_settings.with_retention):
            await self.user(owner).delete_overdue_runs()

    async def insight_owner(self, insight_id: int) -> Workspace:
        return self.user(await self.store.read(insights.owner_of, insight_id))

    async def close(self) -> None:
        if "wrapped" in vars(self):
            await self.wrapped.close()
        if "lessons" in vars(self):
            await self.lessons.close()
        if self._models:
            await self._models.close()
        if "toolbox" in vars(self):
            await self.toolbox.close()
        await self.tracer.close()
        self.store.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()
