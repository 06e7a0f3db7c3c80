"""Plans a batched audit in strides: when the next may begin, how long it is, and what it knows."""

import math
from dataclasses import replace

from msgspec import structs

from sea_tui.audit.events import StrideBegun
from sea_tui.audit.node import First, Node, Outcome, counted_first
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.strides import LEAST_LEFT, learns_early, next_stride
from sea_tui.models.estimate import Supply, estimate
from sea_tui.search.history import History

_MORE_ASKINGS = 1.3  # times those that are sure to be needed


class Strider:
    def __init__(self, state: RunState, passages: int) -> None:
        self._state, self._passages = state, passages
        self._early = learns_early(state.settings)

    @property
    def striding(self) -> bool:
        """Whether the stride lacks steps. A step whose size a person set is a whole stride."""
        state, stride = self._state, self._state.stride
        if stride is None or state.picked >= stride.until:
            return False
        return not state.settings.search.batch or state.step < stride.step

    def takes(self, node: Node) -> bool:
        """A stride's last step may hold more passages than the budget allows it."""
        until = self._state.stride.until if self._state.stride else 0
        return node.position <= until or bool(node.write_tries) or node.pick.arm == "steered"

    @property
    def lag(self) -> int:
        """For the next step, which knows only what came before its stride."""
        assert self._state.stride is not None
        return self._state.step + 1 - self._state.stride.step

    def horizon(self, step: int) -> int:
        """The first step of the stride that `step` is in, or of the latest if it is older."""
        return min(step, self._state.stride.step) if self._state.stride else step

    def ready(self) -> bool:
        """Whether a step can be planned, or else a stride begun."""
        if self.striding:
            return True
        state = self._state
        busy = (node for each in state.busy if state.wants(node := state.nodes[each]))
        through = all(node.pursued or not self.takes(node) or self._told(node) for node in busy)
        return through and not self.spent()

    def spent(self) -> bool:
        """Whether too little is left of what this engine was given to be worth more trips."""
        state, caps = self._state, self._state.caps
        usd, calls = self._left()
        return bool(state.tally.tested) and (
            usd < LEAST_LEFT * ((caps.usd or 0) - state.stint.usd)
            or calls < LEAST_LEFT * ((caps.calls or 0) - state.stint.calls)
            or self._affordable() < 1
        )

    def overdrawn(self) -> bool:
        """Whether questions cost so much more than foreseen that asking them is in doubt."""
        state = self._state
        if state.caps.usd is None or not state.ledger.roles["generator"].usd:
            return False
        sunk = sum(state.nodes[each].usd for each in state.busy)
        return state.caps.usd - state.ledger.usd < sunk / 2

    def begin(self) -> StrideBegun:
        state, left_over = self._state, self._left_over()
        step, begun = state.step + 1, state.picked
        if left_over:
            step, begun = left_over[0].step, left_over[0].position - 1
        more = min(self._affordable(), self._passages - begun + 1)  # one too many finds the end
        return StrideBegun(step, begun + max(1, int(next_stride(state.settings, begun, more))))

    def _left_over(self) -> list[Node]:
        state = self._state
        unwritten = (state.nodes[each] for each in state.unwritten)
        return [node for node in unwritten if state.wants(node) and not self.takes(node)]

    def history(self, history: History) -> History:
        """Timing can change no plan: a miss counts as an error, whether confirmed yet or not."""
        if not self._early or self._state.stride is None:
            return history
        visits, horizon = list(history.visits), self.horizon(history.step)
        for at, visit in enumerate(visits):
            if visit.step < horizon and (node := self._state.nodes[visit.id]).written:
                results = self._state.results_of(node)
                first = First.of([verdict for each in results for verdict in counted_first(each)])
                scored = first.right + first.wrong
                outcome = Outcome(first.wrong, scored) if scored else None
                visits[at] = structs.replace(visit, first=first, outcome=outcome)
        stride = self._state.stride.until - sum(visit.step < horizon for visit in visits)
        one_step = self._state.settings.search.batch  # which no budget may change
        return replace(history, visits=visits, stride=0 if one_step else stride)

    def missed(self, result: Result) -> bool | None:
        """What a sieve may learn from a question, by the same rule."""
        if self._early:
            first = counted_first(result)
            return first == ["wrong"] if first in (["wrong"], ["right"]) else None
        return found(result)

    def _told(self, node: Node) -> bool:
        """Whether its first askings are in, and their misses checked."""
        return self._early and node.written and all(map(_past_first, self._state.results_of(node)))

    def _left(self) -> tuple[float, float]:
        """Dollars and calls, once the questions under way are through."""
        state = self._state
        usd, calls = self._owed()
        caps, ledger = state.caps, state.ledger
        flying = sum(call.role == "testee" for call in ledger.open.values())
        left = math.inf if caps.usd is None else caps.usd - ledger.usd - usd
        return left, ledger.calls_left(caps) + flying - calls

    def _owed(self) -> tuple[float, float]:
        state, roles = self._state, self._state.ledger.roles
        usual = {role: each.usd / max(1, each.calls) for role, each in roles.items()}
        calls = _MORE_ASKINGS * state.tally.due
        rephrasings = sum(state.results[each].need == "rephrase" for each in state.todo)
        # A rephrasing costs far less than the generator's other work, the writing.
        rephrasing = min(usual["generator"], 6 * usual["testee"] or math.inf)
        return calls * (usual["testee"] + usual["judge"]) + rephrasings * rephrasing, calls

    def _affordable(self) -> float:
        """Passages: by what they have cost so far, or at first by the estimate."""
        state, ledger = self._state, self._state.ledger
        if not state.tally.tested:
            settings = structs.replace(state.settings, budget=state.caps)
            supply = Supply(self._passages + 1, settings.search.questions)
            return estimate(settings, supply).passages or 0
        used = (ledger.usd, ledger.testee_calls)
        return (len(state.nodes) - len(state.unwritten)) * min(
            max(0, left) / (spent + owed) if spent + owed else math.inf
            for left, spent, owed in zip(self._left(), used, self._owed(), strict=True)
        )


def found(result: Result) -> bool | None:
    """Whether it is a finding, once that is decided."""
    decided = result.status in ("finding", "known") and result.review != "pending"
    return result.status == "finding" if decided else None


def _past_first(result: Result) -> bool:
    verdicts = result.verdicts()
    if not result.need or len(verdicts) > 1:
        return True
    vetting = ("judge", "check") if verdicts == ["wrong"] else ("judge",)
    return bool(verdicts) and result.need not in vetting
