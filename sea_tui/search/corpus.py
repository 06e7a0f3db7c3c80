"""What a strategy needs of the text that it searches: a knowledge base, or a replay's rows."""

from collections.abc import Container, Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.values import Passage

Vectors = NDArray[np.float32]


class Corpus(Protocol):
    def __len__(self) -> int: ...

    @property
    def document_count(self) -> int: ...

    def opening(self, document: int) -> Passage:
        """A document's first passage. Documents are numbered from 0."""

    def passages_of(self, document: int) -> list[Passage]: ...

    def document_vectors(self, documents: Sequence[int]) -> Vectors:
        """By title and abstract, in a new array."""

    def get(self, passage_id: str) -> Passage | None: ...

    def shuffled(self, seed: str, start: int = 0) -> Iterator[Passage]: ...

    def sample(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]: ...

    def spread(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]: ...

    def vectors(self, passages: Sequence[Passage]) -> Vectors: ...

    def neighbours(
        self, sources: Sequence[Passage], k: int, exclude: Container[str] = ()
    ) -> list[list[tuple[Passage, float]]]: ...
