"""Measures bare `sea` in a pseudo-terminal of 80×24, with many runs and a long one on top.

python -m benchmarks.home [--runs 2000] [--passages 8000]
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time

from benchmarks.viewer import build
from sea_tui.store.locations import runs_dir
from tests.support.homes import ended_run
from tests.support.terminals import SEA, Terminal


def opening():
    """Seconds until the list shows, and until every row in view has its figures."""
    started = time.perf_counter()
    with Terminal(SEA) as terminal:
        terminal.wait_for("›long")
        listed = time.perf_counter() - started
        terminal.wait_for(lambda: "finished" in terminal.text and "reading" not in terminal.text)
        return listed, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--passages", type=int, default=8000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["SEA_HOME"]:
        short = ended_run("short", age=1)
        for number in range(args.runs - 2):
            shutil.copytree(short, runs_dir() / f"short-{number}")
        build(runs_dir() / "long", args.passages)
        first, *later = [opening() for _ in range(6)]
    print(f"{args.runs:,} runs, the first of {args.passages * 25:,} askings")
    print("first opening:  list {:.2f} s, figures {:.2f} s".format(*first))
    medians = map(statistics.median, zip(*later, strict=True))
    print("median of five: list {:.2f} s, figures {:.2f} s".format(*medians))


if __name__ == "__main__":
    main()
