"""Starts the writing of questions: as the testee needs them, or a whole stride at once."""

import math
from collections.abc import Callable, Sequence

from sea_tui.audit.budget import dollars
from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState
from sea_tui.engine import intake
from sea_tui.engine.batching.strider import Strider
from sea_tui.engine.bundling import Bundler
from sea_tui.engine.caller import Caller
from sea_tui.engine.jobs import Jobs
from sea_tui.engine.writer import Writer


class Feeder:
    """`skip` gives up a passage that is no longer wanted."""

    def __init__(
        self,
        state: RunState,
        caller: Caller,
        jobs: Jobs,
        writer: Writer,
        bundler: Bundler,
        skip: Callable[[Node], None],
    ) -> None:
        self._state, self._caller, self._jobs = state, caller, jobs
        self._writer, self._bundler, self._skip = writer, bundler, skip
        self._writing = jobs.writing
        self._concurrency = caller.models["testee"].concurrency
        paid = state.shipping.paid_for(state.ledger)
        self._owed = [call for call in paid if call.purpose == "write"]

    def close(self) -> None:
        self._writer.close()

    def collect(self) -> None:
        """Wait for what an earlier engine ordered, in the very bundles that it made."""
        state = self._state
        while self._owed:
            call = self._owed.pop()  # the latest first, should two name one passage
            if all(each in state.unwritten and each not in self._writing for each in call.passages):
                nodes = [state.nodes[each] for each in call.passages]
                work = self._writer.collect(nodes, compact=bool(call.covers))
                self._jobs.start(self._writing, list(call.passages), work)

    def write_stride(self, strider: Strider) -> None:
        """All of it at once, since the budget has set its length."""
        state, batched = self._state, "generator" in self._state.settings.batched
        room = math.inf if batched else self._writer.concurrency - self._calls()
        if room <= 0:
            return
        waiting = list(filter(strider.takes, intake.waiting(state, self._writing)))
        for at, node in enumerate(waiting):
            if node.id in self._writing:
                continue
            if room <= 0 or intake.awaits_reviewer(state, len(self._writing)):
                return
            if intake.lost_its_cause(state, node):
                self._skip(node)
            elif not batched and self._jobs.examining and strider.overdrawn():
                return
            else:
                free = (each for each in waiting[at:] if each.id not in self._writing)
                self._start(self._bundler.passages(node, free))
                room -= 1

    def write(self) -> None:
        state, jobs = self._state, self._jobs
        while self._calls() < self._writer.concurrency:
            if not intake.wants_passage(state, len(self._writing), self._concurrency):
                return
            if (node := intake.next_passage(state, self._writing)) is None:
                return
            if intake.lost_its_cause(state, node):
                self._skip(node)
                continue
            begun = sum(each in state.unwritten for each in self._writing)
            under_way = len(state.busy) - len(state.unwritten) + begun
            working = bool(self._writing or jobs.examining)
            if working and not self._caller.trusts("testee"):
                return  # buy few questions until the testee has shown that it answers
            needed = intake.dollars_to_start(state, under_way, self._writer.worst_case([node]))
            left = state.ledger.usd_left(state.caps)
            if needed > left:
                if not working and not jobs.planning:
                    jobs.unaffordable["write"] = (
                        f"{dollars(max(left, 0))} is left, and another passage needs "
                        f"{dollars(needed)} set aside"
                    )
                return
            nodes = self._bundler.passages(node, intake.waiting(state, self._writing))
            while len(nodes) > 1 and not self._fits(nodes, under_way):
                if working:
                    return  # room may come, and a smaller bundle would depend on timing
                nodes.pop()
            self._start(nodes)

    def _fits(self, nodes: Sequence[Node], under_way: int) -> bool:
        """Whether the last of a bundle would have been started by itself."""
        state, writer = self._state, self._writer
        more, alone = len(nodes) - 1, writer.worst_case(nodes[:1])
        needed = intake.dollars_to_start(state, under_way + more, alone)
        wanted = intake.wants_passage(state, len(self._writing) + more, self._concurrency)
        left = state.ledger.usd_left(state.caps)
        return wanted and needed - alone + writer.worst_case(nodes) <= left

    def _start(self, nodes: Sequence[Node]) -> None:
        self._jobs.start(self._writing, [each.id for each in nodes], self._writer.write(nodes))

    def _calls(self) -> int:
        return len(set(self._writing.values()))
