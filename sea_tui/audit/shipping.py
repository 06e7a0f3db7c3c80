"""What a run has out in its providers' batches.

A batch of calls is a shipment here, since `BatchPlanned` means a step of the search.
"""

from typing import Any, NamedTuple

from msgspec import Struct

from sea_tui.audit.budget import Ledger, dollars
from sea_tui.audit.events import CallReserved, CallSettled, Shipped
from sea_tui.audit.values import Reply
from sea_tui.wording import counted, duration

# A shipment's own stages. Between the second and the last come the provider's states.
PACKED = "packed"  # its calls are reserved, and no batch can exist yet
UPLOADED = "uploaded"  # a batch may exist, of which only the file is known
CLOSED = "closed"


class Shipment(Struct):
    news: Shipped  # the latest
    calls: int
    packed_at: float
    heard_at: float


class Unread(NamedTuple):
    """A reply that is paid for, and waits for the job that asked."""

    call: CallReserved
    reply: Reply


class Shipping(Struct):
    out: dict[str, Shipment] = {}
    unread: dict[int, Unread] = {}
    trips: int = 0  # times that batches went out together

    def note(self, event: Shipped, at: float, ledger: Ledger) -> None:
        if event.status == CLOSED:
            del self.out[event.id]
        elif shipment := self.out.get(event.id):
            shipment.news, shipment.heard_at = event, at
        else:
            self.trips += not self.out
            self.out[event.id] = Shipment(event, len(ledger.shipped(event.id)), at, at)

    def receive(self, call: CallReserved, settled: CallSettled) -> None:
        if call.shipment and settled.reply:
            self.unread[call.call] = Unread(call, settled.reply)

    def paid_for(self, ledger: Ledger) -> list[CallReserved]:
        """The calls whose replies are here and unread, and then those that are still out."""
        return [*(each.call for each in self.unread.values()), *ledger.shipped()]

    def unpack(self, ledger: Ledger) -> None:
        """When an engine has gone, whatever it had only packed is sure not to be bought."""
        for id in [id for id, each in self.out.items() if each.news.status == PACKED]:
            del self.out[id]
            self.trips -= not self.out and self.trips > 0
            for call in ledger.shipped(id):
                ledger.settle(CallSettled(call.call, unserved=True))

    def fields(self, ledger: Ledger) -> list[dict[str, Any]]:
        return [
            {
                "role": each.news.role,
                "id": each.news.batch or None,
                "state": each.news.status,
                "calls": each.calls,
                "done": each.news.done,
                "reserved_usd": round(sum(call.usd for call in ledger.shipped(id)), 12),
            }
            for id, each in self.out.items()
        ]

    def awaited(self, now: float | None = None) -> str:
        """What a running engine waits for, with the most telling part first."""
        if not (out := list(self.out.values())):
            return ""
        roles = " and ".join(dict.fromkeys(f"{each.news.role}'s" for each in out))
        whose = f"the {roles} batch" if len(out) == 1 else f"{len(out)} batches"
        done, calls = sum(each.news.done for each in out), sum(each.calls for each in out)
        parts = [
            f"{done:,} of {calls:,} done" if done else counted(calls, "call"),
            "" if now is None else duration(max(0, now - out[0].packed_at)),
            *dict.fromkeys(_stage(each.news.status) for each in out),
            f"trip {self.trips}",
        ]
        return f"waiting for {whose}: {', '.join(filter(None, parts))}"

    def left_out(self, ledger: Ledger) -> str:
        """What a run with no engine still has coming."""
        if not self.out:
            return ""
        calls = ledger.shipped()
        what = "a batch" if len(self.out) == 1 else f"{len(self.out)} batches"
        verb, it = ("is", "it") if len(self.out) == 1 else ("are", "them")
        return (
            f"{what} of {counted(len(calls), 'call')} {verb} still out, for at most "
            f"{dollars(sum(call.usd for call in calls))}; resume within 30 days to collect {it}"
        )


def _stage(status: str) -> str:
    named = {PACKED: "being sent", UPLOADED: "being sent", "in_progress": ""}
    return named.get(status, status)
