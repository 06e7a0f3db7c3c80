"""The ledger. Money is reserved before a call at its worst case, and settled from usage."""

import re
from typing import get_args

from msgspec import Struct

from sea_tui.audit.events import CallReserved, CallSettled, Purpose
from sea_tui.audit.settings import Caps
from sea_tui.audit.values import Role
from sea_tui.errors import BadInput

_AMOUNT = re.compile(
    r"\$(?P<sign>\d+\.?\d*|\.\d+)|(?P<usd>\d+\.?\d*|\.\d+) ?(?:usd|\$)|(?P<calls>\d+) ?calls?"
)


def parse_caps(text: str) -> Caps:
    """Read `5usd`, `2000calls` or both, with a comma between them."""
    caps = Caps()
    for part in re.split(r"(?<=[a-z$])\s*,", text.strip().lower()):
        match = _AMOUNT.fullmatch(part.strip())
        if not match or float(match[match.lastgroup or 0]) > 1e9:
            raise BadInput(f"cannot read the budget {text!r}; write it as 5usd or 2000calls")
        if match["calls"]:
            caps = with_caps(caps, Caps(calls=int(match["calls"])))
        else:
            caps = with_caps(caps, Caps(usd=float(match["usd"] or match["sign"])))
    return caps


def with_caps(caps: Caps, new: Caps) -> Caps:
    """`caps`, with those that `new` names replaced."""
    return Caps(
        usd=caps.usd if new.usd is None else new.usd,
        calls=caps.calls if new.calls is None else new.calls,
    )


def dollars(usd: float) -> str:
    """An amount with enough digits to tell a small one from nothing."""
    if usd == 0 or usd >= 0.1:
        return f"${usd:,.2f}"
    return f"${usd:.4f}" if usd >= 0.001 else f"${usd:.6f}"


def describe_caps(caps: Caps) -> str:
    usd = [] if caps.usd is None else [dollars(caps.usd)]
    calls = [] if caps.calls is None else [f"{caps.calls:,} calls"]
    return " or ".join(usd + calls)


class Spend(Struct, gc=False):
    """One role's totals. `calls` counts every attempt, from the moment it is reserved."""

    calls: int = 0
    usd: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    faults: int = 0
    last_fault: str = ""


class Ledger(Struct):
    roles: dict[Role, Spend]
    open: dict[int, CallReserved] = {}
    lost_calls: int = 0  # cut off by a crash, and charged in full
    lost_usd: float = 0.0
    unserved: int = 0  # calls that were reserved, and turned out to be none
    overshoot_usd: float = 0.0  # billed beyond reservations
    dearest: dict[Purpose, float] = {}  # the largest reservation for each

    @classmethod
    def empty(cls) -> "Ledger":
        return cls({role: Spend() for role in get_args(Role)})

    @property
    def usd(self) -> float:
        return sum(spend.usd for spend in self.roles.values())

    @property
    def reserved_usd(self) -> float:
        return sum(call.usd for call in self.open.values())

    @property
    def in_flight(self) -> list[CallReserved]:
        """The open calls that would die with their engine, as those in a batch do not."""
        return [call for call in self.open.values() if not call.shipment]

    @property
    def in_flight_usd(self) -> float:
        return sum(call.usd for call in self.in_flight)

    def orphans(self, engine_alive: bool) -> list[CallReserved]:
        """The calls that a dead engine left open. They are charged in full."""
        return [] if engine_alive else self.in_flight

    def shipped(self, id: str = "") -> list[CallReserved]:
        """The open calls in one shipment, or in any."""
        return [call for call in self.open.values() if call.shipment and id in ("", call.shipment)]

    @property
    def testee_calls(self) -> int:
        return self.roles["testee"].calls

    @property
    def next_call(self) -> int:
        return 1 + self.unserved + sum(spend.calls for spend in self.roles.values())

    def calls_left(self, caps: Caps) -> float:
        return float("inf") if caps.calls is None else caps.calls - self.testee_calls

    def usd_left(self, caps: Caps) -> float:
        """What is neither spent nor reserved."""
        return float("inf") if caps.usd is None else caps.usd - self.usd - self.reserved_usd

    def affords(self, caps: Caps, role: Role, usd: float) -> bool:
        if role == "testee" and self.calls_left(caps) < 1:
            return False
        return usd <= self.usd_left(caps)

    def reserve(self, call: CallReserved) -> None:
        self.open[call.call] = call
        self.roles[call.role].calls += 1
        if call.usd > self.dearest.get(call.purpose, 0.0):
            self.dearest[call.purpose] = call.usd

    def settle(self, settled: CallSettled) -> CallReserved:
        call = self.open.pop(settled.call)
        spend = self.roles[call.role]
        spend.usd += settled.usd
        spend.calls -= settled.unserved
        self.unserved += settled.unserved
        if settled.usd > call.usd:
            self.overshoot_usd += settled.usd - call.usd
        if settled.fault:
            spend.faults += not settled.unserved
            spend.last_fault = settled.fault
        if settled.usage:
            spend.input_tokens += settled.usage.input
            spend.output_tokens += settled.usage.output
        return call

    def write_off(self) -> list[CallReserved]:
        """Charge every call in flight in full: nobody will learn what it really cost."""
        lost = self.in_flight
        for call in lost:
            self.settle(CallSettled(call.call, call.usd))
            self.lost_calls += 1
            self.lost_usd += call.usd
        return lost
