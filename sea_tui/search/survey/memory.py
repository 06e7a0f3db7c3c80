"""What one step of a survey leaves the next, so that only new results have to be read.

All of it could be worked out again from the history, and is, if an earlier result has changed.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import Region, Signal
from sea_tui.audit.node import First, Outcome
from sea_tui.audit.settings import Settings
from sea_tui.search.history import Visit
from sea_tui.search.survey.frame import Frame
from sea_tui.search.survey.labels import Indices

Floats = NDArray[np.float64]

NOTHING = First()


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
        self.frame, self._search = frame, settings.search
        self.grounds: dict[Region, Indices] = {}
        self.totals: dict[Signal, Totals] = {}
        self._forget()

    def _forget(self) -> None:
        self._ids: list[str] = []
        self._settled: list[First | None] = []
        self.dag = ErrorDag(self._search)
        self.units: dict[str, int] = {}
        self.firsts: dict[str, First] = {}  # of the settled visits, in order
        self.hit: dict[Signal, list[str]] = {"errors": [], "declines": []}
        # These have one more place than the frame, for the passages outside it.
        self.taken = np.zeros(len(self.frame) + 1, bool)
        self.counts = np.zeros((len(First._fields), len(self.frame) + 1))

    def read(self, ids: list[str], visits: Sequence[Visit], settled: int) -> None:
        """Catch up with `visits`, of which the first `settled` may be learned from."""
        firsts = [visit.first for visit in visits[:settled]]
        if ids[: len(self._ids)] != self._ids or firsts[: len(self._settled)] != self._settled:
            self._forget()
        for visit in visits[len(self._ids) :]:
            unit = self.units[visit.id] = self.frame.unit_of(visit.pick.passage)
            self.taken[unit] = True
        for visit in visits[len(self._settled) : settled]:
            passage, first = visit.id, visit.first or NOTHING
            self.firsts[passage] = first
            self.counts[:, self.units[passage]] += first
            for signal, passages in self.hit.items():
                if first.score(signal)[0]:
                    passages.append(passage)
            bad = first.wrong + first.declined
            if any(first) and (bad or visit.pick.parents):
                self.dag.add(passage, visit.pick.parents)
                self.dag.set_outcome(passage, Outcome(bad, sum(first)))
        self._ids, self._settled = ids, firsts
