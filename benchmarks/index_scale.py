"""Indexing, opening and retrieval on documents derived from a real corpus.

python benchmarks/index_scale.py ../shared/data/corpora/wikipedia.jsonl.gz 100000 1000000

A derived document is a run of one to five real paragraphs under its article's title, less one
word in thirty, so that no two are duplicates. Everything is written to a temporary folder.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from usage import cpu_seconds

from sea_tui.knowledge.documents import Columns
from sea_tui.knowledge.readers import read_documents


def derive(corpus: Path, count: int, target: Path) -> None:
    chance = random.Random(0)
    articles = [
        (document, [paragraph.split() for paragraph in document.text.split("\n\n")])
        for document in read_documents(corpus, Columns(), print)
    ]
    weights = [len(paragraphs) for _, paragraphs in articles]
    with target.open("w") as file:
        for number, (document, paragraphs) in enumerate(chance.choices(articles, weights, k=count)):
            start = chance.randrange(max(1, len(paragraphs) - 2))
            run = [list(words) for words in paragraphs[start : start + chance.randint(1, 5)]]
            for words in run:
                for _ in range(len(words) // 30):
                    del words[chance.randrange(len(words) - 1)]
            text = f"Entry {number}. " + "\n\n".join(map(" ".join, run))
            row = {"title": document.title, "text": text, "category": document.category}
            file.write(json.dumps(row) + "\n")


def index(source: Path, base: Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds, and the peak resident bytes of all its processes together."""
    command = [sys.executable, "-m", "sea_tui", "index", str(source), "--kb", str(base)]
    before, began, peak = os.times(), time.perf_counter(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4]), peak


def use(base: str) -> None:
    """Runs in a new process, so that imports count and nothing is cached in it."""
    began, cpu = time.perf_counter(), cpu_seconds()
    from sea_tui.knowledge.base import KnowledgeBase

    kb = KnowledgeBase.open(base)
    print(f"open: {time.perf_counter() - began:.2f} s wall, {cpu_seconds() - cpu:.2f} s CPU")
    for step in range(5):
        sources = kb.sample(40, f"step {step}")
        began, cpu = time.perf_counter(), cpu_seconds()
        kb.neighbours(sources, 50)
        print(
            f"40 sources, step {step + 1}: {time.perf_counter() - began:.2f} s wall, "
            f"{cpu_seconds() - cpu:.2f} s CPU"
        )


def main() -> None:
    if sys.argv[1:2] == ["--use"]:
        return use(sys.argv[2])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("counts", type=int, nargs="+")
    args = parser.parse_args()
    for count in args.counts:
        with tempfile.TemporaryDirectory() as scratch:
            source, base = Path(scratch, "derived.jsonl"), Path(scratch, "kb")
            derive(args.corpus, count, source)
            wall, cpu, peak = index(source, base)
            print(
                f"{count:,} documents of {source.stat().st_size // count:,} bytes: {wall:.0f} s "
                f"wall ({count / wall:,.0f} a second), {cpu:.0f} s CPU, peak {peak / 1e9:.2f} GB; "
                f"load {os.getloadavg()[0]:.1f}",
                flush=True,
            )
            subprocess.run([sys.executable, __file__, "--use", str(base)], check=True)


if __name__ == "__main__":
    main()
