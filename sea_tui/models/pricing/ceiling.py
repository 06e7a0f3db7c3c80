"""The most that one call can cost: a bound from the request, raised by what calls have shown."""

import json

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Usage
from sea_tui.models.pricing.price import Price

_TEMPLATE_TOKENS = 64  # role markers and the like, which the server adds
_MARGIN = 2  # on what an endpoint adds of its own, since the next call may add more


class Ceiling:
    def __init__(self, price: Price | None, settings: ModelSettings) -> None:
        self._price = price
        extras = json.dumps(settings.extra_body, default=str) if settings.extra_body else ""
        self._always_sent = len(((settings.system_prompt or "") + extras).encode())
        self._added_input = 0
        self._longest_output = 0
        self._markup = 1.0  # the provider's reported cost over the price in use
        self._dearest_unpriced = 0.0

    def of(self, prompt_size: int, cap: int, usual_cap: int = 0) -> float:
        """A reply within the `usual_cap` is no sign that a lower `cap` would be ignored."""
        if self._price is None or self._price.free:
            return _MARGIN * self._dearest_unpriced
        sent = prompt_size + self._always_sent + _TEMPLATE_TOKENS
        ignored = self._longest_output > max(cap, usual_cap)
        output = _MARGIN * self._longest_output if ignored else cap
        return self._markup * self._price.most(sent + _MARGIN * self._added_input, output)

    def observe(self, prompt_size: int, usage: Usage, usd: float | None) -> None:
        if not (usage.input or usage.output):
            return  # charged at its reservation, which teaches nothing
        # Prose takes over three bytes a token, so more tokens than that were put there for us.
        added = usage.input - (prompt_size + self._always_sent) // 3
        self._added_input = max(self._added_input, added)
        self._longest_output = max(self._longest_output, usage.output)
        if usd is None:
            return
        if self._price is None or self._price.free:
            self._dearest_unpriced = max(self._dearest_unpriced, usd)
        elif expected := self._price.cost(usage):
            self._markup = max(self._markup, usd / expected)
