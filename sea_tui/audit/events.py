"""What a run's log holds. The engine appends what happened, and people append decisions.

This is a stored format: a field may be added with a default, and none may change its meaning.
"""

from typing import Literal

from msgspec import Struct

from sea_tui.audit.settings import Caps, Settings
from sea_tui.audit.values import Draft, Grade, Passage, Reply, Role, Usage

# How a passage came to be picked. `random` is a strategy's own blind draw; `control` is uniform.
Arm = Literal["search", "random", "control", "steered", "retest"]
Ending = Literal["finished", "stopped", "failed"]
Purpose = Literal["write", "rephrase", "ask", "check", "judge", "plan"]
Action = Literal[
    "approve", "reject", "edit", "grade", "prune", "restore", "pin", "unpin",
    "budget", "steer", "pause", "resume", "stop", "rename", "dismiss", "fund", "confirm", "reask",
]  # fmt: skip

Ruling = Literal[Grade, "unscored"]
Signal = Literal["errors", "declines"]  # what an area has too many of


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """A stored value."""


class Pick(Record, frozen=True):
    """A passage chosen for testing, and why."""

    passage: Passage
    arm: Arm
    parents: tuple[str, ...] = ()  # the sources that retrieved it, nearest first
    score: float | None = None  # the surrogate's predicted error rate
    reason: str = ""
    drafts: tuple[Draft, ...] = ()  # questions that the strategy made up itself: ungrounded
    # Above 0, it is a probe: this many unsifted questions, each asked once until it is pursued.
    questions: int = 0
    eager: bool = False  # the probe's misses are asked again at once
    guided: bool = False  # picked for how another run's testee did on it
    # Which questions of other runs it may take: those that nobody chose among; the same, but no
    # prior's; or any, which keeps it out of every sample.
    reuse: Literal["blind", "peers", "any"] = "blind"


class Design(Record, frozen=True):
    """How the base and the regions are sampled: one passage from each unit drawn."""

    unit: Literal["document", "passage"]
    units: int
    documents: int
    questions: int  # on each passage


class Region(Record, frozen=True):
    """A part of the base, as a rule that says of any unit whether it lies inside."""

    kind: Literal["near", "word", "headword", "category", "folder", "document", "label"]
    value: str = ""
    anchors: tuple[str, ...] = ()  # passages; `near` is within `likeness` of their units' centre
    likeness: float = 0.0
    without: tuple[str, ...] = ()  # earlier leads, whose ground is left out
    units: int = 0
    documents: int = 0


class LeadStep(Record, frozen=True):
    """What a batch does about one lead. The first step to name a lead opens it."""

    lead: str
    signal: Signal = "errors"
    source: str = ""
    name: str = ""
    extends: str = ""  # the area that this is more ground for
    region: Region | None = None  # fixed now and for good; its members begin afresh
    drawn: tuple[str, ...] = ()  # the next passages of the region's random sample
    members: tuple[str, ...] = ()  # more passages that lie on its ground
    dropped: bool | None = None
    funded: int = 0  # questions that this batch takes from what a person sent


class Written(Record, frozen=True):
    id: str
    draft: Draft
    flaw: str = ""  # why the validity checks rejected it
    grounded: bool = True
    sampled: bool = False  # to be checked even if the testee knows it, for a fair error rate


class Asking(Record, frozen=True):
    """One phrasing, in one option order, put to the testee once.

    It holds the option picked and no verdict, so that a corrected key corrects the verdict too.
    Only a reply that picks nothing has a `grade`, which is the built-in grader's.
    """

    number: int
    order: tuple[int, ...]  # the options as shown; empty for a free response
    reply: str
    pick: int | None = None  # in version 1 a free response had one too: the key, or -1
    note: str = ""  # why it is unscored
    phrasing: int = 0
    style: str = ""  # how an open-book asking presented the passage
    grade: Grade | None = None


class _Event(Record, frozen=True, tag=True):
    pass


class RunStarted(_Event, frozen=True):
    id: str
    settings: Settings


class Reconfigured(_Event, frozen=True):
    settings: Settings


class EngineStarted(_Event, frozen=True):
    """A call still open belonged to an engine that died. Outside a batch, it is charged in full."""

    version: str = ""


class EngineReady(_Event, frozen=True):
    base: str = ""  # the knowledge base's folder
    passages: int = 0
    unpriced: tuple[Role, ...] = ()


class EngineEnded(_Event, frozen=True):
    ending: Ending
    reason: str
    bad_input: bool = False  # it failed because a setting is wrong


class Scoped(_Event, frozen=True):
    """What the audit may ask about. Another follows whenever the base has been indexed again."""

    stamp: str  # of the base
    documents: int
    passages: int
    listing: bytes = b""  # as `audit.listing` packs it


class EvidenceChecked(_Event, frozen=True):
    """All the questions that the documents no longer bear out. They count nowhere."""

    gone: tuple[str, ...]


class Baseline(Record, frozen=True):
    """An earlier result on a retest's questions: whether each of their first askings was right."""

    name: str
    rights: dict[str, tuple[bool, ...]]  # by question
    left_out: dict[str, tuple[int, int]] = {}  # by page, its other questions: right, and missed
    sifted: bool = False  # it may have lost its misses, and nothing says how many


class RetestPlanned(_Event, frozen=True):
    known: tuple[str, ...] = ()  # the questions that their source had answered right
    baseline: Baseline | None = None


class Activity(_Event, frozen=True):
    """What the engine is waiting for, until a time if it knows one. Empty text clears it."""

    text: str
    until: float | None = None


class Faulted(_Event, frozen=True):
    """The engine paused itself."""

    reason: str


class BatchPlanned(_Event, frozen=True):
    step: int
    picks: tuple[Pick, ...]
    adopted: tuple[str, ...] = ()  # drawn for the control arm, but picked already
    steer: int | None = None  # the decision that this batch answers
    design: Design | None = None
    surveyed: tuple[str, ...] = ()  # the next passages of the sample that regions are compared with
    leads: tuple[LeadStep, ...] = ()
    pursued: tuple[str, ...] = ()  # probes whose misses are now to be asked again
    more: bool = False  # it has no picks, but a later one may

    @property
    def last(self) -> bool:
        return not self.picks and not self.more


class StrideBegun(_Event, frozen=True):
    """Steps from this one on are planned from earlier results alone, `until` so many picks."""

    step: int
    until: int


class PassageSkipped(_Event, frozen=True):
    """Dropped before it cost anything, because what led to it was pruned or rejected."""

    passage: str


class CallReserved(_Event, frozen=True):
    call: int
    role: Role
    purpose: Purpose
    usd: float = 0.0
    passage: str = ""
    size: int = 0  # of the prompt
    # For a call in a provider's batch, which stays open from one engine to the next:
    shipment: str = ""
    digest: str = ""  # of the prompt
    cap: int = 0  # on its output
    covers: tuple[str, ...] = ()  # the passages that it writes for, or the questions that it checks

    @property
    def passages(self) -> tuple[str, ...]:
        """Those that share its cost."""
        return self.covers if self.covers and self.purpose == "write" else (self.passage,)


class CallSettled(_Event, frozen=True):
    """Appended in one transaction with whatever was read from the reply."""

    call: int
    usd: float = 0.0
    usage: Usage | None = None
    reply: Reply | None = None  # a testee's reply is in its `Asked` instead
    fault: str = ""
    unserved: bool = False  # a cheap tier never ran it, so it does not count as a call


class Shipped(_Event, frozen=True):
    """News of a batch at a provider. The first is logged with its calls, before any is sent."""

    id: str
    role: Role
    status: str
    file: str = ""  # the provider's ids, once they are known
    batch: str = ""
    done: int = 0  # calls


class ReplyRead(_Event, frozen=True):
    """A batch's reply is logged with its cost. This comes with what was then read from it."""

    call: int


class Consulted(_Event, frozen=True):
    """The generator's answer to a strategy's own prompt."""

    key: str
    reply: str


class QuestionsWritten(_Event, frozen=True):
    passage: str
    questions: tuple[Written, ...] = ()
    note: str = ""  # why there are none
    retry: bool = False  # the reply was unreadable, and the generator gets another try


class Rephrased(_Event, frozen=True):
    question: str
    stems: tuple[str, ...]
    revision: int = 0


class Asked(_Event, frozen=True):
    question: str
    asking: Asking
    revision: int = 0


class AskedBlind(_Event, frozen=True):
    """The asking of that number again, without its picture. It counts towards no finding."""

    question: str
    asking: Asking
    revision: int = 0


class Checked(_Event, frozen=True):
    question: str
    pick: int | None  # -1: no single answer is defensible. None: no readable reply
    revision: int = 0
    together: bool = False  # with others in one call, which is harder to answer readably
    spare: bool = False  # made along with them for the panel's sake; it counts once it is needed


class Judged(_Event, frozen=True):
    """The judge's word on an asking's reply, and so on any other asking with the same reply."""

    question: str
    asking: int
    ruling: Ruling | None  # None: no readable reply
    revision: int = 0


class Doubted(_Event, frozen=True):
    """Most of a panel picked the same wrong option, so the key is checked a second time."""

    question: str
    agreeing: int
    revision: int = 0


class Allotted(_Event, frozen=True):
    """Dollars added to the cap, or taken from it, to even out what a panel paid for questions."""

    usd: float  # in all, so far


class Decided(_Event, frozen=True):
    """A person's decision. `targets` are questions, passages of the DAG, or leads."""

    action: Action
    who: str
    targets: tuple[str, ...] = ()
    text: str = ""  # a reason, a ruling, a name, or the topic to steer to
    draft: Draft | None = None  # for `edit`
    caps: Caps | None = None  # for `budget`: only the caps that it replaces
    spot_check: bool = False  # the question was drawn at random for review
    asking: int | None = None  # for `grade`
    # A verdict is one person's `own`, on a whole `passage`, or `final` in a dispute.
    scope: Literal["", "own", "passage", "final"] = ""
    wanted: int = 1  # verdicts, before they take effect
    origin: str = ""  # names it, if it was made in another run that shares the question
    made: float | None = None  # and when
    questions: int = 0  # for `fund`


class Undone(_Event, frozen=True):
    decision: int
    who: str
    origin: str = ""  # instead of `decision`, for one that was made in another run


class Claimed(_Event, frozen=True):
    """A reviewer's screen shows a question, or no longer does. Others' screens pass over it."""

    seat: str
    who: str
    question: str = ""


Event = (
    RunStarted
    | Reconfigured
    | EngineStarted
    | EngineReady
    | EngineEnded
    | Scoped
    | EvidenceChecked
    | RetestPlanned
    | Activity
    | Faulted
    | BatchPlanned
    | PassageSkipped
    | CallReserved
    | CallSettled
    | Shipped
    | ReplyRead
    | StrideBegun
    | Consulted
    | QuestionsWritten
    | Rephrased
    | Asked
    | AskedBlind
    | Checked
    | Judged
    | Doubted
    | Allotted
    | Decided
    | Undone
    | Claimed
)

# An event with its place in the log and its time, in seconds since the epoch.
Entry = tuple[int, float, Event]
