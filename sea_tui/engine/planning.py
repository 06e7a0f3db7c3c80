"""Connects the search strategies to a live run: when to plan, and from what."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.node import Node
from sea_tui.audit.search import STRATEGIES
from sea_tui.audit.search.history import History
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft, Prompt
from sea_tui.knowledge.base import KnowledgeBase

Consult = Callable[[str, Prompt], Awaitable[str]]

_STEERED = 10  # passages for one topic


class Planner:
    """Reads `state` only on the event loop. Run one `plan` or `steer` at a time."""

    def __init__(self, state: RunState, kb: KnowledgeBase, consult: Consult) -> None:
        self._state, self._kb = state, kb
        self._strategy = STRATEGIES[state.settings.search.strategy](kb, state.settings)

    def ready(self) -> bool:
        """Whether every outcome that the next step may learn from is in."""
        state = self._state
        horizon = state.step - self._strategy.lag
        return all(state.nodes[each].step > horizon for each in state.busy)

    async def plan(self) -> BatchPlanned:
        """The next batch. It has no picks only when the base has run out."""
        return await asyncio.to_thread(self._strategy.plan, History.of(self._state))

    async def steer(self, decision: int, topic: str) -> BatchPlanned:
        """The untested passages nearest to a topic that a person named."""
        history = History.of(self._state)
        found = await asyncio.to_thread(self._kb.search, topic, 20 * _STEERED)
        fresh = [passage for passage, _ in found if passage.id not in history.picked]
        picks = [Pick(each, "steered", reason=f"sent to “{topic}”") for each in fresh[:_STEERED]]
        return BatchPlanned(history.step, tuple(picks), steer=decision)

    def drafts_wanted(self, node: Node) -> int:
        """How many drafts a free generator should offer to `screen`."""
        return self._state.settings.search.questions

    async def screen(self, node: Node, drafts: Sequence[Draft]) -> list[Draft]:
        """The valid drafts of a free generator that are worth asking: at least one, if any."""
        return list(drafts[: self._state.settings.search.questions])
