"""`sea bench planning`: the time and memory that planning takes as a run grows."""

import argparse
import json
import statistics
import sys

from sea_tui.audit.strategies import DEFAULT_STRATEGY, SELF_SUFFICIENT
from sea_tui.cli.bench import positive
from sea_tui.errors import BadInput

_PARTS = 4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kb", required=True, metavar="DIR", help="a knowledge base")
    parser.add_argument("--passages", type=positive, default=8000, metavar="N", help="to pick")
    parser.add_argument("--strategy", choices=SELF_SUFFICIENT, default=DEFAULT_STRATEGY)
    parser.add_argument("--json", action="store_true", help="every step")


def run(args: argparse.Namespace) -> None:
    from sea_tui.audit.settings import SearchSettings, Settings
    from sea_tui.bench.planning import timed_steps
    from sea_tui.knowledge.base import KnowledgeBase
    from sea_tui.wording import table

    steps = []
    with KnowledgeBase.open(args.kb) as kb:
        if len(kb) <= args.passages:
            raise BadInput(f"the base has {len(kb):,} passages; give --passages a smaller number")
        for step in timed_steps(kb, Settings(search=SearchSettings(args.strategy)), args.passages):
            steps.append(step)
            if len(steps) % 50 == 0:
                print(f"{step.passages:,} passages picked", file=sys.stderr)
    resumed = steps.pop()
    if args.json:
        print(json.dumps({"steps": [s._asdict() for s in steps], "resumed": resumed._asdict()}))
        return
    size = -(-len(steps) // _PARTS)
    parts = [steps[start : start + size] for start in range(0, len(steps), size)]
    named = [(f"{part[0].passages:,}-{part[-1].passages:,}", part) for part in parts]
    rows = [["passages", "median s", "slowest s", "median CPU s", "slowest CPU s", "peak MB"]]
    for name, part in [*named, ("after a resume", [resumed])]:
        times = [step.seconds for step in part], [step.cpu_seconds for step in part]
        cells = [f"{pick(each):.2f}" for each in times for pick in (statistics.median, max)]
        rows.append([name, *cells, f"{part[-1].peak_megabytes:.0f}"])
    print(table(rows))
