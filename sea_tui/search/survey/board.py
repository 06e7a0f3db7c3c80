"""What a survey knows as it plans one step, laid out over its frame."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse, repeat
from operator import attrgetter

import numpy as np

from sea_tui.audit.events import Region, Signal
from sea_tui.audit.inquiry import Trail
from sea_tui.audit.leads.evidence import Sample, ceiling, shortfall
from sea_tui.audit.values import Passage
from sea_tui.search.history import History, Visit
from sea_tui.search.survey.labels import Indices
from sea_tui.search.survey.memory import Floats, Memory, Totals

_TOGETHER = 0.3  # the correlation assumed between two questions on one unit
_GRAIN = 64
_SOON = 0.11  # standard deviations: the ceiling's margin once the base's sample is about 1,000


def worth(questions: int) -> float:
    """The independent questions that so many on one unit are taken to equal."""
    return questions / (1 + _TOGETHER * (questions - 1))


class Board:
    """Only first askings of settled steps count, so that timing can change no plan."""

    def __init__(self, memory: Memory, history: History, lag: int) -> None:
        self.frame, self.history, self._memory = memory.frame, history, memory
        self.trails = history.inquiry.trails
        settled = self.picked_before(history.step - lag)
        memory.read(history.visits, settled, history.inquiry.base)
        self.visits, self.units, self.firsts = memory.visits, memory.units, memory.firsts
        self.hit, self.held, self.pursued = memory.hit, memory.held, memory.pursued
        self.surveyed = memory.surveyed
        self.taken, self.bought = memory.taken.copy(), memory.bought(history.hints)
        self.sought = np.zeros_like(self.taken)  # in flight, on the strength of a source
        self.sought[self.units_of(v.id for v in history.visits[settled:] if v.pick.parents)] = True

        self._bases: dict[Signal, Sample] = {}
        tests = [each for each in self.trails.values() if each.region]
        self.samples = {each.id: self._sample(each.sample, each.signal) for each in tests}
        # The evidence that each region lacks; at 0 it is confirmed.
        self.lacking = {
            each.id: shortfall(self.samples[each.id], ceiling(self.base(each.signal)), each.test)
            for each in tests
        }
        self.proven = [each for each in tests if self.lacking[each.id] <= 0]

    def picked_before(self, step: int) -> int:
        return bisect_left(self.history.visits, step, key=attrgetter("step"))

    def units_of(self, passages: Iterable[str]) -> Indices:
        return np.fromiter(map(self.units.__getitem__, passages), np.intp)

    def base(self, signal: Signal) -> Sample:
        if signal not in self._bases:
            self._bases[signal] = Sample.of(self._memory.base, signal)
        return self._bases[signal]

    def usual(self, signal: Signal) -> float:
        base = self.base(signal)
        return min(0.95, max(0.01, (base.hits + 0.5) / (base.size + 2)))

    def to_beat(self, signal: Signal) -> float:
        """The base's ceiling, or what it will soon come down to."""
        usual = self.usual(signal)
        margin = min(ceiling(self.base(signal)) - usual, _SOON * math.sqrt(usual * (1 - usual)))
        return min(0.99, usual + max(0.0, margin))

    def in_flight(self, passages: Iterable[str]) -> int:
        return sum(each in self.visits and each not in self.firsts for each in passages)

    def dismissed(self, trail: Trail) -> bool:
        return self.trails[trail.lead].dismissed

    def hits(self, passages: Iterable[str], signal: Signal) -> list[Visit]:
        """Those that had a hit, and that no person has pruned."""
        hit = filter(self.hit[signal].__contains__, passages)
        return [self.visits[each] for each in hit if self.history.marks.get(each) != "pruned"]

    def retrieves(self, source: Visit) -> bool:
        """Whether π, or a person's pin, still lets it lead to other passages."""
        pinned = self.history.marks.get(source.id) == "pinned"
        return pinned or not self._memory.dag.is_weak(source.id)

    def aside(self) -> set[str]:
        """The passages that a person has pruned, or whose lead they have dismissed."""
        pruned = {each for each, mark in self.history.marks.items() if mark == "pruned"}
        return pruned.union(*(t.members for t in self.trails.values() if self.dismissed(t)))

    def evidence(self, signal: Signal) -> Floats:
        """Rows of each unit's hits and questions, weighed, and of whether it is unasked."""
        counts = self._memory.counts[:, :-1]
        right, wrong, declined = counts
        hits, asked = (wrong, right + wrong) if signal == "errors" else (declined, counts.sum(0))
        evidence = np.stack([hits, asked, ~self.taken[:-1]])
        several = np.flatnonzero(asked > 1)
        shrunk = evidence[:2, several] / (1 + _TOGETHER * (asked[several] - 1))
        evidence[:2, several] = np.round(shrunk * _GRAIN) / _GRAIN
        # Sought-out misses that have failed their test would make any wider region look weak.
        failed = (self.trails[id] for id, lacks in self.lacking.items() if lacks > 0)
        spent = (
            filterfalse(set(each.sample).__contains__, each.members)
            for each in failed
            if each.dropped and each.signal == signal
        )
        units = np.fromiter(map(self.units.get, chain(self.aside(), *spent), repeat(-1)), np.intp)
        evidence[:2, units[units >= 0]] = 0
        return evidence

    def by_label(self, signal: Signal, evidence: Floats) -> Floats:
        totals = self._memory.totals
        if signal not in totals:
            totals[signal] = Totals(self.frame, len(evidence))
        return totals[signal].of(evidence)

    def claimed(self, signal: Signal) -> list[Trail]:
        """The regions whose ground is spoken for: being tested, confirmed or dismissed."""
        return [
            each
            for each in map(self.trails.__getitem__, self.lacking)
            if each.signal == signal
            if not each.dropped or self.lacking[each.id] <= 0 or self.dismissed(each)
        ]

    def ground(self, region: Region | None) -> Indices:
        assert region is not None
        grounds = self._memory.grounds
        if region not in grounds:
            ground = self.frame.inside(region, self.passages(region.anchors))
            for other in region.without:
                ground = np.setdiff1d(ground, self.ground(self.trails[other].region), True)
            grounds[region] = ground
        return grounds[region]

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        return [self.visits[each].pick.passage for each in ids if each in self.visits]

    def _sample(self, passages: Sequence[str], signal: Signal) -> Sample:
        return Sample.of(filter(None, map(self.firsts.get, passages)), signal)
