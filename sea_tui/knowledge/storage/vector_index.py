"""The FAISS index over documents: exact while that is fast, then clustered and quantised."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.storage.manifest import IndexSpec

INDEX_FILE = "index.faiss"

_EXACT_UP_TO = 50_000
_TRAINING_PER_LIST = 40
_QUERIES, _DEPTH = 200, 50
_RECALL = 0.975  # for the trial queries; leaves a margin over 0.95 for others


def factory_for(choice: str, count: int) -> str:
    """The index_factory string for `auto`, `flat`, `ivf` or such a string itself."""
    name = choice.lower()
    if name == "flat" or (name == "auto" and count <= _EXACT_UP_TO):
        return "Flat"
    if name in ("auto", "ivf"):
        return f"IVF{math.isqrt(count)},SQ8"
    return choice


def empty_index(factory: str, dimensions: int) -> Any:
    try:
        return faiss.index_factory(dimensions, factory, faiss.METRIC_INNER_PRODUCT)
    except RuntimeError as error:
        raise _unusable(factory, error) from error


def _unusable(factory: str, error: Exception) -> BadInput:
    cause = str(error).rpartition("failed: ")[2].rpartition(": ")[2].strip()
    return BadInput(
        f"cannot build the index {factory!r}: {cause}. "
        "Give --index auto, flat, ivf or a FAISS factory string that suits the base."
    )


def build_index(
    path: Path,
    factory: str,
    shape: tuple[int, int],
    blocks: Callable[[], Iterable[Vectors]],
    progress: Callable[[int], None] = lambda _: None,
) -> IndexSpec:
    """Writes the index of the vectors that `blocks()` streams, without holding them all.

    An approximate index is tried against exact search, and probes as many lists as it needs.
    """
    count, dimensions = shape
    index = empty_index(factory, dimensions)
    lists = faiss.try_extract_index_ivf(index)
    trial = None
    try:
        if factory != "Flat":
            wanted = max(20_000, _TRAINING_PER_LIST * lists.nlist if lists else 0)
            sample = _sample(blocks(), count, wanted)
            trial = _Trial(sample[:_QUERIES].copy(), min(_DEPTH, count))
            if lists:
                lists.cp.min_points_per_centroid = 1  # or FAISS warns on standard error
            index.train(sample)
            del sample
        for block in blocks():
            if trial:
                trial.add(block, index.ntotal)
            index.add(block)
            progress(index.ntotal)
    except RuntimeError as error:
        raise _unusable(factory, error) from error

    recall = trial.recall(index) if trial else None
    while trial and lists and (recall or 0) < _RECALL and lists.nprobe < lists.nlist:
        lists.nprobe = min(lists.nlist, lists.nprobe + max(4, lists.nprobe // 3))
        before, recall = recall or 0, trial.recall(index)
        if recall - before < 0.0005 and lists.nprobe > lists.nlist // 20:
            break  # what is still missed is lost to quantisation
    with path.open("wb") as file:  # Python's errors name a full disk; those of FAISS do not
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
    return IndexSpec(factory, lists.nprobe if lists else 0, recall and round(recall, 3))


def open_index(path: Path) -> Any:
    return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)


def _sample(blocks: Iterable[Vectors], count: int, wanted: int) -> Vectors:
    """Up to `wanted` of the vectors, in random order."""
    random = np.random.default_rng(0)
    rows = np.sort(random.choice(count, min(count, wanted), replace=False))
    taken, start = [], 0
    for block in blocks:
        low, high = rows.searchsorted([start, start + len(block)])
        taken.append(block[rows[low:high] - start])
        start += len(block)
    sample = np.concatenate(taken)
    random.shuffle(sample)
    return sample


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
