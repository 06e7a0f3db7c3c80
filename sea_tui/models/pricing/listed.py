"""The prices that genai-prices lists."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from sea_tui.models.pricing.price import Price

_DATE_SUFFIX = re.compile(r"-(\d{4}-?\d\d-?\d\d|latest)$")


@lru_cache(maxsize=64)
def listed_price(name: str, url: str, tier: str) -> Price | None:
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
    context = {"processing" if tier == "batch" else "service_tier": tier} if tier else None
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
