"""The error DAG: an edge from each source to each tested passage that it led to."""

from collections.abc import Iterable
from typing import Literal

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.node import Mark, Outcome
from sea_tui.audit.rates import wilson
from sea_tui.audit.settings import SearchSettings

# `weak` is pruned by π, and `pruned` by a person.
Standing = Literal["tested", "source", "pinned", "weak", "pruned"]

_UNIT = 2**32  # rates are summed as integers, so that taking one back leaves no residue


class ErrorDag:
    """Add a passage after its parents. Every figure follows when an outcome is replaced."""

    def __init__(self, search: SearchSettings) -> None:
        self.search = search
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.marks: dict[str, Mark] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._depths: dict[str, int] = {}
        # Walking each source's descendants is too slow in a long run. Instead each parent has a
        # row of sums over its descendants, and a bit set of its own row and its ancestors' rows.
        self._rows: dict[str, int] = {}
        self._lineage: dict[str, int] = {}
        self._sums: NDArray[np.int64] = np.zeros((3, 64), np.int64)  # of each part of `_share`

    def __contains__(self, passage: str) -> bool:
        return passage in self._depths

    def add(self, passage: str, parents: Iterable[str] = ()) -> None:
        if passage in self:
            return
        known = [parent for parent in parents if parent in self]
        self._depths[passage] = 1 + max((self._depths[parent] for parent in known), default=-1)
        self.graph.add_node(passage)
        self.graph.add_edges_from((parent, passage) for parent in known)
        for parent in known:
            if parent not in self._rows:
                self._add_row(parent)

    def set_outcome(self, passage: str, outcome: Outcome | None) -> None:
        before = self._outcomes.pop(passage, None)
        if outcome is not None:
            self._outcomes[passage] = outcome
        change = np.subtract(_share(outcome), _share(before))
        if change.any() and (bits := self._ancestor_rows(passage)):
            packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
            above = np.unpackbits(packed, bitorder="little")
            self._sums[:, : len(above)] += change[:, None] * above

    def outcome(self, passage: str) -> Outcome | None:
        return self._outcomes.get(passage)

    def parents(self, passage: str) -> list[str]:
        return list(self.graph.pred[passage])

    def children(self, passage: str) -> list[str]:
        return list(self.graph.succ[passage])

    def descendants(self, passage: str) -> set[str]:
        return set(nx.descendants(self.graph, passage))

    def depth(self, passage: str) -> int:
        """The length of the longest path to it; 0 for a root."""
        return self._depths[passage]

    def reach(self, passage: str) -> int:
        """How many descendants have an outcome."""
        return self._below(passage)[1]

    def pi(self, passage: str) -> float | None:
        """The mean error rate of all its tested descendants, or None if it has none."""
        rates, reach, _ = self._below(passage)
        return round(rates / _UNIT / reach, 8) if reach else None

    def is_source(self, passage: str) -> bool:
        outcome = self._outcomes.get(passage)
        return outcome is not None and outcome.rate > self.search.source_threshold

    def is_weak(self, passage: str) -> bool:
        """Whether π calls for pruning. Some strategies wait until they are sure of that."""
        rates, reach, waiting = self._below(passage)
        if not reach or not self.search.prune:
            return False
        # Only descendants with findings wait for review, so leaving them out would condemn
        # the best sources. They get the benefit of the doubt.
        reach += waiting
        pi = round((rates / _UNIT + waiting) / reach, 8)
        if self.search.method.prunes_on_evidence:
            pi = wilson(pi * reach, reach, z=1.645).high
        return pi < self.search.prune_threshold

    def standing(self, passage: str) -> Standing:
        mark = self.marks.get(passage)
        if mark == "pruned":
            return mark
        if not self.is_source(passage):
            return "tested"
        return mark or ("weak" if self.is_weak(passage) else "source")

    def active_sources(self) -> list[str]:
        """The sources that retrieve, oldest first."""
        return [each for each in self._depths if self.standing(each) in ("source", "pinned")]

    def _below(self, passage: str) -> list[int]:
        row = self._rows.get(passage)
        return [0, 0, 0] if row is None else list(self._sums[:, row].tolist())

    def _ancestor_rows(self, passage: str) -> int:
        bits = 0
        for parent in self.graph.pred[passage]:
            bits |= self._lineage[parent]
        return bits

    def _add_row(self, parent: str) -> None:
        row = self._rows[parent] = len(self._rows)
        self._lineage[parent] = self._ancestor_rows(parent) | 1 << row
        if row == self._sums.shape[1]:
            self._sums = np.pad(self._sums, ((0, 0), (0, row)))


def _share(outcome: Outcome | None) -> tuple[int, int, int]:
    """What an outcome adds to its ancestors' sum of rates, reach, and count awaiting review."""
    if outcome is None:
        return 0, 0, 0
    return (0, 0, 1) if outcome.provisional else (round(outcome.rate * _UNIT), 1, 0)
