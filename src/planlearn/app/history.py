"""One user's runs, taken together."""

from dataclasses import dataclass
from datetime import datetime

from planlearn.domain.curve import Curve, learning_curve
from planlearn.domain.run import Run, Totals
from planlearn.store import history
from planlearn.store.database import Store


@dataclass(frozen=True)
class History:
    store: Store
    owner: str

    async def conversation(self, conversation_id: str) -> list[Run]:
        """Oldest first."""
        return await self.store.read(history.conversation, self.owner, conversation_id)

    async def conversations(self, limit: int) -> list[tuple[str, datetime]]:
        """Their ids and when they began, newest first."""
        return await self.store.read(history.conversations, self.owner, limit)

    async def judged(self, limit: int) -> list[Run]:
        """The runs that were given a verdict, newest first."""
        return await self.store.read(history.judged, self.owner, limit)

    async def totals(self) -> Totals:
        return await self.store.read(history.totals, self.owner)

    async def curve(self) -> Curve:
        return learning_curve(await self.store.read(history.outcomes, self.owner))
