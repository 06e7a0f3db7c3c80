"""The engine's loop. It keeps no plan of its own: it starts whatever the state says is due."""

import asyncio

from sea_tui.audit import health
from sea_tui.audit.events import BatchPlanned, Consulted, PassageSkipped
from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.values import Prompt, Reply
from sea_tui.engine import pictures
from sea_tui.engine.bank import Bank
from sea_tui.engine.bundling import Bundler
from sea_tui.engine.call import Call
from sea_tui.engine.caller import Caller
from sea_tui.engine.examiner import Examiner
from sea_tui.engine.feeder import Feeder
from sea_tui.engine.jobs import Jobs
from sea_tui.engine.journal import Journal
from sea_tui.engine.planning import Planner
from sea_tui.engine.stocktake import ran_out
from sea_tui.engine.writer import Writer
from sea_tui.knowledge.base import KnowledgeBase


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
        self._jobs = jobs = Jobs(journal)
        self._planner: Planner | None = None
        self._feeder: Feeder | None = None
        if base is not None and scope is not None:
            self._planner = Planner(self._state, scope, self._consult, bank)
            writer = Writer(journal, caller, bank, base, self._planner, self._bundler)
            self._feeder = Feeder(self._state, caller, jobs, writer, self._bundler, self._skip)
        self._caps, self._unserved = self._state.caps, self._state.ledger.unserved
        self._batched = self._state.settings.batched
        self._base_ran_out = scope is None

    async def run(self) -> None:
        """Work until the journal has an ending. Calls in flight are left to finish."""
        post = asyncio.create_task(self._caller.post.run(self._preparing))
        post.add_done_callback(self._jobs.finished)
        try:
            while not self._journal.ending:
                if self._jobs.error:
                    raise self._jobs.error
                self._watch_health()
                if self._state.paused is None and not self._journal.ending:
                    self._start_jobs()
                    if not self._jobs.running() and not self._state.shipping.out:
                        self._rest()
                if not self._journal.ending:
                    await self._journal.news()
        finally:
            jobs = [*self._jobs.running(), post]
            for job in jobs:
                job.cancel()
            if self._feeder:
                self._feeder.close()
            await asyncio.gather(*jobs, return_exceptions=True)

    def _preparing(self) -> bool:
        """Whether work that calls no model may yet add to the next batch."""
        jobs = self._jobs
        return bool(jobs.planning or (jobs.writing and "generator" not in self._caller.models))

    def _watch_health(self) -> None:
        if reason := health.barren(self._state):
            self._journal.halt("failed", reason)
        elif reason := health.unreadable(self._state):
            self._journal.fault(reason)

    def _start_jobs(self) -> None:
        state, unaffordable = self._state, self._jobs.unaffordable
        if (state.caps, state.ledger.unserved) != (self._caps, self._unserved):
            self._caps, self._unserved = state.caps, state.ledger.unserved
            unaffordable.clear()
        if state.ledger.calls_left(state.caps) < 1:
            unaffordable["ask"] = f"all {state.caps.calls:,} calls are used"
        self._examine()
        planner, feeder = self._planner, self._feeder
        if state.reasking or planner is None or feeder is None:
            return
        feeder.collect()
        if planner.strider and not unaffordable:
            feeder.write_stride(planner.strider)
        elif not unaffordable and not state.steers:  # a topic's passages go first
            feeder.write()
        if not unaffordable and not self._jobs.planning:
            self._plan(planner)

    def _examine(self) -> None:
        most = 4 * sum(model.concurrency for model in self._caller.models.values())
        if self._batched or self._state.shipping.out:
            most += len(self._state.todo)
        barred = set(self._jobs.unaffordable)
        if "ask" in barred:
            barred.add("rephrase")
        todo, reasking, post = self._state.todo, self._state.reasking, self._caller.post

        def at_work(result: Result) -> bool:
            return result.id in self._jobs.examining

        def ready(result: Result) -> bool:
            # With no askings to be had, a check is worth its price only if it ends the question.
            futile = "ask" in barred and result.due and result.need == "check"
            due = result.id in todo and (not reasking or result.id in reasking.questions)
            affordable = result.need not in barred and not futile
            return due and (affordable or post.owes(result.need, result.passage, _stage(result)))

        for each in filter(todo.__contains__, reasking.questions) if reasking else todo:
            if len(self._jobs.examining) >= most:
                return
            result = self._state.results[each]
            if at_work(result) or not self._state.wants(self._state.nodes[result.passage]):
                continue
            if not ready(result):
                continue
            checking = result.need == "check"
            if results := self._bundler.checks(result, ready, at_work) if checking else [result]:
                keys = [other.id for other in results if not at_work(other)]
                post.tried(*map(_stage, results))
                self._jobs.start(self._jobs.examining, keys, self._examiner.advance(*results))

    def _skip(self, node: Node) -> None:
        self._journal.record(PassageSkipped(node.id))
        self._base_ran_out = False

    def _plan(self, planner: Planner) -> None:
        if self._state.steers:
            self._jobs.start(self._jobs.planning, [""], self._steer(planner))
        elif not self._base_ran_out and planner.ready():
            self._jobs.start(self._jobs.planning, [""], self._next_batch(planner))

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

    def _awaits_approval(self) -> bool:
        waiting = self._state.rules.review == "all" and bool(self._state.pending)
        return waiting and "ask" not in self._jobs.unaffordable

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
        elif unaffordable := self._jobs.unaffordable:
            why = unaffordable.get("ask") or next(iter(unaffordable.values()))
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
