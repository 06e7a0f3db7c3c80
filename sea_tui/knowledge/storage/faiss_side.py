"""All that touches FAISS. It runs in a process of its own: see `sea_tui.isolation`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from sea_tui.errors import BadInput

Vectors = NDArray[np.float32]

_QUERIES, _DEPTH = 200, 50
_RECALL = 0.975  # for the trial queries; leaves a margin over 0.95 for others
_TRAINING_PER_LIST = 40
_DEEP = 100  # results, from which FAISS breaks ties by another rule
_IN_CACHE = 512  # vectors that fit in the processor's cache


class Reader:
    def __init__(self, path: bytes) -> None:
        self._index = faiss.read_index(os.fsdecode(path), faiss.IO_FLAG_MMAP_IFC)

    def size(self) -> int:
        return int(self._index.ntotal)

    def vectors(self, rows: Any) -> Any:
        if lists := faiss.try_extract_index_ivf(self._index):
            lists.make_direct_map()
        return self._index.reconstruct_batch(rows)

    def search(self, queries: Vectors, depth: int) -> Any:
        index = self._index
        if len(queries) == 1 or depth >= _DEEP or not isinstance(index, faiss.IndexFlat):
            return index.search(queries, depth)
        # FAISS would read the whole index from memory for each query. The scores are the same.
        nearest = faiss.ResultHeap(len(queries), depth, keep_max=True)
        for start in range(0, index.ntotal, _IN_CACHE):
            rows = faiss.IDSelectorRange(start, min(start + _IN_CACHE, index.ntotal))
            nearest.add_result(
                *index.search(queries, depth, params=faiss.SearchParameters(sel=rows))
            )
        nearest.finalize()
        return nearest.D, nearest.I


class Builder:
    """An approximate index is tried against exact search, and probes as many lists as it needs."""

    def __init__(self, factory: str, dimensions: int) -> None:
        self._factory = factory
        with self._usable():
            self._index = faiss.index_factory(dimensions, factory, faiss.METRIC_INNER_PRODUCT)
        self._lists = faiss.try_extract_index_ivf(self._index)
        self._trial: _Trial | None = None

    def sample_wanted(self) -> int:
        if self._factory == "Flat":
            return 0
        return max(20_000, _TRAINING_PER_LIST * self._lists.nlist if self._lists else 0)

    def train(self, sample: Vectors, count: int) -> None:
        self._trial = _Trial(sample[:_QUERIES].copy(), min(_DEPTH, count))
        if self._lists:
            self._lists.cp.min_points_per_centroid = 1  # or FAISS warns on standard error
        with self._usable():
            self._index.train(sample)

    def add(self, block: Vectors) -> int:
        with self._usable():
            if self._trial:
                self._trial.add(block, self._index.ntotal)
            self._index.add(block)
        return int(self._index.ntotal)

    def write(self, path: bytes) -> tuple[int, float | None]:
        """Gives how many lists are probed, and the recall."""
        index, lists, trial = self._index, self._lists, self._trial
        recall = trial.recall(index) if trial else None
        while trial and lists and (recall or 0) < _RECALL and lists.nprobe < lists.nlist:
            lists.nprobe = min(lists.nlist, lists.nprobe + max(4, lists.nprobe // 3))
            before, recall = recall or 0, trial.recall(index)
            if recall - before < 0.0005 and lists.nprobe > lists.nlist // 20:
                break  # what is still missed is lost to quantisation
        with open(path, "wb") as file:  # Python's errors name a full disk; those of FAISS do not
            faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
        return lists.nprobe if lists else 0, recall and round(recall, 3)

    @contextmanager
    def _usable(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            cause = str(error).rpartition("failed: ")[2].rpartition(": ")[2].strip()
            raise BadInput(
                f"cannot build the index {self._factory!r}: {cause}. "
                "Give --index auto, flat, ivf or a FAISS factory string that suits the base."
            ) from error


class _Trial:
    """The exact neighbours of some queries, gathered as the vectors stream past."""

    def __init__(self, queries: Vectors, depth: int) -> None:
        self._queries, self._depth = queries, depth
        self._exact = faiss.ResultHeap(len(queries), depth, keep_max=True)

    def add(self, block: Vectors, first: int) -> None:
        scores, rows = faiss.knn(self._queries, block, self._depth, faiss.METRIC_INNER_PRODUCT)
        self._exact.add_result(scores, rows + first)

    def recall(self, index: Any) -> float:
        _, found = index.search(self._queries, self._depth)
        hits = (found[:, :, None] == self._exact.I[:, None, :]).any(axis=1)
        return float(hits.mean())
