"""The approximate index: its recall on real embeddings, and its cost at any number of vectors.

python benchmarks/index_vectors.py KB            # the passages of a base, embedded
python benchmarks/index_vectors.py KB 7100000    # that many blends of those embeddings

Recall is measured on held-out passages, not on those that tuned the index.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import faiss
import numpy as np
from usage import cpu_seconds, peak_bytes

from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.embedding.spec import unit_rows
from sea_tui.knowledge.storage.vector_index import build_index, factory_for, open_index

QUERIES, DEPTH, BLOCK = 400, 50, 32_768


def blends(real: Vectors, count: int) -> Iterator[Vectors]:
    """Each is a real vector with a share of another, so they cluster as real ones do."""
    chance = np.random.default_rng(0)
    for start in range(0, count, BLOCK):
        first, second = chance.integers(len(real), size=(2, min(BLOCK, count - start)))
        yield unit_rows(real[first] + np.float32(0.6) * real[second])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("count", type=int, nargs="?")
    args = parser.parse_args()
    with KnowledgeBase.open(args.base) as base:
        embedded = base.vectors(list(base.shuffled("vectors")))
    queries, real = embedded[:QUERIES], embedded[QUERIES:]
    count = args.count or len(real)

    def blocks() -> Iterator[Vectors]:
        return blends(real, count) if args.count else iter([real])

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "index")
        began, cpu = time.perf_counter(), cpu_seconds()
        spec = build_index(path, factory_for("ivf", count), (count, real.shape[1]), blocks)
        print(
            f"{count:,} vectors, {spec}: built in {time.perf_counter() - began:.0f} s wall, "
            f"{cpu_seconds() - cpu:.0f} s CPU; file {path.stat().st_size / 1e9:.2f} GB, peak "
            f"{peak_bytes() / 1e9:.2f} GB; "
            f"load {os.getloadavg()[0]:.1f}",
            flush=True,
        )
        began = time.perf_counter()
        index = open_index(path)
        print(f"open: {time.perf_counter() - began:.3f} s")
        began, cpu = time.perf_counter(), cpu_seconds()
        steps = np.split(queries, QUERIES // 40)
        found = np.concatenate([index.search(step, DEPTH)[1] for step in steps])
        print(
            f"40 queries: {(time.perf_counter() - began) / len(steps):.3f} s wall, "
            f"{(cpu_seconds() - cpu) / len(steps):.3f} s CPU"
        )

    exact, start = faiss.ResultHeap(QUERIES, DEPTH, keep_max=True), 0
    for block in blocks():
        scores, rows = faiss.knn(queries, block, DEPTH, faiss.METRIC_INNER_PRODUCT)
        exact.add_result(scores, rows + start)
        start += len(block)
    hits = sum(len(np.intersect1d(a, b)) for a, b in zip(found, exact.I, strict=True))
    print(f"recall@{DEPTH}: {hits / found.size:.3f}")


if __name__ == "__main__":
    main()
