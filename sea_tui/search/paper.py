"""Stochastic Error Ascent as published (arXiv 2503.23361)."""

import random
import sys
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History, active_sources

BATCH = 40

_AT_ONCE = 64  # sources in one retrieval, whose passages are all in memory together


class _Retrieved(NamedTuple):
    depth: int
    similarity: dict[str, float]  # by passage, nearest first


class Paper:
    lag = 0

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._dag = ErrorDag(settings.search)
        self._retrieved: dict[str, _Retrieved] = {}

    def plan(self, history: History) -> BatchPlanned:
        count = self._settings.search.batch or BATCH
        seed = f"{self._settings.seed}/paper/{history.step}"
        if history.step == 1:
            first = self._corpus.spread(count, seed, history.picked)
            reason = "the first batch, drawn evenly over the categories"
            return BatchPlanned(1, tuple(Pick(each, "random", reason=reason) for each in first))

        sources = active_sources(self._dag, history.visits, history.marks)
        nearest = self._nearest([each.pick.passage for each in sources], history.picked)
        union = sorted(set().union(*nearest.values()))
        drawn = random.Random(seed).sample(union, min(count, len(union)))
        picks = [
            self._linked(passage, nearest) for each in drawn if (passage := self._corpus.get(each))
        ]
        if not picks:
            reason = "drawn at random, as no source was active"
            blind = self._corpus.sample(count, seed, history.picked)
            picks = [Pick(each, "random", reason=reason) for each in blind]
        return BatchPlanned(history.step, tuple(picks))

    def _linked(self, passage: Passage, nearest: dict[str, set[str]]) -> Pick:
        parents = [source for source, found in nearest.items() if passage.id in found]
        parents.sort(key=lambda source: -self._retrieved[source].similarity[passage.id])
        near = "a source" if len(parents) == 1 else f"{len(parents)} sources"
        return Pick(
            passage, "search", tuple(parents), reason=f"drawn from the neighbours of {near}"
        )

    def _nearest(self, sources: Sequence[Passage], picked: set[str]) -> dict[str, set[str]]:
        """Each source's k nearest untested passages.

        Retrieving anew for every source at every step would outlast the askings. So each keeps
        a longer list, which is doubled when tested passages leave fewer than k in it.
        """
        k = self._settings.search.neighbours
        kept = self._retrieved
        nearest: dict[str, set[str]] = {source.id: set() for source in sources}
        short, depth = list(sources), 2 * k
        while short:
            due = [each for each in short if each.id not in kept or kept[each.id].depth < depth]
            for start in range(0, len(due), _AT_ONCE):
                group = due[start : start + _AT_ONCE]
                for source, found in zip(group, self._corpus.neighbours(group, depth), strict=True):
                    scores = {sys.intern(passage.id): score for passage, score in found}
                    kept[source.id] = _Retrieved(depth, scores)
            for source in short:
                untested = (each for each in kept[source.id].similarity if each not in picked)
                nearest[source.id] = set(islice(untested, k))
            short = [each for each in short if len(nearest[each.id]) < k]
            if depth >= len(self._corpus):
                break
            depth *= 2
        return nearest
