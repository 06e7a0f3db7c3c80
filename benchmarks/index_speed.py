"""`sea index`, whole command, against plain sentence-transformers MiniLM with FAISS.

python benchmarks/index_speed.py ../shared/data/corpora/wikipedia.jsonl.gz --sample 2000
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sea_tui.knowledge.documents import Columns
from sea_tui.knowledge.embedding.spec import ENGLISH
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.readers import read_documents


def time_sea(corpus: Path, cold: bool) -> tuple[float, float]:
    """Wall and CPU seconds. A cold run has the model on disk but no table distilled from it."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "sea_tui", "index", str(corpus), "--kb", f"{scratch}/kb"]
        environment = os.environ | ({"SEA_CACHE": f"{scratch}/cache"} if cold else {})
        before, began = os.times(), time.perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        wall, after = time.perf_counter() - began, os.times()
    return wall, sum(after[2:4]) - sum(before[2:4])


def time_baseline(abstracts: list[str]) -> tuple[float, float]:
    """Embedding and adding only: importing, loading the model and reading are not counted."""
    import faiss
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENGLISH, device="cpu")
    cpu, began = time.process_time(), time.perf_counter()
    vectors = model.encode(abstracts, normalize_embeddings=True)
    faiss.IndexFlatIP(vectors.shape[1]).add(vectors)
    return time.perf_counter() - began, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, help="time the baseline on this many, and scale up")
    args = parser.parse_args()

    documents = read_documents(args.corpus, Columns(), print)
    abstracts = [f"{document.title}. {split(document).abstract}" for document in documents]
    sample = random.Random(0).sample(abstracts, args.sample or len(abstracts))
    wall, cpu = (seconds * len(abstracts) / len(sample) for seconds in time_baseline(sample))
    print(f"baseline, {len(sample):,} of {len(abstracts):,}: {wall:.0f} s wall, {cpu:.0f} s CPU")
    for label, cold, runs in (("first use", True, 1), ("table cached", False, 3)):
        timings = [time_sea(args.corpus, cold) for _ in range(runs)]
        ours, ours_cpu = map(statistics.median, zip(*timings, strict=True))
        print(
            f"sea index, {label}: {ours:.1f} s wall ({wall / ours:.1f}x), "
            f"{ours_cpu:.1f} s CPU ({cpu / ours_cpu:.1f}x); load {os.getloadavg()[0]:.1f}"
        )


if __name__ == "__main__":
    main()
