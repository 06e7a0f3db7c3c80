"""Compares sea's static table with model2vec's: python benchmarks/index_tables.py CORPUS

Each article's last passage is a query, and the right result is that article's opening.
It needs `pip install 'model2vec[distill]'`.
"""

import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from model2vec.distill import distill

from sea_tui.knowledge.documents import Columns
from sea_tui.knowledge.embedding import open_embedder
from sea_tui.knowledge.embedding.spec import ENGLISH, unit_rows
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.readers import read_documents

ARTICLES = 4000
TABLES = {
    "sea, from MiniLM": lambda: open_embedder("static").embed,
    "model2vec, from MiniLM": lambda: distill(ENGLISH).encode,
}


def main() -> None:
    articles = map(split, read_documents(Path(sys.argv[1]), Columns(), print))
    articles = list(islice((a for a in articles if len(a.passages) > 1), ARTICLES))
    openings = [f"{a.passages[0].title}. {a.abstract}" for a in articles]
    queries = [a.passages[-1].text for a in articles]
    print(f"{'table':28}{'texts/CPU s':>12}{'recall@1':>10}{'recall@10':>10}")
    for name, load in TABLES.items():
        embed = load()
        start = time.process_time()
        vectors = unit_rows(np.array(embed(openings + queries), np.float32))
        rate = len(vectors) / (time.process_time() - start)
        scores = vectors[len(openings) :] @ vectors[: len(openings)].T
        ahead = (scores > scores.diagonal()[:, None]).sum(axis=1)
        print(f"{name:28}{rate:12,.0f}{(ahead < 1).mean():10.3f}{(ahead < 10).mean():10.3f}")


if __name__ == "__main__":
    main()
