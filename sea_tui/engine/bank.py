"""What other runs have bought already: a run's priors, and its peers in a panel.

It keeps nothing of its own. Every purchase is in the log of the run that made it, so after a crash
nothing is bought twice, and a peer's open reservation is the sign that one is under way.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sea_tui.audit.events import CallReserved, Checked, Purpose, Rephrased, Written
from sea_tui.audit.node import Node
from sea_tui.audit.question import Wording
from sea_tui.audit.result import Result
from sea_tui.audit.settings import CLOZE
from sea_tui.audit.state import RunState
from sea_tui.engine.peers import Peers
from sea_tui.errors import SeaError
from sea_tui.search import hints
from sea_tui.search.hints import Hints
from sea_tui.store import kin
from sea_tui.store.run import Run

_POLL_SECONDS = 0.05


class Bank:
    def __init__(self, state: RunState, peers: Peers, priors: Sequence[RunState] = ()) -> None:
        self._state, self._working = state, peers.working
        self._peers = [each for each in peers.states if each is not state]
        self._all = [*self._peers, *priors]
        self._priors, self.turn_to_plan = priors, peers.planning
        self._hints: Hints | None = None
        self._orders: tuple[list[int], set[tuple[Purpose, str]]] = ([], set())
        self._watch: asyncio.Task[None] | None = None

    @classmethod
    def open(cls, run: Run, peers: Peers, warn: Callable[[str], None]) -> "Bank":
        """A run stands alone, so it goes on without any other that can no longer be read."""
        settings = run.state.settings
        if settings.retest:
            return cls(run.state, Peers())

        def states(names: Sequence[str]) -> Iterator[RunState]:
            for name in names:
                try:
                    with Run.open(kin.found(run.folder, name) or name, read_only=True) as other:
                        yield other.state
                except (SeaError, OSError) as error:
                    warn(f"going on without the questions of {name}: {error}")

        if not peers.states:  # it was resumed without the rest
            peers = Peers(list(states(settings.panel)))
        return cls(run.state, peers, list(states(settings.prior)))

    def questions(self, node: Node) -> tuple[Written, ...] | None:
        """Another run's questions on the passage, or None if they must be written."""
        reuse, paid_for = node.pick.reuse, False
        for other in self._peers if reuse == "peers" else self._all:
            theirs = other.nodes.get(node.id)
            if not theirs or not theirs.written or theirs.pick.drafts:
                continue
            results = other.results_of(theirs)
            if reuse == "any":
                results = self._worth_asking(results)
            elif not self._written_blind(other, theirs, node):
                continue
            if results:
                return tuple(map(_as_written, results))
            # A peer's empty answer is paid for too. A prior's may have been an outage.
            paid_for = paid_for or any(other is peer for peer in self._peers)
        return () if paid_for else None

    def _written_blind(self, other: RunState, theirs: Node, node: Node) -> bool:
        """Whether this run's generator might as well have written them, whoever missed them."""
        ours, settings, pick = self._state.settings, other.settings, theirs.pick
        search = settings.search
        sifts = search.method.sifts and search.screen and settings.generator.model == CLOZE
        sifted = sifts and pick.arm == "search" and not pick.questions and not theirs.control
        alike = (
            settings.generator.model == ours.generator.model
            and settings.questions == ours.questions
            and other.questions_for(theirs) == self._state.questions_for(node)
        )
        return alike and not (sifted or settings.retest or pick.reuse == "any")

    def answer(self, result: Result) -> Checked | Rephrased | None:
        """The check or the rephrasings that the question needs next, if they are paid for."""
        revision, have = result.question.revision, result.question.wording
        for other, wording in self._wordings(result):
            checks = wording.bought[len(have.verdicts) :]
            if result.need == "check" and checks and self._checks_alike(other):
                return Checked(result.id, checks[0], revision)
            new = tuple(stem for stem in wording.stems if stem not in have.stems)
            if result.need == "rephrase" and new:
                return Rephrased(result.id, new, revision)
        return None

    def worth_a_spare_check(self, result: Result) -> bool:
        """Whether it needs no check here, but a peer may miss it and send the passage again."""
        question = result.question
        passed_over = result.status != "rejected" and not result.need and result.askings
        if not passed_over or not question.grounded or question.vouched:
            return False
        alike = (each for each in self._peers if self._checks_alike(each))
        if not any(each.id in self._working and result.passage in each.nodes for each in alike):
            return False
        return not any(w.bought for other, w in self._wordings(result) if self._checks_alike(other))

    def _wordings(self, result: Result) -> Iterator[tuple[RunState, Wording]]:
        """Of the runs that hold the question in these very words, this one first."""
        for other in (self._state, *self._all):
            if (theirs := other.results.get(result.id)) and theirs.draft == result.draft:
                yield other, theirs.question.wording

    def _checks_alike(self, other: RunState) -> bool:
        """Whoever names a better checker must get its verdicts, and not the old one's."""
        theirs, ours = other.settings.checker, self._state.settings.checker
        return bool(theirs and ours and theirs.model == ours.model)

    def being_bought(self, purpose: Purpose, passage: str) -> bool:
        if (now := self._progress()) != self._orders[0]:
            working = (peer for peer in self._peers if peer.id in self._working)
            calls = (call for peer in working for call in _under_way(peer))
            self._orders = now, {(call.purpose, each) for call in calls for each in call.passages}
        return (purpose, passage) in self._orders[1]

    def _progress(self) -> list[int]:
        """It changes whenever the peers' orders may have."""
        return [peer.seq * (peer.id in self._working) for peer in self._peers]

    def provides(self, node: Node) -> bool:
        """Whether the passage's questions are to be had elsewhere, now or soon."""
        return self.being_bought("write", node.id) or self.questions(node) is not None

    async def wait_for_peers(self, purpose: Purpose, passage: str) -> None:
        """Thousands of jobs may wait a day for one batch, so they share one watch."""
        while self.being_bought(purpose, passage):
            if self._watch is None or self._watch.done():
                self._watch = asyncio.create_task(self._news(self._progress()))
            await asyncio.shield(self._watch)

    async def _news(self, since: list[int]) -> None:
        while self._progress() == since:
            await asyncio.sleep(_POLL_SECONDS)

    def hints(self) -> Hints:
        if self._hints is None or self._peers:
            costly = self._state.settings.generator.model != CLOZE
            told = hints.read(self._priors, self._peers, self._working)
            self._hints = replace(told, saves_writing=costly)
        return self._hints

    def _worth_asking(self, results: list[Result]) -> list[Result]:
        """Those that stand, the ones that were missed first; only those, if more cost nothing."""
        settings = self._state.settings
        standing = [
            each
            for each in results
            if each.status != "rejected" and each.draft.ask == settings.questions.ask
            if each.draft.answerable or settings.questions.unanswerable
        ]
        missed = [each for each in standing if "wrong" in each.verdicts()[:1]]
        if missed and settings.generator.model == CLOZE and settings.search.screen:
            return missed
        return missed + [each for each in standing if each not in missed]


def _under_way(state: RunState) -> Iterator[CallReserved]:
    """A batch's replies are settled as they are downloaded, and read only once all are in."""
    yield from state.ledger.open.values()
    unread = (each.call for each in state.shipping.unread.values())
    yield from (call for call in unread if call.shipment in state.shipping.out)


def _as_written(result: Result) -> Written:
    """People's edits and approvals come as decisions, which overrule checks and can be undone."""
    question = result.question
    return Written(question.id, question.original, question.flaw, question.grounded)
