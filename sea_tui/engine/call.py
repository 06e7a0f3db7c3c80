"""One call to a model, as a job orders it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sea_tui.audit.budget import dollars
from sea_tui.audit.events import CallReserved, Event, Purpose
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Prompt, Reply, Role
from sea_tui.models.base import size


@dataclass(frozen=True)
class Call:
    """`read` turns the reply into events. They are logged in one transaction with its cost, so
    a reply is never both recorded and still to be bought."""

    role: Role
    purpose: Purpose
    prompt: Prompt
    read: Callable[[Reply], Sequence[Event]]
    passage: str = ""
    priority: int = 0
    wanted: Callable[[], bool] = lambda: True
    covers: tuple[str, ...] = ()  # as `CallReserved` has it

    def reservation(self, number: int, usd: float, **shipped: Any) -> CallReserved:
        call = number, self.role, self.purpose, usd, self.passage, size(self.prompt)
        return CallReserved(*call, covers=self.covers, **shipped)


class Unaffordable(Exception):
    """The budget cannot cover a call. The message says which cap is in the way."""

    def __init__(self, purpose: Purpose, reason: str) -> None:
        super().__init__(reason)
        self.purpose = purpose

    @classmethod
    def in_calls(cls, call: Call, state: RunState) -> Self:
        return cls(call.purpose, f"all {state.caps.calls:,} calls are used")

    @classmethod
    def in_dollars(cls, call: Call, state: RunState, usd: float) -> Self:
        left = max((state.caps.usd or 0) - state.ledger.usd, 0)
        return cls(
            call.purpose,
            f"{dollars(left)} is left, and the next {call.role} call could cost {dollars(usd)}",
        )
