"""What a model's tokens cost: from the config, or else from genai-prices."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Usage
from sea_tui.models.endpoint.address import base_url, is_endpoint, split_name

_DATE_SUFFIX = re.compile(r"-(\d{4}-?\d\d-?\d\d|latest)$")


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens, and per call."""

    input: float
    output: float
    cached: float
    source: str
    cache_write: float = 0.0
    per_call: float = 0.0

    @property
    def free(self) -> bool:
        return not (self.input or self.output or self.cached or self.per_call)

    def cost(self, usage: Usage, written: int = 0) -> float:
        """`written` counts the input tokens that the provider put in its cache."""
        fresh = (usage.input - usage.cached) * self.input
        surcharge = written * max(self.cache_write - self.input, 0)
        tokens = fresh + surcharge + usage.cached * self.cached + usage.output * self.output
        return tokens / 1e6 + self.per_call

    def most(self, input_tokens: int, output_tokens: int) -> float:
        dearest = max(self.input, self.cached, self.cache_write)
        return (input_tokens * dearest + output_tokens * self.output) / 1e6 + self.per_call

    def __str__(self) -> str:
        if self.free:
            return f"free ({self.source})"
        fee = f", ${self.per_call:g} a call" if self.per_call else ""
        return f"${self.input:g} in, ${self.output:g} out per million tokens{fee} ({self.source})"


def price_of(settings: ModelSettings) -> Price | None:
    """None where neither the config nor the library knows the price."""
    if not is_endpoint(settings):
        return Price(0, 0, 0, "runs on this computer")
    price_in, price_out = settings.price_in, settings.price_out
    price: Price | None
    if price_in is not None and price_out is not None:
        price = Price(price_in, price_out, price_in, "from the config")
    else:
        tier = str(settings.extra_body.get("service_tier", ""))
        price = _listed(split_name(settings.model)[1].lower(), base_url(settings), tier)
        if price is None:
            return None
        if price_in is not None:
            price = replace(price, input=price_in, cached=price_in)
        if price_out is not None:
            price = replace(price, output=price_out)
    return price if settings.price_cached is None else replace(price, cached=settings.price_cached)


@cache
def _listed(name: str, url: str, tier: str) -> Price | None:
    from genai_prices.data_snapshot import get_snapshot  # takes most of a second

    snapshot = get_snapshot()
    hosted = any(re.match(provider.api_pattern, url) for provider in snapshot.providers)
    try:
        provider, model = snapshot.find_provider_model(name, None, None, url if hosted else None)
    except LookupError:
        return None
    # At an unknown address the library would give the local tag deepseek-r1:8b a hosted price.
    if not hosted and _DATE_SUFFIX.sub("", name) != model.id.lower():
        return None

    # Some prices change with the hour. A budget must hold at the dearest one.
    now = datetime.now(UTC)
    context = {"service_tier": tier} if tier else None
    day = [model.get_prices(now + timedelta(hours=hour), context) for hour in range(24)]

    def highest(key: str) -> float:
        rates: list[Any] = [getattr(prices, key, None) or 0 for prices in day]
        return max(float(getattr(rate, "base", rate)) for rate in rates)

    return Price(
        input=highest("input_mtok"),
        output=max(highest("output_mtok"), highest("output_reasoning_mtok")),
        cached=highest("cache_read_mtok") or highest("input_mtok"),
        source=f"genai-prices, {provider.id} {model.id}",
        cache_write=highest("cache_write_mtok"),
        per_call=highest("requests_kcount") / 1000,
    )
