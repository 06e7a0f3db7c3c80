"""What the log says of each lead, and of the sample that leads are compared with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from sea_tui.audit.events import BatchPlanned, Decided, Design, Region, Signal

if TYPE_CHECKING:
    from sea_tui.audit.node import First


class Trail(Struct, frozen=True, omit_defaults=True, gc=False):
    """A lead, or a further stretch of ground that extends one. It has at most one region."""

    id: str
    signal: Signal
    source: str  # the passage that it began from
    name: str
    extends: str = ""
    region: Region | None = None
    test: int = 0  # the region's place among the run's, from 1
    sample: tuple[str, ...] = ()  # passages, in the order drawn
    members: tuple[str, ...] = ()  # every picked passage on its ground
    dropped: bool = False
    funded: int = 0  # questions asked because a person sent them

    # From people's decisions.
    renamed: str = ""
    dismissed: bool = False
    granted: int = 0  # questions that they sent

    @property
    def lead(self) -> str:
        return self.extends or self.id


class Inquiry(Struct, omit_defaults=True):
    """A run's search for weak areas. Only the fold changes it."""

    design: Design | None = None
    base: tuple[str, ...] = ()  # the sample of the whole base, in the order drawn
    trails: dict[str, Trail] = {}  # in the order opened
    tests: int = 0
    confirming: bool = False  # the engine tests the leads, and does nothing else

    def copy(self) -> "Inquiry":
        return replace(self, trails=dict(self.trails))

    def note(self, batch: BatchPlanned) -> None:
        self.design = batch.design or self.design
        self.base += batch.surveyed
        for step in batch.leads:
            trail = self.trails.get(step.lead) or Trail(step.lead, step.signal, step.source, "")
            if step.region:
                self.tests += 1
                trail = replace(trail, region=step.region, test=self.tests, members=(), extends="")
            # A pick that was skipped can be drawn again, and is still one draw.
            if step.drawn and (again := set(step.drawn).intersection(trail.sample)):
                trail = replace(trail, sample=tuple(p for p in trail.sample if p not in again))
            self.trails[step.lead] = replace(
                trail,
                name=step.name or trail.name,
                extends=step.extends or trail.extends,
                sample=trail.sample + step.drawn,
                members=trail.members + step.members,
                dropped=trail.dropped if step.dropped is None else step.dropped,
                funded=trail.funded + step.funded,
            )

    def decide(self, lead: str, in_force: Sequence[Decided]) -> None:
        names = [each.text for each in in_force if each.action == "rename"]
        others = [each.action for each in in_force if each.action != "rename"]
        self.trails[lead] = replace(
            self.trails[lead],
            renamed=names[-1] if names else "",
            dismissed=others[-1:] == ["dismiss"],
            granted=sum(each.questions for each in in_force),
        )


def answered(sample: Iterable[str], first: "Callable[[str], First | None]") -> "Iterator[First]":
    """The sample up to its first passage still in flight.

    A miss takes longer than a right answer, since it is checked. Counting whatever had come
    back would therefore favour right answers.
    """
    for passage in sample:
        if (found := first(passage)) is None:
            return
        yield found
