"""Sees one shipment through from whatever stage the log shows, and settles each of its calls."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from sea_tui.audit.events import CallReserved, CallSettled
from sea_tui.audit.shipping import CLOSED, PACKED, UPLOADED
from sea_tui.engine.journal import Halted, Journal
from sea_tui.models.base import CallFault, readable
from sea_tui.models.endpoint.batch_api import Batch, NotFound, Outcome
from sea_tui.models.endpoint.batch_lines import Line
from sea_tui.models.endpoint.chat import Endpoint
from sea_tui.models.limiter import backoff

T = TypeVar("T")

_SOONEST, _LATEST = 0.1, 60.0  # seconds between two looks at a batch
_LONGEST_OUTAGE = 3600.0
_AT_ONCE = 500  # results in one transaction
_LINES_A_CALL = 4  # that are read, since some may be repeated


class Surprise(NamedTuple):
    usd: float
    reserved: CallReserved
    over_cap: bool


@dataclass
class Report:
    """How a shipment went. A call with neither a reply nor a fault was never run."""

    faults: dict[int, CallFault] = field(default_factory=dict)
    served: int = 0
    batch: Batch | None = None
    trouble: CallFault | None = None  # why no batch was made
    recalled: bool = False  # it was cancelled from here
    surprise: Surprise | None = None  # the dearest bill that its reservation did not foresee


class Courier:
    """`lines` are those of the calls, unless an earlier engine sent them."""

    def __init__(
        self, journal: Journal, endpoint: Endpoint, id: str, lines: Mapping[int, Line]
    ) -> None:
        self._journal, self._state = journal, journal.state
        self._endpoint, self._api, self._lines = endpoint, endpoint.batches, lines
        self._shipment = self._state.shipping.out[id]
        self._id, self.role = id, self._shipment.news.role
        self.calls = {call.call: call for call in self._state.ledger.shipped(id)}
        self._named = {name_of(id, number): number for number in self.calls}
        self._settled: list[CallSettled] = []
        self.report = Report()

    async def deliver(self) -> None:
        """It may be cancelled at any moment. Raises `Halted` if the engine must end."""
        batch = await self._create() if self._shipment.news.status == PACKED else None
        if batch is None and self._shipment.news.status == UPLOADED:
            batch = await self._search()
        if batch is not None:
            self._note(batch)
        if not self._shipment.news.batch:
            return self._close(charge=False)
        self.report.batch = batch = await self._wait()
        answered = await self._patiently(lambda: self._collect(batch))
        never_ran = batch.status == "failed" and not batch.output
        return self._close(charge=not never_ran and batch.done != answered)

    async def _create(self) -> Batch | None:
        """The file's id is on record first, so that a batch made of it can always be found."""
        lines = (line.encoded(name_of(self._id, number)) for number, line in self._lines.items())
        try:
            file = await self._api.upload(f"sea-{self._id}", b"".join(lines))
            self._say(status=UPLOADED, file=file)
            self._journal.sync()  # a folder that went meanwhile may have been copied without it
            if self._journal.ending:
                self._say(status=PACKED)
                raise Halted
            return await self._api.create(file)
        except CallFault as fault:
            self.report.trouble = fault
            if fault.usd is not None:
                self._say(status=PACKED)
            return None

    async def _search(self) -> Batch | None:
        """A request to create it may still be at work, even after it has timed out here."""
        shipment, wait = self._shipment, 2 * self._api.wait
        deadline = time.monotonic() + min(wait, shipment.heard_at + wait - time.time())
        while True:
            late = time.monotonic() >= deadline
            batch = await self._patiently(
                lambda: self._api.find(shipment.news.file, shipment.packed_at)
            )
            if batch or late:
                return batch
            await asyncio.sleep(max(0, min(wait / 8, deadline - time.monotonic())))

    async def _wait(self) -> Batch:
        id = self._shipment.news.batch
        while True:
            batch = await self._patiently(lambda: self._look(id))
            self._note(batch)
            if batch.over:
                return batch
            if self._unwanted() and batch.status not in ("cancelling", "finalizing"):
                self.report.recalled = True
                with suppress(CallFault):  # it is tried again at the next look
                    await self._api.cancel(id)
            await self._sleep()

    async def _look(self, id: str) -> Batch:
        batch = await self._api.look(id)
        if batch.over and batch.done and not batch.output:
            raise CallFault("flaky", "it is over, and names no file of results")
        return batch

    async def _sleep(self) -> None:
        age = time.time() - self._shipment.packed_at
        until = time.monotonic() + min(max(age / 5, _SOONEST), _LATEST)
        unwanted = self._unwanted()
        while (left := until - time.monotonic()) > 0 and self._unwanted() == unwanted:
            await asyncio.sleep(min(left, 1.0))

    def _unwanted(self) -> bool:
        """Whether a person has since left the tier, or lowered a cap below what is reserved."""
        state, ledger = self._state, self._state.ledger
        too_many = self.role == "testee" and ledger.calls_left(state.caps) < 0
        too_dear = ledger.usd_left(state.caps) < -1e-9
        return too_many or too_dear or self.role not in state.settings.batched

    async def _collect(self, batch: Batch) -> int:
        """Settle what its files hold, and say how many replies that is. It may be done again."""
        answered: set[str] = set()
        others: dict[int, Outcome] = {}  # kept back, as a reply may yet come for the same call
        most = _LINES_A_CALL * self._shipment.calls + 100
        try:
            for file in filter(None, (batch.output, batch.errors)):
                async for outcome in self._api.outcomes(file, most):
                    replied = outcome.response is not None and outcome.response.status == 200
                    if replied and outcome.name.startswith(self._id):
                        answered.add(outcome.name)
                    if outcome.name in self._named and replied:
                        self._settle(outcome)
                    elif outcome.name in self._named:
                        others[self._named[outcome.name]] = outcome
            for outcome in others.values():
                if outcome.name in self._named:
                    self._settle(outcome)
        finally:
            self._flush()
        return len(answered)

    def _settle(self, outcome: Outcome) -> None:
        call = self.calls[self._named.pop(outcome.name)]
        if outcome.code in ("batch_expired", "batch_cancelled"):
            self._settled.append(CallSettled(call.call, unserved=True))
            return
        over_cap = False
        try:
            line = self._lines.get(call.call)
            done = self._endpoint.read_line(outcome, line, call.size, call.cap)
        except CallFault as fault:
            settled = self._failed(call, fault)
        else:
            usd, over_cap = call.usd if done.usd is None else done.usd, done.over_cap
            settled = CallSettled(call.call, usd, done.usage, readable(done.reply))
            self._endpoint.observe(call.size, done.usage, done.usd)
        report = self.report
        report.served += 1
        surprising = over_cap or settled.usd > call.usd * (1 + 1e-9)
        if surprising and (report.surprise is None or settled.usd > report.surprise.usd):
            report.surprise = Surprise(settled.usd, call, over_cap)
        self._settled.append(settled)
        if len(self._settled) >= _AT_ONCE:
            self._flush()

    def _failed(self, call: CallReserved, fault: CallFault) -> CallSettled:
        self.report.faults[call.call] = fault
        usd = call.usd if fault.usd is None else fault.usd
        return CallSettled(call.call, usd, fault=str(fault))

    def _flush(self) -> None:
        settled, self._settled = self._settled, []
        if settled:
            self._journal.record(*settled, durable=True)

    def _close(self, *, charge: bool) -> None:
        """`charge` is for calls with no result, which the provider may have billed."""
        missing = CallFault("flaky", "no readable result in its batch", usd=None)
        rest = [
            self._failed(self.calls[each], missing) if charge else CallSettled(each, unserved=True)
            for each in self._named.values()
        ]
        self._journal.record(*rest, replace(self._shipment.news, status=CLOSED), durable=True)

    def _note(self, batch: Batch) -> None:
        # The provider's word must not pass for one of our own stages.
        status = "in_progress" if batch.status in (PACKED, UPLOADED, CLOSED) else batch.status
        self._say(status=status, batch=self._shipment.news.batch or batch.id, done=batch.done or 0)

    def _say(self, **changes: Any) -> None:
        if (news := replace(self._shipment.news, **changes)) != self._shipment.news:
            self._journal.record(news, durable=True)

    async def _patiently(self, request: Callable[[], Awaitable[T]]) -> T:
        """Nothing is spent by trying again, and a long wait should outlast a short outage."""
        began, role, journal = time.monotonic(), self.role, self._journal
        for failed in count():
            try:
                answer = await request()
                break
            except CallFault as fault:
                if fault.kind == "fatal" or time.monotonic() - began > _LONGEST_OUTAGE:
                    journal.halt("failed", self._lost_because(fault))
                    raise Halted from None
                seconds = backoff(failed, fault.retry_after)
                trouble = f"cannot read the {role}'s batch ({fault}); retrying"
                journal.announce(trouble, time.time() + seconds)
                await asyncio.sleep(seconds)
        if failed:
            journal.announce("")
        return answer

    def _lost_because(self, fault: CallFault) -> str:
        name = f"the {self.role}'s batch {self._shipment.news.batch}".strip()
        if not isinstance(fault, NotFound):
            return f"cannot read {name}: {fault}"
        return (
            f"the endpoint has no trace of {name} ({fault}). Resume with a key of the project that "
            "sent it; or, if it is gone for good, write it off with `sea ctl RUN abandon`"
        )


def name_of(shipment: str, call: int) -> str:
    return f"{shipment}-{call}"
