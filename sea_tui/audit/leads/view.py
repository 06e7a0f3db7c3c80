"""The leads of a run as people see them, cheap enough to work out at every redraw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sea_tui.audit.events import Signal
from sea_tui.audit.inquiry import Trail, answered
from sea_tui.audit.leads.evidence import ALPHA, Sample, p_value
from sea_tui.audit.node import First, Node
from sea_tui.audit.rates import Rate, wilson
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState

Standing = Literal["confirmed", "testing", "gathering", "dropped", "dismissed"]

# In the order that they are listed.
STANDINGS: dict[Standing, str] = {
    "confirmed": "confirmed",
    "testing": "being tested",
    "gathering": "gathering",
    "dropped": "dropped",
    "dismissed": "dismissed",
}


@dataclass(frozen=True)
class Lead:
    """Only one that is `confirmed` is a weak area."""

    id: str
    name: str
    signal: Signal
    standing: Standing
    source: str  # the passage that it began from
    passages: tuple[str, ...]  # those picked on its ground
    parts: tuple[Trail, ...]  # the regions that its figures describe; none while it gathers
    fresh: Rate | None  # first askings missed, or declined, among those drawn after it was fixed
    p_value: float | None  # allowing for every lead and every look
    waiting: int  # questions that a person sent, and that are not yet planned

    @property
    def confirmed(self) -> bool:
        return self.standing == "confirmed"

    @property
    def documents(self) -> int | None:
        """How many of the base's documents it covers."""
        return sum(part.region.documents for part in self.parts if part.region) or None

    @property
    def progress(self) -> float:
        """How much of the evidence that it needs is in, from 0 to 1."""
        return min(1.0, math.log(max(self.p_value or 1.0, 1e-300)) / math.log(ALPHA)) + 0.0


def sample_of(
    state: RunState, passages: Sequence[str], signal: Signal, *, reviewed: bool = True
) -> Sample:
    def first(passage: str) -> First | None:
        if (node := state.nodes.get(passage)) is None:
            return First()
        return node.first if reviewed else node.unreviewed or node.first

    return Sample.of(answered(passages, first), signal)


def base_sample(state: RunState, signal: Signal = "errors") -> Sample:
    """People review misses, and old ones before new. Weeding the base's would flatter any lead."""
    return sample_of(state, state.inquiry.base, signal, reviewed=False)


def base_rate(state: RunState, signal: Signal = "errors") -> Rate | None:
    """The rate that a lead's `fresh` one is to be read against. Both are sampled alike."""
    return base_sample(state, signal).rate()


def leads_of(state: RunState) -> list[Lead]:
    """Confirmed areas first, the largest excess first; then the others, the nearest to it first."""
    inquiry = state.inquiry
    families: dict[str, list[Trail]] = {}
    for trail in inquiry.trails.values():
        families.setdefault(trail.lead, []).append(trail)
    signals = {trail.signal for trail in inquiry.trails.values()}
    bases = {signal: base_sample(state, signal) for signal in signals}
    roots = (inquiry.trails[each] for each in families)
    leads = [_lead(state, root, families[root.id], bases[root.signal]) for root in roots]

    def order(lead: Lead) -> tuple[int, float]:
        base, weight = bases[lead.signal], -(lead.p_value or 1.0)
        if lead.confirmed and lead.fresh:
            weight = (lead.fresh.low - base.hits / base.size) * math.sqrt(lead.documents or 1)
        return list(STANDINGS).index(lead.standing), -weight

    return sorted(leads, key=order)


def _lead(state: RunState, root: Trail, trails: list[Trail], base: Sample) -> Lead:
    samples = {each.id: sample_of(state, each.sample, root.signal) for each in trails if each.test}
    chances = {
        each.id: p_value(samples[each.id], base, each.test) for each in trails if each.region
    }
    # Ground that was added later counts only once its own sample has confirmed it.
    proven = [each for each in trails if chances.get(each.id, 1.0) <= ALPHA]
    parts = proven or ([root] if root.region else [])
    standing: Standing = "testing" if root.region else "gathering"
    if root.dismissed or proven or root.dropped:
        standing = "dismissed" if root.dismissed else "confirmed" if proven else "dropped"
    members = (each for part in parts or [root] for each in part.members if each in state.nodes)
    return Lead(
        root.id,
        root.renamed or max(parts or [root], key=lambda part: len(part.members)).name,
        root.signal,
        standing,
        root.source,
        tuple(dict.fromkeys(members)),
        tuple(parts),
        _over([(part.region.units, samples[part.id].rate()) for part in parts if part.region]),
        min((chances[part.id] for part in parts), default=None),
        max(0, root.granted - root.funded),
    )


def _over(parts: list[tuple[int, Rate | None]]) -> Rate | None:
    """The rate over several regions, each weighed by its size and not by its sample's."""
    rated = [(size, rate) for size, rate in parts if rate]
    if len(rated) < 2:
        return rated[0][1] if rated else None
    whole = sum(size for size, _ in rated)
    value = sum(size * rate.value for size, rate in rated) / whole
    effective = whole**2 / sum(size**2 / _worth(rate) for size, rate in rated)
    interval = wilson(value * effective, effective)
    return Rate(value, interval.low, interval.high, sum(rate.count for _, rate in rated))


def _worth(rate: Rate) -> float:
    """The number of independent questions that would give an interval about as wide."""
    middle, half = (rate.low + rate.high) / 2, (rate.high - rate.low) / 2
    return max(1.0, min(rate.count, 1.96**2 * middle * (1 - middle) / half**2))


def branch(state: RunState, lead: Lead) -> list[Node]:
    """Its part of the DAG: its passages and the sources that led to them, parents first."""
    nodes = [state.nodes[each] for each in lead.passages]
    wanted = {lead.source, *lead.passages, *(each for n in nodes for each in n.pick.parents)}
    found = (state.nodes[each] for each in wanted if each in state.nodes)
    return sorted(found, key=lambda node: node.position)


def findings_of(state: RunState, lead: Lead) -> list[Result]:
    """Its findings or, for a lead of declines, the questions that were declined."""
    status = "finding" if lead.signal == "errors" else "declined"
    results = (each for passage in lead.passages for each in state.results_of(state.nodes[passage]))
    return [each for each in results if each.status == status]


def seen(state: RunState, lead: Lead) -> tuple[int, int]:
    """Hits and questions on all its passages. They were sought out, so this proves nothing."""
    firsts = (state.nodes[each].first for each in lead.passages)
    scores = [first.score(lead.signal) for first in firsts if first]
    return sum(hits for hits, _ in scores), sum(asked for _, asked in scores)
