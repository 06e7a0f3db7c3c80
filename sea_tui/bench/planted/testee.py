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
    name: str
    topics: int = 8
    by: Kind = "word"
    size: tuple[float, float] = (1 / 300, 1 / 97)  # of a topic, as shares of the documents
    weak_rate: float = 0.525  # of first askings missed: it lacks 70% of the facts there
    base_rate: float = 0.06  # and 8% elsewhere
    uneven: bool = False  # each document has a difficulty of its own

    def sizes(self, documents: int) -> tuple[int, int]:
        least, most = (max(1, round(share * documents)) for share in self.size)
        return least, most


def ignorance(
    corpus: Corpus, world: World, topics: Sequence[Topic], seed: int
) -> NDArray[np.float64]:
    """The share of each document's facts that the testee lacks."""
    lacks = np.full(corpus.document_count, world.base_rate / CHANCE)
    for topic in topics:
        lacks[list(topic.documents)] = world.weak_rate / CHANCE
    if world.uneven:
        lacks = lacks.clip(1e-6, 1 - 1e-6)
        return chance(f"{seed}/uneven").beta(_CONCENTRATION * lacks, _CONCENTRATION * (1 - lacks))
    return lacks
