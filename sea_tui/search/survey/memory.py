"""What one step of a survey leaves the next, so that only new results have to be read.

All of it could be worked out again from the history, and is, if an earlier result has changed.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, count
from operator import is_not

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import Region, Signal
from sea_tui.audit.node import First, Outcome
from sea_tui.audit.settings import Settings
from sea_tui.search.hints import Hints
from sea_tui.search.history import Visit
from sea_tui.search.survey.frame import Frame
from sea_tui.search.survey.labels import Indices

Floats = NDArray[np.float64]

_NOTHING = First()


class Totals:
    """For each label, the sums of some columns over its units."""

    def __init__(self, frame: Frame, columns: int) -> None:
        self._labels = frame.labels
        self._counts = np.zeros((columns, len(frame)))
        self._sums = np.zeros((columns, len(frame.labels.all)))

    def of(self, counts: Floats) -> Floats:
        """`counts` are binary fractions, so that adding changes in any order gives the same."""
        changed = np.flatnonzero((counts != self._counts).any(axis=0))
        change = counts[:, changed] - self._counts[:, changed]
        self._sums += (self._labels.by_unit[changed].T @ change.T).T
        self._counts[:, changed] = counts[:, changed]
        return self._sums


class Memory:
    def __init__(self, frame: Frame, settings: Settings) -> None:
        self.frame, self._search, self._seed = frame, settings.search, settings.seed
        self._hinted: set[str] = set()
        self._bought = np.zeros(len(frame), bool)
        self.grounds: dict[Region, Indices] = {}
        self.totals: dict[Signal, Totals] = {}
        self._forget()

    def _forget(self) -> None:
        self._read: Sequence[Visit] = ()
        self._base: tuple[str, ...] = ()
        self._awaited: list[str] = []  # members of the base's sample that are not settled
        self.dag = ErrorDag(self._search)
        self.visits: dict[str, Visit] = {}
        self.units: dict[str, int] = {}
        self.firsts: dict[str, First] = {}  # of the settled visits, in order
        # These are ordered sets.
        self.hit: dict[Signal, dict[str, None]] = {"errors": {}, "declines": {}}
        self.held: dict[str, None] = {}  # the misses that wait to be asked again
        self.pursued = 0  # misses
        self.surveyed: set[str] = set()
        self.base: Counter[First] = Counter()  # the settled of those, as before any review
        # These have one more place than the frame, for the passages outside it.
        self.taken = np.zeros(len(self.frame) + 1, bool)
        self.counts = np.zeros((len(First._fields), len(self.frame) + 1))

    def read(self, visits: Sequence[Visit], settled: int, base: tuple[str, ...]) -> None:
        """Catch up with `visits`, of which the first `settled` may be learned from."""
        changed = list(compress(count(), map(is_not, visits, self._read)))
        shorter = len(visits) < len(self._read) or settled < len(self.firsts)
        if (
            shorter
            or base[: len(self._base)] != self._base
            or any(self._upsets(self._read[at], visits[at]) for at in changed)
        ):
            self._forget()
            changed.clear()
        for at in changed:
            visit = self.visits[visits[at].id] = visits[at]
            if visit.pursued and not self._read[at].pursued and visit.id in self.hit["errors"]:
                self.held.pop(visit.id, None)
                self.pursued += 1
        for visit in visits[len(self._read) :]:
            self.visits[visit.id] = visit
            unit = self.units[visit.id] = self.frame.unit_of(visit.pick.passage)
            self.taken[unit] = True
        for visit in visits[len(self.firsts) : settled]:
            self._learn(visit)
        self._read = list(visits)
        self._read_base(base)

    def bought(self, hints: Hints) -> NDArray[np.bool_]:
        """The units on which another run has paid for the very questions that a probe would ask."""
        if hints.saves_writing:
            frame, coming = self.frame, {each.id: each for each in hints.coming}
            new = (hints.lift.keys() | coming.keys()) - self._hinted
            self._hinted |= new
            for passage in filter(None, (coming.get(id) or frame.corpus.get(id) for id in new)):
                if (unit := frame.unit_of(passage)) >= 0:
                    self._bought[unit] |= frame.passages(unit, self._seed)[0].id == passage.id
        return self._bought

    def _upsets(self, before: Visit, now: Visit) -> bool:
        """Whether the change undoes something that was learned."""
        if before.id != now.id or before.pursued > now.pursued:
            return True
        same = before.first == now.first and before.unreviewed == now.unreviewed
        return now.id in self.firsts and not (same and before.pick == now.pick)

    def _learn(self, visit: Visit) -> None:
        passage, pick, first = visit.id, visit.pick, visit.first or _NOTHING
        self.firsts[passage] = first
        self.counts[:, self.units[passage]] += first
        for signal, passages in self.hit.items():
            if first.score(signal)[0]:
                passages[passage] = None
        if passage in self.hit["errors"]:
            self.pursued += visit.pursued
            if pick.questions and not pick.eager and not visit.pursued:
                self.held[passage] = None
        bad = first.wrong + first.declined
        if any(first) and (bad or pick.parents):
            self.dag.add(passage, pick.parents)
            self.dag.set_outcome(passage, Outcome(bad, sum(first)))

    def _read_base(self, base: tuple[str, ...]) -> None:
        new, self._base = base[len(self._base) :], base
        self.surveyed.update(new)
        waiting = [*self._awaited, *filter(None, new)]
        settled = filter(self.firsts.__contains__, waiting)
        self.base.update(self.visits[each].unreviewed or self.firsts[each] for each in settled)
        self._awaited = [each for each in waiting if each not in self.firsts]
