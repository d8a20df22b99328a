"""A watch keeps a grid current, within what it may spend in a month."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from planlearn.domain.budget import Usage
from planlearn.domain.grid import GridBudget
from planlearn.domain.record import Record
from planlearn.domain.stamps import now

WebhookFormat = Literal["slack", "teams", "json"]
Minutes = Annotated[int, Field(ge=1, le=31 * 24 * 60)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Tokens = Annotated[int, Field(ge=1, le=10**15)]


class WatchChange(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    on: bool | None = None
    every_minutes: Minutes | None = None
    monthly_cost: Dollars | None = None
    monthly_tokens: Tokens | None = None
    webhook: SecretStr | None = Field(default=None, description="An address. Empty: remove it.")
    webhook_format: WebhookFormat | None = Field(
        default=None, description="For a new address, the default goes by its host."
    )


class _Terms(Record):
    on: bool = Field(default=False, description="Servers and workers keep the grid current.")
    every_minutes: Minutes = Field(default=60, description="For web pages and network drives.")
    monthly_cost: Dollars = 20.0
    monthly_tokens: Tokens = 50_000_000
    webhook_host: str | None = Field(default=None, description="The rest is never sent back.")
    webhook_format: WebhookFormat = "json"
    problem: str | None = Field(default=None, description="Why the grid is not current.")
    looked_at: datetime | None = None


class Watch(_Terms):
    spent: Usage = Field(description="By all the grid's fillings in this month, by UTC.")
    signing_secret: str | None = Field(
        default=None, description="Only in the reply to the request that sets a webhook."
    )


class StoredWatch(_Terms):
    url: str = Field(default="", repr=False)
    secret: str = Field(default="", repr=False)
    scheduled_at: datetime | None = None
    """When its pages were last fetched. However long ago that was, one look makes up for it."""
    retry_at: datetime | None = None
    seen: str = ""
    """The cap and the library, as they were at its last look."""
    reached: str = ""
    """The cap that it has reached."""
    began: datetime | None = None
    """When its own filling did, until it has seen how that ended."""
    roots: dict[str, list[str]] = {}
    """The folders on disk that the grid reads, by the owner of their library."""
    pages: dict[str, str] = {}
    """The version of each page from a web search that a cell quotes, by its address."""

    @property
    def cap(self) -> str:
        """Another month or another amount is another cap."""
        return f"{now():%Y-%m}/{self.monthly_cost}/{self.monthly_tokens}"

    @property
    def is_scheduled(self) -> bool:
        last = self.scheduled_at
        return last is None or (now() - last).total_seconds() >= 60 * self.every_minutes

    def is_behind(self, library: str) -> bool:
        """Given the library's mark."""
        is_to_retry = self.retry_at is not None and self.retry_at <= now()
        return is_to_retry or self.seen != self.cap + library

    def allowance(self, spent: Usage) -> GridBudget:
        """For one filling: what is left of the month's, and no more than any filling gets."""
        budget = GridBudget(max_tokens=max(self.monthly_tokens - spent.tokens, 1))
        if (left := self.monthly_cost - (spent.cost_usd or 0)) < budget.max_cost:
            budget.max_cost = max(left, 0)
        return budget

    def shown(self, spent: Usage) -> Watch:
        return Watch(**self.model_dump(include=set(_Terms.model_fields)), spent=spent)
