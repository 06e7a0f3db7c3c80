"""A price in dollars."""

from dataclasses import dataclass

from sea_tui.audit.values import Usage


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
        if not (self.input or self.output):
            return f"${self.per_call:g} a call ({self.source})"
        fee = f", ${self.per_call:g} a call" if self.per_call else ""
        return f"${self.input:g} in, ${self.output:g} out per million tokens{fee} ({self.source})"


def by_the_call(usd: float | None, source: str = "from the config") -> Price | None:
    """No figure gives no price, which is not the same as free."""
    return None if usd is None else Price(0, 0, 0, source, per_call=usd)
