"""A panel: an ordinary engine for each testee, in one process, so that they share what they buy."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from sea_tui.audit import sharing
from sea_tui.audit.events import Allotted, EngineEnded, Event
from sea_tui.engine import launch
from sea_tui.engine.bank import Bank
from sea_tui.engine.interrupts import Signals, to_its_end
from sea_tui.engine.journal import Journal
from sea_tui.engine.peers import Peers
from sea_tui.engine.process import Engine
from sea_tui.engine.progress import Progress
from sea_tui.engine.threads import run_to_end
from sea_tui.errors import SeaError
from sea_tui.models.registry import Functions
from sea_tui.store.run import Run

_POLL_SECONDS = 0.05
_WORTH_A_RESTART = 0.03  # of a run's dollars, added after it had run out
_IDLE = 20  # times as long as settling up took, before it is done again


@dataclass
class Member:
    """`held` releases the locks that were taken for its engine."""

    run: Run
    held: ExitStack
    functions: Functions = field(default_factory=dict)
    journal: Journal | None = None
    engine: Engine | None = None


class Panel:
    def __init__(self, members: Sequence[Member], *, headless: bool, quiet: bool = True) -> None:
        self._members, self._headless, self._quiet = members, headless, quiet
        self._states = [each.run.state for each in members]
        self._working = {state.id for state in self._states}
        self._peers = Peers(self._states, self._working)
        self._signals = Signals()
        self._stopping = False

    def serve_and_wait(self) -> list[EngineEnded]:
        with self._signals.heard():
            return run_to_end(self.serve())

    async def serve(self) -> list[EngineEnded]:
        return await to_its_end(self._live(), self._interrupt)

    def _interrupt(self) -> None:
        self._stopping = True
        for member in self._members:
            if member.engine:
                member.engine.interrupt()

    async def _live(self) -> list[EngineEnded]:
        lives = [asyncio.create_task(self._serve(member)) for member in self._members]
        due = 0.0
        while not all(life.done() for life in lives):
            await asyncio.wait(lives, timeout=_POLL_SECONDS)
            self._signals.act(self._interrupt)
            if (began := time.monotonic()) >= due:
                self._settle_up()
                due = time.monotonic() + _IDLE * (time.monotonic() - began)
        self._settle_up()
        await self._peers.close()
        return [life.result() for life in lives]

    async def _serve(self, member: Member) -> EngineEnded:
        state = member.run.state
        watch = None if self._quiet else Progress(member.run.name).show
        while True:
            try:
                with member.held:
                    member.journal = Journal(member.run, headless=self._headless)
                    member.engine = Engine(
                        member.journal, watch, None, member.functions, self._peers
                    )
                    ended = await member.engine.serve()
            finally:
                member.journal = member.engine = None
                self._working.discard(state.id)
            if ended.ending != "finished" or not await self._topped_up(member):
                return ended
            try:
                member.held.enter_context(launch.claim(member.run, settings=state.settings))
            except SeaError:  # someone has resumed it alone
                return ended
            self._working.add(state.id)

    async def _topped_up(self, member: Member) -> bool:
        """Whether a run that has finished gets enough to go on while the others are at work.

        It may be repaid for questions that it bought ahead of them, or the total may be raised.
        """
        state, before = member.run.state, member.run.state.caps

        def enough() -> bool:
            now = state.caps
            more_calls = (now.calls or 0) > (before.calls or math.inf)
            more_usd = (now.usd or 0) >= (before.usd or math.inf) * (1 + _WORTH_A_RESTART)
            held_back = state.stopping or state.paused is not None
            return (more_calls or more_usd) and state.ledger.calls_left(now) >= 1 and not held_back

        while self._working and not enough() and not self._stopping:
            await asyncio.sleep(_POLL_SECONDS)
        self._settle_up()
        return enough() and not self._stopping and state.condition(engine_alive=False) == "finished"

    def _settle_up(self) -> None:
        members, states = self._members, self._states
        ours = [bool(each.journal) or self._idle(each) for each in members]
        with suppress(SeaError, OSError):  # that run's engine reports it, and the budgets still fit
            for at, usd in sharing.allotments(states, ours):
                self._record(members[at], Allotted(usd))
        for at, doubted in list(sharing.doubts(states, sharing.missed(states))):
            with suppress(SeaError, OSError):
                self._record(members[at], doubted)
        # A run that has ended buys nothing more, but can take the second checks of the others.
        for member in (
            each for each, own in zip(members, ours, strict=True) if own and not each.journal
        ):
            state = member.run.state
            bank = Bank(state, self._peers)
            doubting = (state.results[each] for each in state.todo if state.results[each].doubting)
            for checked in filter(None, [bank.answer(each) for each in doubting]):
                with suppress(SeaError, OSError):
                    self._record(member, checked)

    def _idle(self, member: Member) -> bool:
        """Whether no engine has the run, which is then brought up to date."""
        with suppress(SeaError, OSError):
            if not member.run.engine_alive():
                member.run.sync()
                return True
        return False

    def _record(self, member: Member, event: Event) -> None:
        (member.journal or member.run).record(event, durable=isinstance(event, Allotted))
