"""What the engine needs of a model, whether it is an endpoint or runs here."""

from dataclasses import dataclass
from typing import Literal, Protocol

from sea_tui.audit.values import Prompt, Reply, Usage


@dataclass(frozen=True)
class Completion:
    reply: Reply
    usage: Usage
    usd: float | None  # None: the endpoint did not say, so the whole reservation is charged
    over_cap: bool = False  # it wrote more tokens than the output cap allows


class CallFault(Exception):
    """One attempt that brought no reply. The message is short and holds no secret.

    busy:     rate-limited or overloaded; wait, lower the concurrency and try again
    flaky:    a timeout, a dropped connection or a server error; wait and try again
    adjusted: the endpoint refused a field that the model now leaves out; try again at once
    refused:  this prompt will never be accepted, though others may be
    fatal:    no prompt will be accepted (a bad key, no quota, an unknown model)
    """

    def __init__(
        self,
        kind: Literal["busy", "flaky", "adjusted", "refused", "fatal"],
        message: str,
        *,
        usd: float | None = 0.0,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.usd = usd  # None: it may have been billed, so the whole reservation is charged
        self.retry_after = retry_after


class Model(Protocol):
    concurrency: int
    local: bool

    def worst_case(self, prompt: Prompt) -> float:
        """The most that one attempt can cost, given what the endpoint has shown so far."""

    async def start(self) -> None:
        """Load the weights, or check free of charge that the endpoint can be reached."""

    async def complete(self, prompt: Prompt) -> Completion:
        """Make exactly one attempt. Raises `CallFault`."""

    async def close(self) -> None: ...
