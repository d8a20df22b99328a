"""List prices and context windows, from the table that `genai-prices` ships. Nothing is fetched."""

import re
from dataclasses import dataclass

from genai_prices import Usage
from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import ModelInfo, Provider

from planlearn.domain.chat import Reply


@dataclass(frozen=True)
class Listing:
    provider: Provider
    model: ModelInfo

    def cost(self, counts: Reply) -> float:
        usage = Usage(
            input_tokens=max(
                counts.input_tokens or 0, counts.cache_read_tokens + counts.cache_write_tokens
            ),
            cache_read_tokens=counts.cache_read_tokens,
            cache_write_tokens=counts.cache_write_tokens,
            output_tokens=counts.output_tokens or 0,
        )
        return float(self.model.calc_price(usage, self.provider).total_price)


def listing(name: str, url: str) -> Listing | None:
    """That of the service at `url`, or else of the model's maker, whom a gateway may put before
    the name, as in "openai/gpt-4.1-mini"."""
    for known_as, at in ((name, url), (name, None), (name.rpartition("/")[2], None)):
        try:
            return Listing(*get_snapshot().find_provider_model(known_as, None, None, at))
        except LookupError:
            continue
    return None


def is_a_service(url: str) -> bool:
    return any(re.match(provider.api_pattern, url) for provider in get_snapshot().providers)
