"""Folds a run's events into its state. The same events always give the same state."""

import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from msgspec.structs import replace

from sea_tui.audit import events
from sea_tui.audit.effects import Effects
from sea_tui.audit.node import Node, add_up
from sea_tui.audit.question import Question, Wording
from sea_tui.audit.result import CANNOT_TELL, Result, Trial
from sea_tui.audit.rules import settle
from sea_tui.audit.state import Claim, Glimpse, Reasking, RunState, Stint

RECENT = 200  # askings kept in view of the health checks

_Key = TypeVar("_Key")


@dataclass
class Changes:
    """What some events touched. A passage that was skipped is no longer in the state."""

    events: int = 0
    questions: set[str] = field(default_factory=set)
    passages: set[str] = field(default_factory=set)


def begin(entry: events.Entry) -> RunState:
    seq, at, event = entry
    if not isinstance(event, events.RunStarted):
        raise ValueError("the log does not begin with the start of a run")
    return RunState(event.id, event.settings, event.settings.budget, at, seq, at)


def fold(state: RunState, entries: Iterable[events.Entry]) -> Changes:
    folder = _Folder(state)
    for state.seq, state.updated_at, event in entries:
        _HANDLERS[type(event)](folder, event)
        folder.changes.events += 1
    folder.derive()
    return folder.changes


def _keep(members: dict[_Key, None], key: _Key, belongs: bool) -> None:
    if belongs:
        members[key] = None
    else:
        members.pop(key, None)


class _Folder:
    """Handlers record facts; `derive` then works out, once, what follows from them."""

    def __init__(self, state: RunState) -> None:
        self.state = state
        self.changes = Changes()
        self._questions: dict[str, None] = {}  # to derive, in a stable order
        self._passages: dict[str, None] = {}
        self._effects = Effects(state, self._questions, self._passages)

    def derive(self) -> None:
        state = self.state
        for each in self._questions:
            result = state.results[each]
            owner = state.nodes[result.passage]
            settle(result, state.rules_for(owner), held=owner.held)
            _keep(state.todo, each, result.need not in ("", "approval"))
            _keep(state.pending, each, result.review == "pending")
            self._passages[result.passage] = None
        threshold = state.settings.search.source_threshold
        for each in self._passages:
            if node := state.nodes.get(each):
                before = node.tally
                add_up(node, state.results_of(node), state.rules_for(node), threshold)
                state.tally = state.tally.replaced(before, node.tally)
                _keep(state.busy, each, node.busy)
        for unseen in state.watching:
            unseen.update(self._passages)
        self.changes.questions.update(self._questions)
        self.changes.passages.update(self._passages)

    def _new_stint(self) -> None:
        state = self.state
        state.paused = None
        state.stint = Stint(state.updated_at, state.ledger.usd, state.ledger.testee_calls)

    def _write_off(self) -> None:
        self.state.shipping.unpack(self.state.ledger)
        for call in self.state.ledger.write_off():
            self._charge(call, call.usd)

    def _charge(self, call: events.CallReserved, usd: float) -> None:
        usd /= len(call.passages)
        for node in filter(None, map(self.state.nodes.get, call.passages)):
            node.usd += usd
            node.question_usd += usd * (call.role in ("generator", "checker"))
            node.calls += call.role == "testee"

    def _worked_on(self, question: str) -> Result:
        result, ledger = self.state.results[question], self.state.ledger
        result.usd_at, result.calls_at = ledger.usd, ledger.testee_calls
        self._questions[question] = None
        return result

    def _wording(self, event: events.Checked | events.Rephrased) -> Wording:
        self._worked_on(event.question)
        return self._wording_alone(event)

    def _wording_alone(self, event: events.Checked | events.Rephrased | events.Doubted) -> Wording:
        """For news that is no work on this run's result."""
        wordings = self.state.results[event.question].question.wordings
        return wordings.setdefault(event.revision, Wording())

    def reconfigured(self, event: events.Reconfigured) -> None:
        self.state.settings = event.settings

    def engine_started(self, _: events.EngineStarted) -> None:
        self._write_off()
        self._new_stint()
        self.state.ended = self.state.activity = None
        self.state.stopping = False

    def engine_ready(self, event: events.EngineReady) -> None:
        self.state.ready, self.state.activity = event, None
        self.state.stint.at = self.state.updated_at

    def engine_ended(self, event: events.EngineEnded) -> None:
        self._write_off()
        self.state.ended, self.state.activity, self.state.paused = event, None, None
        self.state.inquiry.confirming, self.state.reasking = False, None

    def scoped(self, event: events.Scoped) -> None:
        state = self.state
        if state.scope or (state.ready and state.ready.passages != event.passages):
            state.control_drawn = 0  # a changed base has another permutation
        state.scope = event

    def evidence_checked(self, event: events.EvidenceChecked) -> None:
        gone = set(event.gone)
        for each, result in self.state.results.items():
            if result.question.outdated != (each in gone):
                result.question.outdated = each in gone
                self._questions[each] = None

    def retest_planned(self, event: events.RetestPlanned) -> None:
        self.state.retest = event

    def activity(self, event: events.Activity) -> None:
        self.state.activity = event if event.text else None

    def faulted(self, event: events.Faulted) -> None:
        self.state.paused = event.reason

    def batch_planned(self, event: events.BatchPlanned) -> None:
        state = self.state
        state.step = max(state.step, event.step)
        for pick in event.picks:
            passage = pick.passage.id
            state.picked += 1
            state.control_drawn += pick.arm == "control"
            state.nodes[passage] = Node(pick, event.step, state.picked, pick.arm == "control")
            state.unwritten[passage] = self._passages[passage] = None
        for passage in event.adopted:
            state.control_drawn += 1
            if passage in state.nodes:
                state.nodes[passage].control = True
        for passage in event.pursued:
            state.nodes[passage].pursued = True
            self._questions.update(dict.fromkeys(state.nodes[passage].questions))
        state.inquiry.note(event)
        if state.stride and not event.picks and event.steer is None:  # it needs results to go on
            state.stride = replace(state.stride, until=min(state.stride.until, state.picked))
        if event.steer is not None:
            state.steers.pop(event.steer, None)

    def passage_skipped(self, event: events.PassageSkipped) -> None:
        del self.state.nodes[event.passage], self.state.unwritten[event.passage]
        self.state.busy.pop(event.passage, None)
        self._passages[event.passage] = None

    def call_reserved(self, event: events.CallReserved) -> None:
        self.state.ledger.reserve(event)

    def call_settled(self, event: events.CallSettled) -> None:
        call = self.state.ledger.settle(event)
        self.state.shipping.receive(call, event)
        if not event.unserved:
            self._charge(call, event.usd)

    def shipped(self, event: events.Shipped) -> None:
        self.state.shipping.note(event, self.state.updated_at, self.state.ledger)

    def reply_read(self, event: events.ReplyRead) -> None:
        del self.state.shipping.unread[event.call]

    def stride_begun(self, event: events.StrideBegun) -> None:
        self.state.stride = event

    def consulted(self, event: events.Consulted) -> None:
        self.state.consultations[event.key] = event.reply

    def questions_written(self, event: events.QuestionsWritten) -> None:
        state = self.state
        node = state.nodes[event.passage]
        node.write_tries += 1
        if event.retry:
            return
        node.written, node.note = True, event.note
        # A source that was pruned while this passage waited did not lead to its being tested.
        parents = tuple(each for each in node.pick.parents if state.marks.get(each) != "pruned")
        if parents and parents != node.pick.parents:
            node.pick = replace(node.pick, parents=parents)
        del state.unwritten[event.passage]
        self._passages[event.passage] = None
        for each in event.questions:
            question = Question(
                each.id, event.passage, each.draft, each.flaw, each.grounded, each.sampled
            )
            state.results[each.id] = Result(question)
            node.questions.append(each.id)
            self._questions[each.id] = None
            self._effects.catch_up(question)
        if all(each.flaw for each in event.questions):
            state.stint.barren.append(event.questions[0].flaw if event.questions else event.note)
        else:
            state.stint.barren.clear()

    def rephrased(self, event: events.Rephrased) -> None:
        wording = self._wording(event)
        wording.stems += event.stems
        wording.rephrase_tries += 1

    def asked(self, event: events.Asked) -> None:
        asking, recent = event.asking, self.state.stint.recent
        if not asking.order and asking.pick is not None:  # as version 1 stored a free response
            asking = replace(asking, pick=None, grade="wrong" if asking.pick < 0 else "right")
        trial = self._worked_on(event.question).trials.setdefault(event.revision, Trial())
        bisect.insort(trial.askings, asking, key=lambda each: each.number)
        position = None if asking.pick is None else asking.order.index(asking.pick)
        judged = self.state.rules.judges and not asking.order and asking.note == CANNOT_TELL
        unread = position is None and not asking.grade and not judged
        recent.append(Glimpse(position, (asking.note or CANNOT_TELL) if unread else ""))
        del recent[:-RECENT]

    def asked_blind(self, event: events.AskedBlind) -> None:
        self.state.results[event.question].trials[event.revision].blind = event.asking
        self._questions[event.question] = None

    def judged(self, event: events.Judged) -> None:
        trial = self._worked_on(event.question).trials[event.revision]
        reply = {asking.number: asking.reply for asking in trial.askings}[event.asking]
        trial.rulings[reply] = (*trial.rulings.get(reply, ()), event.ruling)
        stint = self.state.stint
        stint.unreadable_rulings = stint.unreadable_rulings + 1 if event.ruling is None else 0

    def checked(self, event: events.Checked) -> None:
        if event.spare:
            self._wording_alone(event).spare = event.pick
            return
        self._wording(event).checks += (event.pick,)
        stint = self.state.stint
        unreadable = stint.unreadable_checks + (not event.together)
        stint.unreadable_checks = unreadable if event.pick is None else 0

    def doubted(self, event: events.Doubted) -> None:
        self._wording_alone(event).doubted = event.agreeing
        self._questions[event.question] = None

    def allotted(self, event: events.Allotted) -> None:
        self.state.allotted = event.usd
        self._effects.set_caps()

    def decided(self, event: events.Decided) -> None:
        state = self.state
        if event.action == "pause":
            state.paused = f"paused by {event.who}"
        elif event.action == "resume":
            self._new_stint()
        elif event.action == "stop":
            state.stopping = True
        elif event.action == "confirm":
            state.inquiry.confirming = True
        elif event.action == "reask":
            finished = state.condition(engine_alive=False) == "finished"
            state.reasking = Reasking(event.targets, "finished" if finished else "stopped")
        else:
            self._effects.make(event)

    def undone(self, event: events.Undone) -> None:
        self._effects.undo(event)

    def claimed(self, event: events.Claimed) -> None:
        self.state.claims.pop(event.seat, None)
        if event.question:
            self.state.claims[event.seat] = Claim(event.who, event.question, self.state.updated_at)


_HANDLERS: dict[type, Callable[[_Folder, Any], None]] = {
    events.Reconfigured: _Folder.reconfigured,
    events.EngineStarted: _Folder.engine_started,
    events.EngineReady: _Folder.engine_ready,
    events.EngineEnded: _Folder.engine_ended,
    events.Scoped: _Folder.scoped,
    events.EvidenceChecked: _Folder.evidence_checked,
    events.RetestPlanned: _Folder.retest_planned,
    events.Activity: _Folder.activity,
    events.Faulted: _Folder.faulted,
    events.BatchPlanned: _Folder.batch_planned,
    events.PassageSkipped: _Folder.passage_skipped,
    events.CallReserved: _Folder.call_reserved,
    events.CallSettled: _Folder.call_settled,
    events.Shipped: _Folder.shipped,
    events.ReplyRead: _Folder.reply_read,
    events.StrideBegun: _Folder.stride_begun,
    events.Consulted: _Folder.consulted,
    events.QuestionsWritten: _Folder.questions_written,
    events.Rephrased: _Folder.rephrased,
    events.Asked: _Folder.asked,
    events.AskedBlind: _Folder.asked_blind,
    events.Checked: _Folder.checked,
    events.Judged: _Folder.judged,
    events.Doubted: _Folder.doubted,
    events.Allotted: _Folder.allotted,
    events.Decided: _Folder.decided,
    events.Undone: _Folder.undone,
    events.Claimed: _Folder.claimed,
}
