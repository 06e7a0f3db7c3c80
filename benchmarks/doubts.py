"""How well models' agreement on a wrong option ranks flawed questions, on MMLU-Redux.

python -m benchmarks.doubts ../shared/data/questions/mmlu-redux.jsonl.gz
"""

import gzip
import json
import random
import statistics
import sys

from sklearn.metrics import roc_auc_score

from sea_tui.audit.sharing import agreement_on_a_miss
from sea_tui.wording import table

PANELS = 50


def measure(rows, models):
    """Among the questions that at least one of `models` missed, which are what gets reviewed."""
    scored = [
        (agreement_on_a_miss([row["choice"].get(m) for m in models], row["key"])[0], row["flawed"])
        for row in rows
    ]
    agreeing, flawed = zip(*(each for each in scored if each[0]), strict=True)
    doubted = [bad for count, bad in scored if count > len(models) / 2]
    shares = statistics.mean(flawed), statistics.mean(doubted), sum(doubted) / sum(flawed)
    return len(doubted), *shares, roc_auc_score(flawed, agreeing)


def main(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    rows = [
        row | {"key": "ABCD"[row["answer_index"]], "flawed": row["label"] != "good"} for row in rows
    ]
    models, chance = sorted({model for row in rows for model in row["choice"]}), random.Random(0)
    lines = [["models", "doubted", "flawed: of all missed", "of doubted", "flaws found", "AUC"]]
    for size in (3, 4, 8, len(models)):
        draws = PANELS if size < len(models) else 1
        panels = [measure(rows, chance.sample(models, size)) for _ in range(draws)]
        count, *shares, auc = map(statistics.mean, zip(*panels, strict=True))
        lines.append([str(size), f"{count:.0f}", *(f"{each:.0%}" for each in shares), f"{auc:.2f}"])
    print(table(lines))


if __name__ == "__main__":
    main(sys.argv[1])
