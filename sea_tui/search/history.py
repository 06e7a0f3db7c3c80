"""What a strategy may know when it plans a step."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from msgspec import Struct

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.inquiry import Inquiry
from sea_tui.audit.node import First, Mark, Outcome
from sea_tui.audit.state import RunState
from sea_tui.search.hints import Hints


class Visit(Struct, frozen=True, gc=False):
    """A picked passage, and its outcome if it has one."""

    pick: Pick
    step: int
    outcome: Outcome | None
    first: First | None = None
    pursued: bool = False
    unreviewed: First | None = None

    @property
    def id(self) -> str:
        return self.pick.passage.id


_visited = attrgetter(*Visit.__struct_fields__)


class Roll:
    """A run's visits, kept from step to step so that only those that changed are made again."""

    def __init__(self, state: RunState) -> None:
        self._nodes, self._unseen = state.nodes, state.watch()
        self._visits: dict[int, Visit] = {}  # by position
        self._positions: dict[str, int] = {}

    def visits(self) -> list[Visit]:
        present = {each: self._nodes[each].position for each in self._unseen if each in self._nodes}
        for each in self._unseen & self._positions.keys():
            if self._positions[each] != present.get(each):  # skipped, and perhaps picked again
                del self._visits[self._positions.pop(each)]
        for each in sorted(present, key=present.__getitem__):
            self._positions[each] = present[each]
            self._visits[present[each]] = Visit(*_visited(self._nodes[each]))
        self._unseen.clear()
        return list(self._visits.values())


@dataclass(frozen=True)
class History:
    """A copy of the run so far, safe to read on another thread."""

    step: int  # the one to plan, from 1
    visits: Sequence[Visit]  # in the order picked
    marks: Mapping[str, Mark] = field(default_factory=dict)
    control_drawn: int = 0
    inquiry: Inquiry = field(default_factory=Inquiry)
    hints: Hints = field(default_factory=Hints)
    stride: int = 0  # in a batched run, about how many visits' results arrive at once

    @classmethod
    def of(cls, state: RunState, roll: Roll | None = None) -> "History":
        """Whoever plans step after step should keep a `roll`."""
        visits = roll.visits() if roll else [Visit(*_visited(n)) for n in state.nodes.values()]
        marks, inquiry = dict(state.marks), state.inquiry.copy()
        return cls(state.step + 1, visits, marks, state.control_drawn, inquiry)

    def after(self, batch: BatchPlanned, outcomes: Iterable[Outcome]) -> "History":
        """For a simulation, in which each pick's outcome is known at once and for good."""
        visits = [
            Visit(pick, batch.step, each, First(each.trials - each.errors, each.errors))
            for pick, each in zip(batch.picks, outcomes, strict=False)
        ]
        drawn = len(batch.adopted) + sum(each.pick.arm == "control" for each in visits)
        inquiry = self.inquiry.copy()
        inquiry.note(batch)
        visits = [*self.visits, *visits]
        drawn += self.control_drawn
        return History(batch.step + 1, visits, self.marks, drawn, inquiry, self.hints)

    @cached_property
    def picked(self) -> set[str]:
        return {visit.id for visit in self.visits}

    def settled(self, lag: int) -> list[Visit]:
        """The visits that this step may learn from, when `lag` steps may still be in flight."""
        return [visit for visit in self.visits if visit.step < self.step - lag]


def active_sources(
    dag: ErrorDag, visits: Iterable[Visit], marks: Mapping[str, Mark]
) -> list[Visit]:
    """Bring a strategy's own DAG up to `visits`, and list the sources that retrieve."""
    dag.marks = dict(marks)
    sources = []
    for visit in visits:
        passage, outcome = visit.id, visit.outcome
        if outcome != dag.outcome(passage):
            dag.add(passage, visit.pick.parents)
            dag.set_outcome(passage, outcome)
        if dag.is_source(passage):
            sources.append(visit)
    return [visit for visit in sources if dag.standing(visit.id) in ("source", "pinned")]
