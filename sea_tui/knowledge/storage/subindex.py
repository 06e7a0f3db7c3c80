"""Searches only some of an index's documents."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.storage.layout import Array
from sea_tui.knowledge.storage.vector_index import VectorIndex

_EXACT_UP_TO = 20_000


class SubIndex:
    """Its rows are places in `documents`, which is sorted.

    A few documents could all lie outside the lists that a large index probes, so they are searched
    exactly, by `vectors()`. Many are sifted from a deeper search of the whole.
    """

    def __init__(
        self, whole: "VectorIndex | SubIndex", documents: Array, vectors: Callable[[], Vectors]
    ) -> None:
        self._whole, self._documents, self._make_vectors = whole, documents, vectors
        self.ntotal = len(documents)

    @cached_property
    def _vectors(self) -> Vectors:
        return self._make_vectors()

    def vectors(self, rows: Sequence[int]) -> Vectors:
        return self._whole.vectors(self._documents[list(rows)].tolist())

    def search(self, queries: Vectors, depth: int) -> tuple[Array, Array]:
        if self.ntotal <= _EXACT_UP_TO:
            scores = queries @ self._vectors.T
            rows = np.argsort(-scores, axis=1, kind="stable")[:, :depth]
            return np.take_along_axis(scores, rows, 1), rows
        whole = self._whole.ntotal
        scores, found = self._whole.search(queries, min(whole, 2 * depth * whole // self.ntotal))
        rows = self._documents.searchsorted(found).clip(max=self.ntotal - 1)
        outside = self._documents[rows] != found
        order = np.argsort(outside, axis=1, kind="stable")[:, :depth]
        rows[outside] = -1
        return np.take_along_axis(scores, order, 1), np.take_along_axis(rows, order, 1)
