"""The passages that `adaptive` chooses among: the neighbours of sources, and a random draw."""

import random
from collections.abc import Container, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from sea_tui.audit.node import Mark
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import Visit

# Reading and embedding a candidate costs more than scoring it, so each stays for several steps.
_DRAWS_KEPT = 3
_SOURCES_KEPT = 5
_RANDOM = 1000  # new candidates a step
_NEW_SOURCES = 3  # of each step
_OLD_SOURCES = 1
_PINNED = 8


class Candidate(NamedTuple):
    passage: Passage
    parents: list[tuple[float, Passage]]  # each source that retrieved it, and how near it is


class Candidates:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._drawn: dict[int, list[Passage]] = {}
        self._retrieved: dict[str, list[tuple[Passage, float]]] = {}

    def gather(
        self, step: int, sources: Sequence[Visit], marks: Mapping[str, Mark], taken: Container[str]
    ) -> list[Candidate]:
        seed = f"{self._settings.seed}/candidates"
        self._drawn = {
            each: self._drawn.get(each) or self._corpus.sample(_RANDOM, f"{seed}/{each}")
            for each in range(max(1, step - _DRAWS_KEPT + 1), step + 1)
        }
        drawn = [each for each in chain(*self._drawn.values()) if each.id not in taken]
        if len(drawn) < _RANDOM:  # the corpus is small, or nearly used up
            drawn += self._corpus.sample(_RANDOM, f"{seed}/{step}", taken)
        pool = {each.id: Candidate(each, []) for each in drawn}

        retrieving = _retrieving(sources, marks, random.Random(f"{seed}/{step}"))
        due = [each for each in retrieving if each.id not in self._retrieved]
        if due:
            found = self._corpus.neighbours(due, self._settings.search.neighbours)
            self._retrieved.update(zip((each.id for each in due), found, strict=True))
        self._retrieved = {each.id: self._retrieved[each.id] for each in retrieving}
        for source in retrieving:
            for passage, nearness in self._retrieved[source.id]:
                if passage.id not in taken:
                    candidate = pool.setdefault(passage.id, Candidate(passage, []))
                    candidate.parents.append((nearness, source))
        return list(pool.values())


def _retrieving(
    sources: Sequence[Visit], marks: Mapping[str, Mark], rng: random.Random
) -> list[Passage]:
    """The pinned sources, the strongest of each recent step, and any other by chance."""
    pinned = [each for each in sources if marks.get(each.id) == "pinned"]
    chosen = rng.sample(pinned, min(len(pinned), _PINNED))
    for _, peers in islice(groupby(reversed(sources), lambda each: each.step), _SOURCES_KEPT):
        chosen += sorted(peers, key=_strength, reverse=True)[:_NEW_SOURCES]
    chosen += rng.sample(sources, min(len(sources), _OLD_SOURCES))
    return list({each.id: each.pick.passage for each in chosen}.values())


def _strength(source: Visit) -> float:
    """Its error rate, shrunk toward what was predicted for it."""
    errors, trials = source.outcome[:2] if source.outcome else (0, 0)
    predicted = 0.5 if source.pick.score is None else source.pick.score
    return (errors + 2 * predicted) / (trials + 2)
