"""Has `cloze` drafts written before they are needed, so that a fast testee does not wait.

Drafts depend only on the passage, the base and the seed. Nothing is logged until one is taken.
"""

import asyncio
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft, Passage
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.similar import Finder, finder
from sea_tui.questions.cloze import SIMILAR
from sea_tui.questions.cloze_orders import Order, fill

_ONE_CORE_SERVES = 8  # calls at a time, along with all else that the engine does
_LOT = 8  # passages handled together, where other processes do the work
_LOTS_AHEAD = 5


class Drafted(NamedTuple):
    order: Order
    drafts: list[Draft]


class ClozeAhead:
    """`wanted` gives the number of drafts for a passage, and `concurrency` is an endpoint's."""

    def __init__(
        self, state: RunState, base: KnowledgeBase, wanted: Callable[[Node], int], concurrency: int
    ) -> None:
        self._state, self._base, self._wanted = state, base, wanted
        self._apart = concurrency > _ONE_CORE_SERVES
        self.at_once = _LOT if self._apart else 1
        self._find: Finder | None = None
        self._finding, self._writing = asyncio.Lock(), asyncio.Lock()
        self._lots: dict[str, asyncio.Task[dict[str, Drafted]]] = {}  # by passage

    async def take(self, node: Node) -> Drafted:
        state = self._state
        if skipped := self._lots.keys() - state.unwritten.keys():
            self._lots = {id: lot for id, lot in self._lots.items() if id not in skipped}
        waiting = (state.nodes[each] for each in state.unwritten if each not in self._lots)
        coming = (n for n in waiting if n is not node and state.wants(n) and not n.pick.drafts)
        if node.id not in self._lots:
            self._start([node, *islice(coming, self.at_once - 1)])
        while len(self._lots) <= self.at_once * (_LOTS_AHEAD - 1):
            if not (lot := list(islice(coming, self.at_once))):
                break
            self._start(lot)
        return (await asyncio.shield(self._lots[node.id]))[node.id]

    def close(self) -> None:
        for lot in self._lots.values():
            lot.cancel()

    def _start(self, nodes: list[Node]) -> None:
        counts = {each.pick.passage: self._wanted(each) for each in nodes}
        lot = asyncio.create_task(self._drafted(counts))
        # Its error is raised to whoever takes from it, if anyone does.
        lot.add_done_callback(lambda _: lot.cancelled() or lot.exception())
        self._lots.update((each.id, lot) for each in nodes)

    async def _drafted(self, counts: dict[Passage, int]) -> dict[str, Drafted]:
        """One lot's neighbours are found while the lot before it is written on."""
        settings = self._state.settings
        async with self._finding:
            if self._find is None:
                self._find = await asyncio.to_thread(finder, self._base, SIMILAR, apart=self._apart)
            found = await asyncio.to_thread(self._find, list(counts))
        orders = [
            Order(settings.questions.ask, passage, similar, count, f"{settings.seed}:{passage.id}")
            for (passage, count), similar in zip(counts.items(), found, strict=True)
        ]
        async with self._writing:
            written = await asyncio.to_thread(fill, orders, apart=self._apart)
        return {o.passage.id: Drafted(o, each) for o, each in zip(orders, written, strict=True)}
