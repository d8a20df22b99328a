"""One process's store, index and models. Heavy parts are imported when they are first used."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from planlearn.app.workspace import Workspace
from planlearn.core.progress import Reporter, silent
from planlearn.core.run import check_user
from planlearn.core.settings import Settings
from planlearn.store.database import Store

if TYPE_CHECKING:
    from planlearn.library.index import Index
    from planlearn.models.choose import Models

EXAMPLE_LIBRARY = Path(__file__).parent.parent / "example"


class App:
    def __init__(self, settings: Settings, report: Reporter = silent) -> None:
        self.settings = settings
        self.report = report
        self.store = Store(settings.home)
        self._models: Models | None = None
        self._choosing = asyncio.Lock()

    def user(self, name: str) -> Workspace:
        return Workspace(self, check_user(name))

    @cached_property
    def index(self) -> "Index":
        from planlearn.library.index import Index
        from planlearn.models.embedder import Embedder

        return Index(self.store, Embedder(self.settings.embedder, self.settings.cache))

    async def models(self, report: Reporter | None = None) -> "Models":
        """The models that the settings name. They load when a run first needs them."""
        from planlearn.models.choose import choose_models

        async with self._choosing:
            if self._models is None:
                self._models = await asyncio.to_thread(
                    choose_models, self.settings, report or self.report
                )
            return self._models

    async def close(self) -> None:
        if self._models:
            await self._models.close()
        self.store.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()
