"""What a strategy needs of the text that it searches: a knowledge base, or a replay's rows."""

from collections.abc import Container, Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.values import Passage

Vectors = NDArray[np.float32]


class Corpus(Protocol):
    def __len__(self) -> int: ...

    def get(self, passage_id: str) -> Passage | None: ...

    def shuffled(self, seed: str, start: int = 0) -> Iterator[Passage]: ...

    def sample(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]: ...

    def spread(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]: ...

    def vectors(self, passages: Sequence[Passage]) -> Vectors: ...

    def neighbours(
        self, sources: Sequence[Passage], k: int, exclude: Container[str] = ()
    ) -> list[list[tuple[Passage, float]]]: ...
