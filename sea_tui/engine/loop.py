"""The engine's loop. It keeps no plan of its own: it starts whatever the state says is due."""

import asyncio
import math
from collections.abc import Coroutine, Iterable, Sequence
from typing import Any

from sea_tui.audit import health
from sea_tui.audit.budget import dollars
from sea_tui.audit.events import BatchPlanned, Consulted, PassageSkipped
from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.values import Prompt, Reply
from sea_tui.engine import intake, pictures
from sea_tui.engine.bank import Bank
from sea_tui.engine.bundling import Bundler
from sea_tui.engine.call import Call, Unaffordable
from sea_tui.engine.caller import Caller
from sea_tui.engine.examiner import Examiner
from sea_tui.engine.journal import Halted, Journal
from sea_tui.engine.planning import Planner
from sea_tui.engine.stocktake import ran_out
from sea_tui.engine.writer import Writer
from sea_tui.knowledge.base import KnowledgeBase

Job = asyncio.Task[None]


class Loop:
    """Passages come from `scope`, a part of `base`. A retest's are in the log from the start."""

    def __init__(
        self,
        journal: Journal,
        caller: Caller,
        bank: Bank,
        base: KnowledgeBase | None,
        scope: KnowledgeBase | None,
    ) -> None:
        self._journal = journal
        self._state = journal.state
        self._caller, self._base = caller, base
        self._examiner = Examiner(journal, caller, bank)
        self._bundler = Bundler(self._state, caller.models, bank)
        self._planner: Planner | None = None
        self._writer: Writer | None = None
        if base is not None and scope is not None:
            self._planner = Planner(self._state, scope, self._consult, bank)
            self._writer = Writer(journal, caller, bank, base, self._planner, self._bundler)
        self._concurrency = caller.models["testee"].concurrency
        self._examining: dict[str, Job] = {}
        self._writing: dict[str, Job] = {}
        self._planning: dict[str, Job] = {}
        self._unaffordable: dict[str, str] = {}  # kinds of call, and why
        self._caps, self._unserved = self._state.caps, self._state.ledger.unserved
        self._batched = self._state.settings.batched
        self._base_ran_out = scope is None
        self._error: BaseException | None = None

    async def run(self) -> None:
        """Work until the journal has an ending. Calls in flight are left to finish."""
        post = asyncio.create_task(self._caller.post.run(self._preparing))
        post.add_done_callback(self._finished)
        try:
            while not self._journal.ending:
                if self._error:
                    raise self._error
                self._watch_health()
                if self._state.paused is None and not self._journal.ending:
                    self._start_jobs()
                    if not self._jobs() and not self._state.shipping.out:
                        self._rest()
                if not self._journal.ending:
                    await self._journal.news()
        finally:
            jobs = [*self._jobs(), post]
            for job in jobs:
                job.cancel()
            if self._writer:
                self._writer.close()
            await asyncio.gather(*jobs, return_exceptions=True)

    def _jobs(self) -> list[Job]:
        return [*self._examining.values(), *self._writing.values(), *self._planning.values()]

    def _preparing(self) -> bool:
        """Whether work that calls no model may yet add to the next batch."""
        return bool(self._planning or (self._writing and "generator" not in self._caller.models))

    def _watch_health(self) -> None:
        if reason := health.barren(self._state):
            self._journal.halt("failed", reason)
        elif reason := health.unreadable(self._state):
            self._journal.fault(reason)

    def _start_jobs(self) -> None:
        state = self._state
        if (state.caps, state.ledger.unserved) != (self._caps, self._unserved):
            self._caps, self._unserved = state.caps, state.ledger.unserved
            self._unaffordable.clear()
        if state.ledger.calls_left(state.caps) < 1:
            self._unaffordable["ask"] = f"all {state.caps.calls:,} calls are used"
        self._examine()
        if state.reasking:
            return
        self._write_what_is_owed()
        if self._batched and not self._unaffordable:
            self._write_stride()
        elif not self._unaffordable and not state.steers:  # a topic's passages go first
            self._write()
        if not self._unaffordable:
            self._plan()

    def _examine(self) -> None:
        most = 4 * sum(model.concurrency for model in self._caller.models.values())
        if self._batched or self._state.shipping.out:
            most += len(self._state.todo)
        barred = set(self._unaffordable)
        if "ask" in barred:
            barred.add("rephrase")
        todo, reasking, post = self._state.todo, self._state.reasking, self._caller.post

        def at_work(result: Result) -> bool:
            return result.id in self._examining

        def ready(result: Result) -> bool:
            # With no askings to be had, a check is worth its price only if it ends the question.
            futile = "ask" in barred and result.due and result.need == "check"
            due = result.id in todo and (not reasking or result.id in reasking.questions)
            affordable = result.need not in barred and not futile
            return due and (affordable or post.owes(result.need, result.passage, _stage(result)))

        for each in filter(todo.__contains__, reasking.questions) if reasking else todo:
            if len(self._examining) >= most:
                return
            result = self._state.results[each]
            if at_work(result) or not self._state.wants(self._state.nodes[result.passage]):
                continue
            if not ready(result):
                continue
            checking = result.need == "check"
            if results := self._bundler.checks(result, ready, at_work) if checking else [result]:
                keys = [other.id for other in results]
                post.tried(*map(_stage, results))
                self._start(self._examining, keys, self._examiner.advance(*results))

    def _write_what_is_owed(self) -> None:
        state, post = self._state, self._caller.post
        for each in filter(state.unwritten.__contains__, post.owed("write")):
            node = state.nodes[each]
            if each not in self._writing and post.owes("write", each, (each, node.write_tries)):
                post.tried((each, node.write_tries))
                self._start_writing(node, [state.nodes[other] for other in state.unwritten])

    def _write_stride(self) -> None:
        """All of it at once, since the budget has set its length."""
        state, writer = self._state, self._writer
        strider = self._planner and self._planner.strider
        most = math.inf if "generator" in self._batched else writer and writer.concurrency
        if not strider or not most or self._writing_calls() >= most:
            return
        unwritten = (state.nodes[each] for each in state.unwritten if each not in self._writing)
        waiting = [node for node in unwritten if state.wants(node) and strider.takes(node)]
        for at, node in enumerate(waiting):
            if node.id in self._writing:
                continue
            if self._writing_calls() >= most or intake.awaits_reviewer(state, len(self._writing)):
                return
            if intake.lost_its_cause(state, node):
                self._journal.record(PassageSkipped(node.id))
                self._base_ran_out = False
            elif "generator" not in self._batched and self._examining and strider.overdrawn():
                return
            else:
                self._start_writing(node, waiting[at:])

    def _start_writing(self, node: Node, waiting: Iterable[Node]) -> None:
        assert self._writer is not None
        nodes = self._bundler.passages(node, (n for n in waiting if n.id not in self._writing))
        self._start(self._writing, [each.id for each in nodes], self._writer.write(nodes))

    def _writing_calls(self) -> int:
        return len(set(self._writing.values()))

    def _write(self) -> None:
        state, writer = self._state, self._writer
        while writer and self._writing_calls() < writer.concurrency:
            if not intake.wants_passage(state, len(self._writing), self._concurrency):
                return
            if (node := intake.next_passage(state, self._writing)) is None:
                return
            if intake.lost_its_cause(state, node):
                self._journal.record(PassageSkipped(node.id))
                self._base_ran_out = False
                continue
            begun = sum(each in state.unwritten for each in self._writing)
            under_way = len(state.busy) - len(state.unwritten) + begun
            working = bool(self._writing or self._examining)
            if working and not self._caller.trusts("testee"):
                return  # buy few questions until the testee has shown that it answers
            needed = intake.dollars_to_start(state, under_way, writer.worst_case([node]))
            left = state.ledger.usd_left(state.caps)
            if needed > left:
                if not working and not self._planning:
                    self._unaffordable["write"] = (
                        f"{dollars(max(left, 0))} is left, and another passage needs "
                        f"{dollars(needed)} set aside"
                    )
                return
            nodes = self._bundler.passages(node, intake.waiting(state, self._writing))
            while len(nodes) > 1 and not self._fits(writer, nodes, under_way):
                if working:
                    return  # room may come, and a smaller bundle would depend on timing
                nodes.pop()
            self._start(self._writing, [each.id for each in nodes], writer.write(nodes))

    def _fits(self, writer: Writer, nodes: Sequence[Node], under_way: int) -> bool:
        """Whether the last of a bundle would have been started by itself."""
        state, more, alone = self._state, len(nodes) - 1, writer.worst_case(nodes[:1])
        needed = intake.dollars_to_start(state, under_way + more, alone)
        wanted = intake.wants_passage(state, len(self._writing) + more, self._concurrency)
        left = state.ledger.usd_left(state.caps)
        return wanted and needed - alone + writer.worst_case(nodes) <= left

    def _plan(self) -> None:
        planner = self._planner
        if planner is None or self._planning:
            return
        if self._state.steers:
            self._start(self._planning, [""], self._steer(planner))
        elif not self._base_ran_out and planner.ready():
            self._start(self._planning, [""], self._next_batch(planner))

    async def _steer(self, planner: Planner) -> None:
        decision, topic = next(iter(self._state.steers.items()))
        await self._record(await planner.steer(decision, topic))

    async def _next_batch(self, planner: Planner) -> None:
        if planner.strider and not planner.strider.striding:
            return self._journal.record(planner.strider.begin())
        batch = await planner.plan()
        self._base_ran_out = batch.last
        if not batch.last or batch.adopted:
            await self._record(batch)

    async def _record(self, batch: BatchPlanned) -> None:
        if self._base and self._base.manifest.pictures:
            await pictures.keep(batch.picks, self._base, self._journal.run)
        self._journal.record(batch)

    async def _consult(self, key: str, prompt: Prompt) -> str:
        def read(reply: Reply) -> list[Consulted]:
            return [Consulted(key, reply.text)]

        if key not in self._state.consultations:
            await self._caller.make(Call("generator", "plan", prompt, read))
        return self._state.consultations[key]

    def _start(
        self, jobs: dict[str, Job], keys: list[str], work: Coroutine[Any, Any, None]
    ) -> None:
        def finished(job: Job) -> None:
            for key in keys:
                del jobs[key]
            self._finished(job)

        job = asyncio.create_task(work)
        job.add_done_callback(finished)
        jobs.update(dict.fromkeys(keys, job))
        if self._state.activity and not self._state.activity.until:
            self._journal.announce("")

    def _finished(self, job: Job) -> None:
        error = None if job.cancelled() else job.exception()
        if isinstance(error, Unaffordable):
            self._unaffordable[error.purpose] = str(error)
        elif error and not isinstance(error, Halted):
            self._error = error
        self._journal.wake()

    def _awaits_approval(self) -> bool:
        waiting = self._state.rules.review == "all" and bool(self._state.pending)
        return waiting and "ask" not in self._unaffordable

    def _rest(self) -> None:
        """Nothing is running: wait for a reviewer, or end."""
        state = self._state
        unwritten = (state.nodes[each] for each in state.unwritten)
        if state.reasking and state.todo.keys().isdisjoint(state.reasking.questions):
            self._journal.halt(state.reasking.then, "the reworded questions were asked again")
        elif not state.reasking and self._awaits_approval():
            self._journal.announce("waiting for questions to be approved")
        elif reason := health.unreadable(state, least=5):
            self._journal.halt("failed", reason)
        elif self._unaffordable:
            why = self._unaffordable.get("ask") or next(iter(self._unaffordable.values()))
            self._journal.halt("finished", f"the budget is reached: {why}")
        elif self._batched and (not self._base_ran_out or any(map(state.wants, unwritten))):
            why = "what is left is too little for more round trips"
            self._journal.halt("finished", f"the budget is reached: {why}")
        elif state.inquiry.confirming:
            self._journal.halt("finished", "every lead has been tested")
        elif state.settings.retest:
            self._journal.halt("finished", "every question has been asked")
        else:
            self._journal.halt("finished", ran_out(state))


def _stage(result: Result) -> tuple[str, str, int]:
    return result.id, result.need, len(result.askings)
