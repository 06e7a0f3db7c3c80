"""The part of the fold that gives people's decisions their effect, and takes it back."""

from typing import cast

from msgspec.structs import replace

from sea_tui.audit import events
from sea_tui.audit.budget import with_caps
from sea_tui.audit.question import Question
from sea_tui.audit.result import Result
from sea_tui.audit.reviews import consensus
from sea_tui.audit.state import Decision, RunState


class Effects:
    """It adds whatever a decision touches to `questions` and `passages`, to be derived again."""

    def __init__(
        self, state: RunState, questions: dict[str, None], passages: dict[str, None]
    ) -> None:
        self.state, self._questions, self._passages = state, questions, passages

    def make(self, event: events.Decided) -> None:
        state = self.state
        if event.origin:
            self._echoed(event)
            return
        state.decisions[state.seq] = Decision(state.seq, state.updated_at, event)
        for target in event.targets:
            state.decisions_on.setdefault(target, []).append(state.seq)
        if event.action == "steer":
            state.steers[state.seq] = event.text
        self._apply_decisions(event)

    def undo(self, event: events.Undone) -> None:
        state = self.state
        for id in state.echoes.get(event.origin, {}).values() if event.origin else [event.decision]:
            decision = state.early.get(id) or state.decisions[id]
            decision.undone_by = event.who
            if id not in state.early:
                state.steers.pop(id, None)
                self._apply_decisions(decision.event)

    def _echoed(self, event: events.Decided) -> None:
        state, target = self.state, event.targets[0]
        if state.echoes.setdefault(event.origin, {}).setdefault(target, state.seq) == state.seq:
            state.early[state.seq] = Decision(state.seq, event.made or state.updated_at, event)
            state.decisions_on.setdefault(target, []).append(state.seq)
            if result := state.results.get(target):
                self.catch_up(result.question)

    def catch_up(self, question: Question) -> None:
        """Take in what people said of a question in other runs."""
        state = self.state
        if heard := [id for id in state.decisions_on.get(question.id, ()) if id in state.early]:
            state.decisions.update((id, state.early.pop(id)) for id in heard)
            self._review(question)

    def set_caps(self) -> None:
        state, caps = self.state, self.state.settings.budget
        for decision in state.decisions.values():
            if decision.event.caps and decision.undone_by is None:
                caps = with_caps(caps, decision.event.caps)
        state.caps = caps if caps.usd is None else replace(caps, usd=caps.usd + state.allotted)

    def _apply_decisions(self, changed: events.Decided) -> None:
        """Work out afresh whatever `changed` bears on, from the decisions in force."""
        state = self.state
        if changed.action == "budget":
            self.set_caps()
        for target in changed.targets:
            if changed.action in ("approve", "reject", "edit", "grade"):
                self._review(state.results[target].question)
                self._overrule(state.results[target])
            elif changed.action in ("rename", "dismiss", "fund"):
                state.inquiry.decide(target, [each.event for each in state.in_force(target)])
            else:
                self._mark(target)

    def _review(self, question: Question) -> None:
        # A free response is graded against the key, so a new key needs new askings.
        regradable = not self.state.settings.asks_openly
        question.edited, question.revision = None, 0
        decisions = self.state.in_force(question.id)
        question.consensus = consensus(
            (each.id, each.event)
            for each in decisions
            if each.event.action in ("approve", "reject")
        )
        for decision in decisions:
            if draft := decision.event.draft:
                before = question.draft
                if replace(draft, key=before.key) != before or not regradable:
                    question.revision = decision.id
                question.edited = draft
        self._questions[question.id] = None

    def _overrule(self, result: Result) -> None:
        replies = {asking.number: asking.reply for asking in result.askings}
        result.overruled = {
            replies[each.event.asking]: cast(events.Ruling, each.event.text)
            for each in self.state.in_force(result.id)
            if each.event.asking in replies and each.id > result.question.revision
        }

    def _mark(self, passage: str) -> None:
        decisions = self.state.in_force(passage)
        action = decisions[-1].event.action if decisions else None
        self.state.marks.pop(passage, None)
        if action in ("prune", "pin"):
            self.state.marks[passage] = "pruned" if action == "prune" else "pinned"
        self._passages[passage] = None
