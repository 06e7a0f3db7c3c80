"""Gathers the calls of batched roles, sends them together, and hands each its reply.

A reply goes into the log as it came. It is matched to its call by the prompt, which the state
gives again after any crash, so no reply depends on the job that first asked for it.
"""

import asyncio
import hashlib
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from sea_tui.audit.events import CallReserved, ReplyRead, Shipped
from sea_tui.audit.settings import models_of
from sea_tui.audit.shipping import PACKED
from sea_tui.audit.strides import LEAST_LEFT
from sea_tui.audit.values import Role
from sea_tui.engine.batching.courier import Courier, Report, Surprise, name_of
from sea_tui.engine.call import Call, Unaffordable
from sea_tui.engine.journal import Halted, Journal
from sea_tui.models.base import CallFault, Model
from sea_tui.models.endpoint import batch_api
from sea_tui.models.endpoint.batch_lines import Line
from sea_tui.models.endpoint.chat import Endpoint
from sea_tui.models.limiter import backoff

_TICK = 0.03  # seconds


@dataclass(eq=False)
class _Waiter:
    call: Call
    number: int = 0  # once it is reserved
    turn: asyncio.Future[CallFault | None] = field(default_factory=asyncio.Future)


@dataclass
class _Parcel:
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    lines: dict[int, Line] = field(default_factory=dict)
    size: int = 0


class Post:
    def __init__(
        self, journal: Journal, models: Mapping[Role, Model], surprised: Callable[[Surprise], None]
    ) -> None:
        self._journal, self._state, self._surprised = journal, journal.state, surprised
        self._endpoints = {r: each for r, each in models.items() if isinstance(each, Endpoint)}
        self._queue: list[_Waiter] = []
        self._sent: dict[int, _Waiter] = {}
        self._couriers: dict[str, asyncio.Task[None]] = {}
        self._moving = 0  # calls that are under way, and not waiting here
        self._room: dict[Role, int] = {}  # lines, if the provider's queue has been too short
        self._again: set[Role] = set()  # whose batch was turned away, and need not await others
        self._barren: Counter[Role] = Counter()  # shipments in a row of which nothing was run
        self._cancelled: Counter[Role] = Counter()  # in a row, by someone else
        self._inherited: defaultdict[str, list[CallReserved]] = defaultdict(list)
        self._owed: set[tuple[str, str]] = set()  # purposes and passages
        self._tried: set[object] = set()
        for call in self._state.shipping.paid_for(self._state.ledger):
            self._inherited[call.digest].append(call)
            self._owed.add((call.purpose, call.passage))

    def owes(self, purpose: str, passage: str, job: object) -> bool:
        """Whether an earlier engine paid for such a call, so that no budget need bar the `job`."""
        owed = bool(self._inherited) and (purpose, passage) in self._owed
        return owed and job not in self._tried

    def tried(self, *jobs: object) -> None:
        """Each job is owed one try, since its prompt may turn out to be another."""
        if self._inherited:
            self._tried.update(jobs)

    @contextmanager
    def under_way(self, change: int = 1) -> Iterator[None]:
        """While a call is, more may follow from it, so nothing is sent."""
        self._moving += change
        try:
            yield
        finally:
            self._moving -= change

    async def claim(self, call: Call) -> bool:
        """Whether `call` is answered by a reply that an earlier engine paid for."""
        if not self._inherited or (digest := _digest(call)) not in self._inherited:
            return False
        waiter = _Waiter(call, self._inherited[digest].pop(0).call)
        if not self._inherited[digest]:
            del self._inherited[digest]
        if waiter.number in self._state.ledger.open:
            self._sent[waiter.number] = waiter
            await self._wait(waiter)
        return self._read(waiter)

    async def send(self, call: Call) -> CallFault | None:
        """One attempt. A call that the provider never ran is no attempt, and goes out again."""
        while call.wanted():  # or what takes its place would miss this trip
            self._queue.append(waiter := _Waiter(call))
            if (fault := await self._wait(waiter)) or self._read(waiter):
                return fault
        raise Halted

    async def _wait(self, waiter: _Waiter) -> CallFault | None:
        with self.under_way(-1):
            return await waiter.turn

    def _read(self, waiter: _Waiter) -> bool:
        if unread := self._state.shipping.unread.get(waiter.number):
            self._journal.record(ReplyRead(waiter.number), *waiter.call.read(unread.reply))
        return unread is not None

    async def run(self, preparing: Callable[[], bool]) -> None:
        """Until cancelled. Calls go out when nothing is out and no more are being prepared."""
        state, before = self._state, None
        try:
            for id in list(state.shipping.out):
                self._hand_over(id, {})
            while self._couriers or state.settings.batched:
                await asyncio.sleep(_TICK)
                for id in [id for id, task in self._couriers.items() if task.done()]:
                    self._couriers.pop(id).result()
                if self._queue:
                    self._journal.sync()
                still = not self._moving and not preparing() and state.paused is None
                now = (state.seq, len(self._queue)) if still and self._queue else None
                if now and now == before and not self._journal.ending:
                    self._dispatch(self._again if self._couriers else set(self._endpoints))
                before = now
        finally:
            for task in self._couriers.values():
                task.cancel()
            await asyncio.gather(*self._couriers.values(), return_exceptions=True)

    def _dispatch(self, roles: set[Role]) -> None:
        """Reserve as many calls as the budget covers at their worst, older passages first."""
        if not roles:
            return
        state, ledger = self._state, self._state.ledger
        usd, calls = ledger.usd_left(state.caps), ledger.calls_left(state.caps)
        last = state.caps.usd is not None and usd < state.caps.usd * LEAST_LEFT / 2
        parcels: defaultdict[Role, list[_Parcel]] = defaultdict(lambda: [_Parcel()])
        counts: Counter[Role] = Counter()
        reserved: list[CallReserved] = []
        dear: list[tuple[_Waiter, float]] = []
        for waiter in sorted(self._queue, key=lambda each: each.call.priority):
            call, role = waiter.call, waiter.call.role
            if not call.wanted():
                waiter.turn.set_exception(Halted())
            elif role not in roles or counts[role] == self._room.get(role):
                continue
            elif role == "testee" and calls - counts[role] < 1:
                waiter.turn.set_exception(Unaffordable.in_calls(call, state))
            elif (line := self._endpoints[role].line(call.prompt)).usd > usd:
                dear.append((waiter, line.usd))
            else:
                usd -= line.usd
                counts[role] += 1
                waiter.number = ledger.next_call + len(reserved)
                self._sent[waiter.number] = waiter
                id = _pack(parcels[role], waiter.number, line)
                shipped = {"shipment": id, "digest": _digest(call), "cap": line.cap}
                reserved.append(call.reservation(waiter.number, line.usd, **shipped))
        for waiter, needed in dear if (last or not reserved) and not self._couriers else ():
            waiter.turn.set_exception(Unaffordable.in_dollars(waiter.call, state, needed))
        self._queue = [each for each in self._queue if not each.number and not each.turn.done()]
        self._again = set()
        packed = [(role, parcel) for role, some in parcels.items() for parcel in some]
        if packed:
            intents = (Shipped(parcel.id, role, PACKED) for role, parcel in packed)
            self._journal.record(*reserved, *intents, durable=True)
        for _, parcel in packed:
            self._hand_over(parcel.id, parcel.lines)

    def _hand_over(self, id: str, lines: Mapping[int, Line]) -> None:
        endpoint = self._endpoints[self._state.shipping.out[id].news.role]
        courier = Courier(self._journal, endpoint, id, lines)
        self._couriers[id] = asyncio.create_task(self._deliver(courier))

    async def _deliver(self, courier: Courier) -> None:
        await courier.deliver()
        report = courier.report
        if report.surprise:
            self._surprised(report.surprise)
        for fault in filter(None, (report.trouble, *report.faults.values())):
            if fault.kind == "fatal":
                said = f"the {courier.role}'s batch failed: {fault}"
                self._journal.halt("failed", said, bad_input=fault.bad_input)
        await self._learn(courier.role, len(courier.calls), report)
        for number in courier.calls:
            if (waiter := self._sent.pop(number, None)) and not waiter.turn.done():
                waiter.turn.set_result(report.faults.get(number))

    async def _learn(self, role: Role, calls: int, report: Report) -> None:
        """Send less where the queue is short, and stop sending where nothing comes of it."""
        batch, trouble = report.batch, report.trouble
        said = str((batch.said or f"it {batch.status}") if batch else trouble or "")
        if batch and batch.status == "cancelled" and not report.recalled:
            self._cancelled[role] += 1
        elif batch:
            self._cancelled[role] = 0
        if self._cancelled[role] >= 2:
            self._cancelled[role] = 0
            self._journal.fault(f"two of the {role}'s batches were cancelled at the provider")
        if report.served:
            self._barren[role] = 0
            if role in self._room:
                self._room[role] = max(self._room[role], calls * 3 // 2 + 1)
        elif batch_api.over_the_queue_limit(said) and calls > 1:
            self._room[role] = calls // 2
            self._again.add(role)
        elif said and not report.recalled:
            failed = self._barren[role]
            self._barren[role] += 1
            if failed >= models_of(self._state.settings)[role].retries:
                self._barren[role] = 0
                self._journal.fault(
                    f"the {role}'s batches keep failing ({said}); resume later, or remove tier "
                    f"under [{role}]"
                )
            await asyncio.sleep(backoff(failed, trouble.retry_after if trouble else None))
            self._again.add(role)


def _pack(parcels: list[_Parcel], number: int, line: Line) -> str:
    """Into the last of `parcels`, or a new one if that is full. Gives its id."""
    size = len(line.encoded(name_of(parcels[-1].id, number)))
    full = len(parcels[-1].lines) >= batch_api.MOST_LINES
    if parcels[-1].lines and (full or parcels[-1].size + size > batch_api.MOST_BYTES):
        parcels.append(_Parcel())
    parcels[-1].lines[number] = line
    parcels[-1].size += size
    return parcels[-1].id


def _digest(call: Call) -> str:
    prompt = call.prompt
    said = (call.purpose, call.passage, prompt.system, prompt.user, len(prompt.pictures))
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:20]
