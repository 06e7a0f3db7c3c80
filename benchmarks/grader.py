"""How often the free-response grader agrees with people (EVOUNA, Wang et al.).

python benchmarks/grader.py ../shared/data/replies/free-response.jsonl.gz
"""

import argparse
import gzip
import json
from collections import Counter

from sea_tui.questions.open.grading import grade


def graded(row):
    """A row lists every accepted answer, separated by slashes. Unscored counts as not correct."""
    return grade(row["question"], row["answer"].split("/"), row["reply"]) == "right"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file")
    with gzip.open(parser.parse_args().file, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for name, part in (("tuning half", rows[::2]), ("held-out half", rows[1::2]), ("all", rows)):
        outcomes = Counter((graded(row), row["correct"]) for row in part)
        agreement = (outcomes[True, True] + outcomes[False, False]) / len(part)
        lazy = sum(row["correct"] for row in part) / len(part)
        print(
            f"{name}: {agreement:.1%} of {len(part)}; too strict on {outcomes[False, True]}, "
            f"too lenient on {outcomes[True, False]}; always saying correct gives {lazy:.1%}"
        )


if __name__ == "__main__":
    main()
