"""What a model's tokens cost: from the config, or else from genai-prices."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.models.base import name_of
from sea_tui.models.pricing.price import Price, by_the_call

_DATE_SUFFIX = re.compile(r"-(\d{4}-?\d\d-?\d\d|latest)$")


def token_price(settings: ModelSettings, url: str) -> Price | None:
    """None where neither the config nor the library knows the price."""
    price_in, price_out = settings.price_in, settings.price_out
    price: Price | None
    if price_in is not None and price_out is not None:
        price = Price(price_in, price_out, price_in, "from the config")
    else:
        tier = str(settings.extra_body.get("service_tier", ""))
        price = _listed(name_of(settings).lower(), url, tier)
        if price is None:
            half_given = price_in or price_out
            return None if half_given else by_the_call(settings.price_per_call)
        if price_in is not None:
            price = replace(price, input=price_in, cached=price_in)
        if price_out is not None:
            price = replace(price, output=price_out)
    if settings.price_per_call is not None:
        price = replace(price, per_call=settings.price_per_call)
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
