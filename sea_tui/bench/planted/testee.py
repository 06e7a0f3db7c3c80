"""A simulated testee, which lacks some facts and guesses among four options where it does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.leads.outlook import CHANCE
from sea_tui.bench.planted.topics import Kind, Topic
from sea_tui.search.corpus import Corpus
from sea_tui.search.survey.frame import chance

_CONCENTRATION = 1.5  # of the beta distribution of documents' difficulty: most are easy or hard


@dataclass(frozen=True)
class World:
    topics: int = 8
    by: Kind = "word"
    size: tuple[float, float] = (1 / 300, 1 / 97)  # of a topic, as shares of the documents
    weak_rate: float = 0.525  # of first askings missed: it lacks 70% of the facts there
    base_rate: float = 0.06  # and 8% elsewhere
    uneven: bool = False  # each document has a difficulty of its own

    @property
    def name(self) -> str:
        rate = f"{self.base_rate:.0%}{', uneven' * self.uneven}"
        if not self.topics:
            return f"none, base {rate}"
        return f"{self.topics} by {self.by}, {self.weak_rate:.0%} against {rate}"

    def sizes(self, documents: int) -> tuple[int, int]:
        least, most = (max(1, round(share * documents)) for share in self.size)
        return least, most


_WIDE = (0.02, 0.06)
_ANY = (0.0, 0.25)
SUITE = (
    World(),
    World(topics=2),
    World(topics=16),
    World(topics=3, size=_WIDE, weak_rate=0.3),
    World(topics=2, size=_WIDE, weak_rate=0.7, base_rate=0.4),
    World(topics=3, by="mention", size=_WIDE),
    World(topics=2, by="category", size=_ANY),
    World(topics=1, by="folder", size=_ANY),
    World(topics=0),
    World(topics=0, base_rate=0.4, uneven=True),
)


def ignorance(
    corpus: Corpus, world: World, topics: Sequence[Topic], seed: int
) -> NDArray[np.float64]:
    """The share of each document's facts that the testee lacks."""
    lacks = np.full(corpus.document_count, world.base_rate / CHANCE)
    for topic in topics:
        lacks[list(topic.documents)] = world.weak_rate / CHANCE
    if world.uneven:
        lacks = lacks.clip(1e-6, 1 - 1e-6)
        lacks[:] = chance(f"{seed}/uneven").beta(*np.multiply(_CONCENTRATION, [lacks, 1 - lacks]))
    return lacks
