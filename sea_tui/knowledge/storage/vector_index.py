"""The FAISS index over documents: exact while that is fast, then clustered and quantised."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sea_tui.isolation import Remote
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.storage.manifest import IndexSpec

INDEX_FILE = "index.faiss"

_EXACT_UP_TO = 50_000
_FAISS = f"{__package__}.faiss_side"


def factory_for(choice: str, count: int) -> str:
    """The index_factory string for `auto`, `flat`, `ivf` or such a string itself."""
    name = choice.lower()
    if name == "flat" or (name == "auto" and count <= _EXACT_UP_TO):
        return "Flat"
    if name in ("auto", "ivf"):
        return f"IVF{math.isqrt(count)},SQ8"
    return choice


def check_factory(factory: str, dimensions: int) -> None:
    Remote(_FAISS, "Builder", factory, dimensions)


def build_index(
    path: Path,
    factory: str,
    shape: tuple[int, int],
    blocks: Callable[[], Iterable[Vectors]],
    progress: Callable[[int], None] = lambda _: None,
) -> IndexSpec:
    """Writes the index of the vectors that `blocks()` streams, without holding them all."""
    count, dimensions = shape
    builder = Remote(_FAISS, "Builder", factory, dimensions)
    if wanted := builder.call("sample_wanted"):
        builder.call("train", _sample(blocks(), count, wanted), count)
    for block in blocks():
        progress(builder.call("add", block))
    return IndexSpec(factory, *builder.call("write", os.fsencode(path.absolute())))


class VectorIndex:
    def __init__(self, path: Path) -> None:
        self._reader = Remote(_FAISS, "Reader", os.fsencode(path.absolute()))
        self.ntotal: int = self._reader.call("size")

    def search(self, queries: Vectors, depth: int) -> Any:
        """The scores and the rows of each query's nearest. A row is -1 where there are too few."""
        return self._reader.call("search", queries, depth)

    def vectors(self, rows: Sequence[int]) -> Vectors:
        """As the index holds them, so only nearly where it is quantised."""
        return np.array(self._reader.call("vectors", np.array(rows, np.int64)), np.float32)


def open_index(path: Path) -> VectorIndex:
    return VectorIndex(path)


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
