"""Makes every model call: reserves its worst case, logs it, retries it and settles it."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from sea_tui.audit.budget import dollars
from sea_tui.audit.events import CallReserved, CallSettled, Event, Purpose
from sea_tui.audit.settings import models_of
from sea_tui.audit.values import Reply, Role
from sea_tui.engine.batching.courier import Surprise
from sea_tui.engine.batching.post import Post
from sea_tui.engine.call import Call, Unaffordable
from sea_tui.engine.journal import Halted, Journal
from sea_tui.models.base import CallFault, Completion, Model, readable
from sea_tui.models.limiter import Limiter, backoff

CALL_FAILED = "call failed"

_MOST_ADJUSTMENTS = 8
_FAILURES_TO_DISTRUST = 8  # attempts in a row
_CALLS_TO_GIVE_UP = 2  # that used every retry while nothing else got through
_MOST_OVERSHOOTS = 3
_MOST_OVER_CAP = 2
_FLEX_RETRIES = 120  # about an hour of backing off
_TROUBLES = {"busy": "is rate-limited", "full": "waits for room in the flex tier"}


class _Line:
    """One model, and how far it can be trusted."""

    def __init__(self, model: Model, batched: bool) -> None:
        self.model, self.batched = model, batched
        self.answered: set[Purpose] = set()
        self.limiter = Limiter(model.concurrency)
        self.trusted = model.local  # until then, one call at a time
        self.alone = asyncio.Lock()
        self.successes = 0
        self.failures = 0  # attempts in a row
        self.dead_calls = 0  # in a row
        self.overshoots = 0
        self.over_cap = 0

    def knows(self, call: Call) -> bool:
        """A batch takes hours, so one ordinary call of each kind shows first what will work."""
        return self.trusted and (not self.batched or call.purpose in self.answered)


class Caller:
    def __init__(self, journal: Journal, models: Mapping[Role, Model]) -> None:
        self.models = models
        self.in_flight: set[asyncio.Task[CallFault | None]] = set()
        self._journal = journal
        self._state = journal.state
        batched = self._state.settings.batched
        self._lines = {role: _Line(model, role in batched) for role, model in models.items()}
        self.post = Post(journal, models, self._surprised)

    def trusts(self, role: Role) -> bool:
        return self._lines[role].trusted

    def recall(self) -> None:
        """Show each model what it billed before this engine started."""
        reserved: dict[int, CallReserved] = {}
        for _, _, event in self._journal.run.log.read():
            if isinstance(event, CallReserved):
                reserved[event.call] = event
            elif isinstance(event, CallSettled):
                call = reserved.pop(event.call)
                if event.usage and call.role in self.models:
                    billed = None if event.usd == call.usd else event.usd
                    self.models[call.role].observe(call.size, event.usage, billed)

    async def make(self, call: Call) -> None:
        """Returns once `call.read` has been recorded. Raises `Halted` or `Unaffordable`."""
        with self.post.under_way():
            if not await self.post.claim(call):
                await self._make(self._lines[call.role], call)

    async def collect(self, call: Call) -> None:
        """Read its reply, if an earlier engine paid for one. Nothing is bought."""
        with self.post.under_way():
            await self.post.claim(call)

    async def _make(self, line: _Line, call: Call) -> None:
        retries = models_of(self._state.settings)[call.role].retries
        successes_before, failed, adjusted = line.successes, 0, 0
        alone = False
        try:
            while True:
                if not line.knows(call) and not alone:
                    await line.alone.acquire()
                    alone = True
                if line.knows(call) and alone:
                    line.alone.release()
                    alone = False
                successes = line.successes
                # A plan or a summary is a single call, which everything else would wait for.
                if line.batched and not alone and call.purpose != "plan":
                    fault = await self.post.send(call)
                else:
                    async with line.limiter.slot(call.priority):
                        if not line.knows(call) and not alone:
                            continue
                        successes = line.successes
                        fault = await self._attempt(line, call, await self._reserve(line, call))
                if fault is None:
                    return
                if fault.kind == "fatal":
                    raise Halted
                if fault.kind == "adjusted" and adjusted < _MOST_ADJUSTMENTS:
                    adjusted += 1
                    continue
                if fault.kind in ("adjusted", "refused"):
                    break
                if fault.kind in ("busy", "full") and successes > successes_before:
                    # It is a queue that moves, and no fault of this call.
                    successes_before, failed = successes, 0
                if failed >= (max(retries, _FLEX_RETRIES) if fault.kind == "full" else retries):
                    self._count_dead_call(line, call, fault)
                    break
                await self._wait(line, call.role, fault, failed)
                failed += 1
        finally:
            if alone:
                line.alone.release()
        self._journal.record(*call.read(Reply("", f"{CALL_FAILED}: {fault}")))

    async def _reserve(self, line: _Line, call: Call) -> CallReserved:
        state, ledger = self._state, self._state.ledger
        while True:
            self._journal.sync()
            if self._journal.ending or not call.wanted():
                raise Halted
            usd, caps = line.model.worst_case(call.prompt), state.caps
            if state.paused is None:
                if ledger.affords(caps, call.role, usd):
                    break
                if call.role == "testee" and ledger.calls_left(caps) < 1:
                    raise Unaffordable.in_calls(call, state)
                if usd > (caps.usd or 0) - ledger.usd or not ledger.open:
                    raise Unaffordable.in_dollars(call, state, usd)
            await self._journal.news()  # a resume, or a call in flight returning its change
        reserved = call.reservation(ledger.next_call, usd)
        self._journal.record(reserved)
        self._journal.sync()  # a folder that went meanwhile may have been copied without it
        return reserved

    async def _attempt(self, line: _Line, call: Call, reserved: CallReserved) -> CallFault | None:
        """Once money is reserved the attempt runs to its end, even if its job is cancelled."""
        attempt = asyncio.create_task(self._complete(line, call, reserved))
        self.in_flight.add(attempt)
        attempt.add_done_callback(self._landed)
        return await asyncio.shield(attempt)

    def _landed(self, attempt: asyncio.Task[CallFault | None]) -> None:
        self.in_flight.discard(attempt)
        if not attempt.cancelled():
            attempt.exception()  # its job raises it, unless the engine is ending already

    async def _complete(self, line: _Line, call: Call, reserved: CallReserved) -> CallFault | None:
        # The disk may have filled, or the folder gone, as it was reserved.
        if self._journal.ending or (reserved.usd and not await self._journal.secured()):
            self._journal.record(CallSettled(reserved.call, fault="not sent"))
            return CallFault("fatal", "not sent")
        try:
            completion = await line.model.complete(call.prompt, reserved.usd)
        except CallFault as fault:
            usd = reserved.usd if fault.usd is None else fault.usd
            unserved = fault.kind == "full" and not usd
            settled = CallSettled(reserved.call, usd, fault=str(fault), unserved=unserved)
            self._record(settled)
            self._watch_bill(line, reserved, usd, over_cap=False)
            line.failures += fault.kind == "flaky"
            if line.failures >= _FAILURES_TO_DISTRUST:
                line.trusted = line.model.local
            if fault.kind == "fatal":
                self._journal.halt("failed", str(fault), bad_input=fault.bad_input)
            return fault
        self._settle(line, call, reserved, completion)
        return None

    def _settle(self, line: _Line, call: Call, reserved: CallReserved, done: Completion) -> None:
        usd = reserved.usd if done.usd is None else done.usd
        read: Sequence[Event] = ()
        reply = readable(done.reply)
        try:
            read = call.read(reply)
        finally:
            kept = None if read and call.purpose == "ask" else reply
            settled = CallSettled(reserved.call, usd, done.usage, kept)
            self._record(settled, *read)
        # A bill that an earlier call has already explained is no new surprise.
        foreseen = usd <= line.model.worst_case(call.prompt)
        line.model.observe(reserved.size, done.usage, done.usd)
        line.limiter.succeeded()
        line.successes += 1
        line.failures = line.dead_calls = 0
        line.trusted = True
        line.answered.add(call.purpose)
        line.overshoots += not foreseen
        self._watch_bill(line, reserved, usd, over_cap=done.over_cap)
        waiting = self._state.activity
        if waiting and waiting.until and waiting.until < time.time():
            self._journal.announce("")

    def _record(self, settled: CallSettled, *read: Event) -> None:
        self._journal.record(settled, *read)
        if settled.usd:
            self._journal.flusher.soon()

    def _surprised(self, bill: Surprise) -> None:
        line = self._lines[bill.reserved.role]
        line.overshoots += bill.usd > bill.reserved.usd
        self._watch_bill(line, bill.reserved, bill.usd, over_cap=bill.over_cap)

    def _watch_bill(self, line: _Line, call: CallReserved, usd: float, *, over_cap: bool) -> None:
        """Go back to one call at a time after a surprise, and stop if the bills have no bound."""
        cap, ledger = self._state.caps.usd, self._state.ledger
        if cap is None or not (usd > call.usd * (1 + 1e-9) or (over_cap and usd)):
            return
        line.trusted = False
        line.over_cap += over_cap
        if line.over_cap >= _MOST_OVER_CAP:
            cause = (
                f"ignores the output cap; try the other max_tokens_field under [{call.role}], "
                "or cap the output at the server"
            )
        elif line.overshoots >= _MOST_OVERSHOOTS or ledger.usd > cap:
            cause = "bills for more than it is sent"
        else:
            return
        beyond = f", {dollars(ledger.usd - cap)} over the budget" if ledger.usd > cap else ""
        self._journal.halt(
            "failed",
            f"spend cannot be bounded: one call cost {dollars(usd)} with {dollars(call.usd)} "
            f"reserved (overshoot {dollars(ledger.overshoot_usd)} in all{beyond}). "
            f"The {call.role}'s endpoint {cause}",
        )

    async def _wait(self, line: _Line, role: Role, fault: CallFault, failed: int) -> None:
        seconds = backoff(failed, fault.retry_after)
        # One server error among successes is that call's bad luck, and holds back no other.
        if fault.kind in ("busy", "full") or fault.retry_after or line.failures > 2:
            line.limiter.overloaded(seconds)
        trouble = _TROUBLES.get(fault.kind, "failed")
        self._journal.announce(
            f"the {role} {trouble} ({fault}); retrying, {line.limiter.limit} at a time",
            time.time() + seconds,
        )
        await asyncio.sleep(seconds)

    def _count_dead_call(self, line: _Line, call: Call, fault: CallFault) -> None:
        """In an outage, halt rather than mark question after question as unscored."""
        if fault.kind == "full":
            advice = f"resume later, or remove tier under [{call.role}]"
            self._journal.fault(f"the {call.role}'s flex tier has no room ({fault}); {advice}")
            raise Halted
        if line.trusted and fault.kind != "busy":
            return
        line.dead_calls += 1
        if line.dead_calls >= _CALLS_TO_GIVE_UP:
            line.dead_calls = 0
            self._journal.fault(
                f"the {call.role} keeps failing ({fault}); check it with `sea doctor`, then resume"
            )
            raise Halted
