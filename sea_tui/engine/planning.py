"""Connects the search strategies to a live run: when to plan, and from what."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft
from sea_tui.engine.bank import Bank
from sea_tui.engine.batching.strider import Strider, found
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search import Strategy, load, strategy_for
from sea_tui.search.adaptive.screening import REMEMBERED, Offer, Screener, Sieve
from sea_tui.search.history import History, Roll
from sea_tui.search.rivals.rival import Consult, Rival
from sea_tui.search.topics import untested_about
from sea_tui.search.uniform import control_members

_STEERED = 10  # passages for one topic
_OFFERED = 3  # times as many drafts as may be asked


class Planner:
    """Run one `plan` or `steer` at a time, and one `screen`. Threads never see `state`."""

    def __init__(self, state: RunState, kb: KnowledgeBase, consult: Consult, bank: Bank) -> None:
        self._state, self._kb, self._bank = state, kb, bank
        settings = state.settings
        self._strategy: Strategy | Rival
        if state.inquiry.confirming:
            self._strategy = load(settings, "survey")(kb, settings)
        elif settings.search.method.consults:
            self._strategy = load(settings)(state, kb, consult)
        else:
            self._strategy = strategy_for(kb, settings)
        self._roll = Roll(state)
        self.strider = Strider(state, len(kb)) if settings.batched else None
        self._screener = Screener(kb.embed_cheaply)
        self._sieve: tuple[int, Sieve | None] = (0, None)  # and the step that it serves

    def ready(self) -> bool:
        """Whether every outcome that the next step may learn from is in."""
        state = self._state
        if self.strider:
            return self.strider.ready()
        horizon = state.step - self._strategy.lag
        busy = (state.nodes[each] for each in state.busy)
        # A survey learns from first askings alone, so it waits for no miss that it has pursued.
        return all(node.step > horizon or node.pursued or not state.wants(node) for node in busy)

    async def plan(self) -> BatchPlanned:
        """The next batch. It is the `last` when the base has run out, or the leads have."""
        if isinstance(self._strategy, Rival):
            return await self._strategy.plan(self._history())
        async with self._bank.turn_to_plan:
            return await asyncio.to_thread(self._strategy.plan, self._history())

    def _history(self) -> History:
        history = replace(History.of(self._state, self._roll), hints=self._bank.hints())
        if self.strider:
            self._strategy.lag, history = self.strider.lag, self.strider.history(history)
        return history

    async def steer(self, decision: int, topic: str) -> BatchPlanned:
        """The untested passages nearest to a topic that a person named."""
        history = History.of(self._state, self._roll)
        found = await asyncio.to_thread(untested_about, self._kb, topic, _STEERED, history.picked)
        picks = tuple(Pick(each, "steered", reason=f"sent to “{topic}”") for each in found)
        return BatchPlanned(history.step, picks, steer=decision)

    def drafts_wanted(self, node: Node) -> int:
        """How many drafts a free generator should offer to `screen`."""
        return self._state.questions_for(node) * (_OFFERED if self._sifts(node) else 1)

    async def screen(self, node: Node, drafts: Sequence[Draft]) -> list[Draft]:
        """The valid drafts of a free generator that are worth asking: at least one, if any."""
        most = self._state.questions_for(node)
        if len(drafts) > 1 and self._sifts(node) and (sieve := await self._sieve_for(node.step)):
            offers = [Offer(node.title, draft) for draft in drafts]
            return await asyncio.to_thread(self._screener.sift, sieve, offers, most)
        return list(drafts[:most])

    def _sifts(self, node: Node) -> bool:
        search = self._state.settings.search
        wanted = search.method.sifts and search.screen and node.pick.arm == "search"
        return wanted and not node.pick.questions and node.id not in self._control_members

    @cached_property
    def _control_members(self) -> set[str]:
        return control_members(self._kb, self._state.settings)

    async def _sieve_for(self, step: int) -> Sieve | None:
        """Learned from the same fixed prefix of the run as the step's picks were."""
        if self._sieve[0] != step:
            state, horizon = self._state, step - self._strategy.lag
            missed: Callable[[Result], bool | None] = found
            if self.strider:
                horizon, missed = self.strider.horizon(step), self.strider.missed
            decided = (
                (Offer(node.title, result.draft), wrong)
                for node in reversed(state.nodes.values())
                if node.step < horizon
                for result in state.results_of(node)
                if (wrong := missed(result)) is not None
            )
            latest = list(islice(decided, REMEMBERED))
            self._sieve = step, await asyncio.to_thread(self._screener.learn, latest)
        return self._sieve[1]
