"""What one user is told about their agent's learning."""

from dataclasses import dataclass

from planlearn.domain.insight import Insight
from planlearn.store import insights
from planlearn.store.database import Store


@dataclass(frozen=True)
class Insights:
    store: Store
    owner: str

    async def newest(self, limit: int, after: int = 0) -> list[Insight]:
        return await self.store.read(insights.recent, self.owner, limit, after)

    async def latest_id(self) -> int:
        return max((insight.id for insight in await self.newest(1)), default=0)

    async def count_new(self) -> int:
        return await self.store.read(insights.count_unacknowledged, self.owner)

    async def acknowledge(self, insight_id: int) -> Insight:
        return await self.store.write(insights.acknowledge, self.owner, insight_id)
