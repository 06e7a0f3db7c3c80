"""What a strategy may know when it plans a step."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import Pick
from sea_tui.audit.node import Mark, Outcome
from sea_tui.audit.state import RunState


class Visit(NamedTuple):
    """A picked passage, and its outcome if it has one."""

    pick: Pick
    step: int
    outcome: Outcome | None

    @property
    def id(self) -> str:
        return self.pick.passage.id


@dataclass(frozen=True)
class History:
    """A copy of the run so far, safe to read on another thread."""

    step: int  # the one to plan, from 1
    visits: Sequence[Visit]  # in the order picked
    marks: Mapping[str, Mark] = field(default_factory=dict)
    control_drawn: int = 0

    @classmethod
    def of(cls, state: RunState) -> "History":
        visits = [Visit(node.pick, node.step, node.outcome) for node in state.nodes.values()]
        return cls(state.step + 1, visits, dict(state.marks), state.control_drawn)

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
