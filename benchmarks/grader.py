"""How the built-in grader does on recorded replies, on the half used in tuning and on the other.

python benchmarks/grader.py ../shared/data/replies
"""

import argparse
import gzip
import json
import time
import zlib
from collections import Counter
from pathlib import Path
from statistics import median

from sea_tui import grade


def rows_of(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def halves(rows):
    """Split by question, so that no reply to a held-out question was seen in tuning."""
    odd = [zlib.crc32(row["question"].encode()) % 2 for row in rows]
    return [[row for row, side in zip(rows, odd, strict=True) if side == n] for n in (0, 1)]


def short_answers(folder):
    return [
        Counter(
            (row["label"], grade(row["question"], row["answers"], row["reply"])) for row in half
        )
        for half in halves(rows_of(folder / "short-answers.jsonl.gz"))
    ]


def free_response(folder):
    """Each row is a question of its own, with the accepted answers separated by slashes."""
    rows = rows_of(folder / "free-response.jsonl.gz")
    return [
        Counter(
            (
                "right" if row["correct"] else "wrong",
                grade(row["question"], row["answer"].split("/"), row["reply"]),
            )
            for row in half
        )
        for half in (rows[::2], rows[1::2])
    ]


def rag(folder):
    """People rated faithfulness and completeness from 1 to 4. The key is a reference reply."""

    def outcome(row):
        rating = min(median(row["ratings"][each]) for each in ("faithfulness", "completeness"))
        if row["answerability"] == "UNANSWERABLE":
            label = "declined" if rating >= 3 else "wrong"
            return label, grade(row["question"], [], row["reply"])
        label = "right" if rating >= 3 else "wrong"
        return label, grade(row["question"], row["answer"], row["reply"])

    rows = rows_of(folder / "rag.jsonl.gz")
    questions = [row for row in rows if row["answerability"] != "CONVERSATIONAL"]
    return [Counter(map(outcome, half)) for half in halves(questions)]


def summary(outcomes):
    """`outcomes` counts pairs of a label and a verdict."""

    def share(part, whole):
        return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")

    labels, verdicts = Counter(), Counter()
    for (label, verdict), count in outcomes.items():
        labels[label] += count
        verdicts[verdict] += count
    return (
        f"'wrong' is true {share(outcomes['wrong', 'wrong'], verdicts['wrong'])}; "
        f"'right' is true {share(outcomes['right', 'right'], verdicts['right'])}; "
        f"unscored {share(verdicts[None], outcomes.total())}; "
        f"misses caught {share(outcomes['wrong', 'wrong'], labels['wrong'])}; "
        f"declines recognised {share(outcomes['declined', 'declined'], labels['declined'])}; "
        f"right answers called declined {outcomes['right', 'declined']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="keep the held-out half unseen")
    args = parser.parse_args()
    for measure in (short_answers, free_response, rag):
        names = ["tuning"] if args.tuning else ["tuning", "held out"]
        for name, outcomes in zip(names, measure(args.folder), strict=False):
            print(f"{measure.__name__}, {name}: {summary(outcomes)}")
    for size in (2_000, 20_000, 2_000_000):
        reply = ("The cache is kept for 30 days, unless `--refresh` is given. " * size)[:size]
        start = time.process_time()
        grade("Which flag turns the cache off?", "--no-cache", reply)
        print(f"{size:,} characters: {(time.process_time() - start) * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    main()
