"""What one endpoint's calls are charged: by the config, the listed price and its own figure."""

from dataclasses import replace
from functools import cached_property

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Usage
from sea_tui.models.pricing.listed import listed_price
from sea_tui.models.pricing.price import Price, by_the_call

_STANDARD = ("", "auto", "default")
_DISCOUNT = 0.5  # on a price from the config, which is the standard one


class Tariff:
    """`name` and `url` are those by which genai-prices would know the model."""

    def __init__(self, settings: ModelSettings, name: str, url: str) -> None:
        self._settings = settings
        self._listing = (name.lower(), url)
        self._tier = str(settings.extra_body.get("service_tier", ""))
        self._own = settings.price_in is not None and settings.price_out is not None
        self._cheap = settings.tier if settings.tier in ("flex", "batch") else ""
        self.price = self._at(self._cheap or self._tier)  # None where nobody knows it
        if self._cheap and self.price and not self.price.free:
            note = "tier" if self.price != self._at("") else "tier: no discount is listed"
            self.price = replace(self.price, source=f"{self.price.source}, {self._cheap} {note}")

    @property
    def dearest(self) -> Price | None:
        """At the dearest tier that may serve a call. An account can default to priority."""
        asked = "flex" if self._cheap == "flex" else self._tier
        tiers = ("", "priority") if asked in ("", "auto") else ("", asked)
        return max(filter(None, map(self._at, tiers)), key=lambda p: p.output, default=None)

    @cached_property
    def batch_share(self) -> float:
        """The most that a call costs in a batch, as a share of its cost at the dearest tier."""
        cheap, dear = self._at("batch"), self.dearest
        if cheap is None or dear is None or dear.free:
            return 1.0
        parts = [
            (price.most(10**6, 0), price.most(0, 10**6), price.per_call) for price in (cheap, dear)
        ]
        return max(ours / theirs for ours, theirs in zip(parts[0], parts[1], strict=True) if theirs)

    def cost(self, usage: Usage, written: int, reported: float | None, tier: str) -> float | None:
        """None if it cannot be told. `written` counts the tokens put in the provider's cache."""
        price = self._at(tier or self._tier)
        if price is None or price.free:
            return 0.0 if price and reported is None else reported
        if not usage.input:
            return reported or None
        priced = price.cost(usage, written)
        if self._own and tier not in (*_STANDARD, self._tier):
            priced = max(priced, self._with_surcharge(tier, usage, written))
        settings = self._settings
        stated = (settings.price_in, settings.price_out, settings.price_per_call) != (None,) * 3
        # Gateways report 0 for a model whose price they do not know.
        return reported if reported and not stated else max(priced, reported or 0.0)

    def _with_surcharge(self, tier: str, usage: Usage, written: int) -> float:
        """The listed cost, if a tier that was not asked for is listed as dearer."""
        usual, used = (listed_price(*self._listing, each) for each in (self._tier, tier))
        return used.cost(usage, written) if usual and used and used.output > usual.output else 0.0

    def _at(self, tier: str) -> Price | None:
        settings = self._settings
        share = _DISCOUNT if tier == "batch" or tier == self._cheap == "flex" else 1
        price_in, price_out, cached = (
            each and each * share
            for each in (settings.price_in, settings.price_out, settings.price_cached)
        )
        price: Price | None
        if price_in is not None and price_out is not None:
            price = Price(price_in, price_out, price_in, "from the config")
        else:
            price = listed_price(*self._listing, "" if tier in _STANDARD else tier)
            if price is None:
                return None if price_in or price_out else by_the_call(settings.price_per_call)
            if price_in is not None:
                price = replace(price, input=price_in, cached=price_in)
            if price_out is not None:
                price = replace(price, output=price_out)
        if settings.price_per_call is not None:
            price = replace(price, per_call=settings.price_per_call)
        if cached is not None:
            price = replace(price, cached=cached)
        return price
