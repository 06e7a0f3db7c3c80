"""Everything known about a run. Only `fold` changes it."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct, field

from sea_tui.audit.budget import Ledger
from sea_tui.audit.events import (
    Activity,
    Decided,
    Ending,
    EngineEnded,
    EngineReady,
    RetestPlanned,
    Scoped,
    StrideBegun,
)
from sea_tui.audit.inquiry import Inquiry
from sea_tui.audit.node import Mark, Node, Tally
from sea_tui.audit.result import Result
from sea_tui.audit.rules import Rules
from sea_tui.audit.settings import Caps, Settings
from sea_tui.audit.shipping import Shipping
from sea_tui.audit.values import Passage

if TYPE_CHECKING:
    from sea_tui.audit.dag import ErrorDag

Condition = Literal["running", "paused", "finished", "stopped", "failed", "interrupted"]


class Decision(Struct, gc=False):
    """A decision as made. Its id is its place in the log."""

    id: int
    at: float
    event: Decided
    undone_by: str | None = None


class Claim(NamedTuple):
    who: str
    question: str
    at: float


class Reasking(NamedTuple):
    """The engine asks these questions and no others, and then leaves the run as it found it."""

    questions: tuple[str, ...]
    then: Ending


class Glimpse(NamedTuple):
    """One recent asking, for watching the testee's health."""

    position: int | None  # of the pick among the options shown
    note: str  # why it could not be read, if so


class Stint(Struct):
    """What has happened since the engine last started or was resumed."""

    at: float = 0.0
    usd: float = 0.0  # the spend at its start
    calls: int = 0
    recent: list[Glimpse] = []
    barren: list[str] = []  # why each of the latest passages in a row gave no usable question
    unreadable_checks: int = 0  # in a row
    unreadable_rulings: int = 0


class RunState(Struct, dict=True):
    id: str
    settings: Settings
    caps: Caps  # the budget now
    started_at: float
    seq: int = 0  # of the last event folded
    updated_at: float = 0.0

    ledger: Ledger = field(default_factory=Ledger.empty)
    tally: Tally = field(default_factory=Tally)
    nodes: dict[str, Node] = {}  # every picked passage, in the order picked
    results: dict[str, Result] = {}  # by question, in the order written
    step: int = 0  # the latest planned, from 1
    picked: int = 0
    control_drawn: int = 0  # how far the control arm has read its permutation of the base
    allotted: float = 0.0  # the part of the dollar cap that came from the rest of its panel
    consultations: dict[str, str] = {}
    inquiry: Inquiry = field(default_factory=Inquiry)
    shipping: Shipping = field(default_factory=Shipping)
    stride: StrideBegun | None = None  # the latest, if a role is batched

    # The engine's agenda. These are ordered sets.
    unwritten: dict[str, None] = {}  # passages
    busy: dict[str, None] = {}  # passages
    todo: dict[str, None] = {}  # questions
    pending: dict[str, None] = {}  # questions that await review
    steers: dict[int, str] = {}  # decisions that no batch has answered, and their topics

    decisions: dict[int, Decision] = {}  # all that can be undone, including those that were
    decisions_on: dict[str, list[int]] = {}  # by question, passage or lead
    marks: dict[str, Mark] = {}
    echoes: dict[str, dict[str, int]] = {}  # decisions made in other runs, by origin and question
    early: dict[int, Decision] = {}  # those of them on questions that this run does not hold yet
    claims: dict[str, Claim] = {}  # by reviewer's screen, oldest first

    scope: Scoped | None = None  # None in a retest, and in a run of release 0.1.0
    retest: RetestPlanned = RetestPlanned()
    ready: EngineReady | None = None
    ended: EngineEnded | None = None
    activity: Activity | None = None
    paused: str | None = None  # why
    stopping: bool = False
    reasking: Reasking | None = None
    stint: Stint = field(default_factory=Stint)

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.settings)

    def questions_for(self, node: Node) -> int:
        return node.pick.questions or self.settings.search.questions

    def wants(self, node: Node) -> bool:
        """While leads are being confirmed, what the run's own search left undone must wait."""
        return node.pick.questions > 0 or not self.inquiry.confirming

    def rules_for(self, node: Node) -> Rules:
        """A probe is asked once, whatever the run's strategy."""
        rules = self.rules._replace(asking="once") if node.pick.questions else self.rules
        return rules._replace(blinds=True) if node.in_blind_sample else rules

    @cached_property
    def watching(self) -> list[set[str]]:
        return []

    def watch(self) -> set[str]:
        """Every node. The fold adds each that changes or goes, for the caller to take out again."""
        self.watching.append(set(self.nodes))
        return self.watching[-1]

    @cached_property
    def unseen_by_dag(self) -> set[str]:
        """The nodes that have changed since `dag` was last read."""
        return self.watch()

    @cached_property
    def _dag(self) -> "ErrorDag":
        from sea_tui.audit.dag import ErrorDag  # networkx is slow to import

        return ErrorDag(self.settings.search)

    @property
    def dag(self) -> "ErrorDag":
        """The DAG of the tested passages, brought up to date."""
        dag = self._dag
        dag.marks = self.marks
        if self.unseen_by_dag:
            changed = [self.nodes[each] for each in self.unseen_by_dag if each in self.nodes]
            for node in sorted(changed, key=lambda node: node.position):
                if node.tested:
                    dag.add(node.id, node.pick.parents)
                    dag.set_outcome(node.id, node.outcome)
            self.unseen_by_dag.clear()
        return dag

    def passage_of(self, result: Result) -> Passage:
        return self.nodes[result.passage].pick.passage

    def results_of(self, node: Node) -> list[Result]:
        return [self.results[each] for each in node.questions]

    def findings(self) -> list[Result]:
        return [each for each in self.results.values() if each.status == "finding"]

    def in_force(self, target: str) -> list[Decision]:
        """The decisions on one target that were not undone, oldest first."""
        decisions = (self.decisions[each] for each in self.decisions_on.get(target, ()))
        return [decision for decision in decisions if decision.undone_by is None]

    def condition(self, engine_alive: bool) -> Condition:
        if engine_alive:
            return "running" if self.paused is None else "paused"
        if self.ended:
            return self.ended.ending
        return "stopped" if self.stopping else "interrupted"
