"""What other testees' runs say. It guides a search, and is evidence of nothing."""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Corpus

_IN_AN_AREA = 0.1  # added to the lift of a miss in a confirmed area


class Area(NamedTuple):
    name: str
    misses: list[str]  # passages, in the order that they were picked


@dataclass(frozen=True)
class Hints:
    lift: Mapping[str, float] = field(default_factory=dict)  # misses above the usual, by passage
    areas: Sequence[Area] = ()  # the confirmed ones
    seen_before: Collection[str] = ()  # the passages of priors
    coming: Sequence[Passage] = ()  # what peers have picked, and not yet been asked
    saves_writing: bool = False  # hinted passages come with questions that would have to be bought

    @cached_property
    def _ranked(self) -> list[str]:
        return sorted(self.lift, key=lambda id: (-self.lift[id], id))  # an id is a hash

    def best(self, corpus: Corpus, taken: Container[str]) -> Iterator[Passage]:
        """The untested passages of this corpus, those that the others missed most first."""
        return filter(None, (corpus.get(id) for id in self._ranked if id not in taken))


def lifts(missed: Mapping[str, int], asked: Mapping[str, int], usual: float) -> dict[str, float]:
    """Each passage's error rate less the usual one, shrunk where it rests on few answers."""
    return {id: (missed[id] - usual * count) / (count + 1) for id, count in asked.items() if count}


def read(
    priors: Sequence[RunState], peers: Sequence[RunState] = (), working: Container[str] = ()
) -> Hints:
    """What a person has pruned or dismissed there guides nothing.

    A peer that is not `working` will not buy what it has only picked.
    """
    missed: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    areas, sampled_misses, sampled = [], 1, 3
    for other in (*peers, *priors):
        own, trails = set(), other.inquiry.trails
        aside = {id for id, mark in other.marks.items() if mark == "pruned"}
        aside.update(*(each.members for each in trails.values() if trails[each.lead].dismissed))
        for id, node in other.nodes.items():
            wrong, scored = node.tally.first_wrong, node.tally.first_scored
            if scored and id not in aside:
                missed[id] += wrong
                asked[id] += scored
                sampled_misses += node.control * wrong
                sampled += node.control * scored
                own |= {id} if wrong else set()
        for lead in leads_of(other):
            if lead.confirmed and lead.signal == "errors":
                areas.append(Area(lead.name, [each for each in lead.passages if each in own]))
    lift = lifts(missed, asked, sampled_misses / sampled)
    for id in {each for area in areas for each in area.misses}:
        lift[id] += _IN_AN_AREA
    busy = (
        peer.nodes[id].pick
        for peer in peers
        for id in peer.busy
        if id not in lift and peer.marks.get(id) != "pruned"
        if peer.id in working or peer.nodes[id].written
    )
    coming = {pick.passage.id: pick.passage for pick in busy if not pick.drafts}
    seen = {each for prior in priors for each in prior.nodes}
    return Hints(lift, areas, seen, list(coming.values()))
