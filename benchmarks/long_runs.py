"""The engine's CPU time for each call, and its memory, through each fifth of a long audit.

python benchmarks/long_runs.py --kb DIR [--calls 30000] [--strategy survey adaptive] [--cloze]

The testee and the generator are free loopback endpoints that answer at once. `--cloze` takes
longer, and its own work would hide some growth. The figures are for each testee call; they include
the engine's side processes, and leave out its start.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.throughput import testee_of
from sea_tui.knowledge.base import KnowledgeBase
from tests.support.endpoint import Endpoint
from tests.support.world import World

PARTS = 5
FREE = {"price_in": 0, "price_out": 0}
WEAK_CATEGORIES = 2
MISSED = {False: 20, True: 70}  # per cent of documents, by whether their category is weak


def knowledge_of(kb):
    """Whether the testee knows a title. It has weak areas, so that a search has work to do."""
    with KnowledgeBase.open(kb) as base:
        categories = {first.title: first.category for first, _ in base.openings()}
    weak = sorted(set(categories.values()))[:WEAK_CATEGORIES]
    return lambda title: zlib.crc32(title.encode()) % 100 >= MISSED[categories.get(title) in weak]


def usage(engine):
    """CPU seconds so far, and resident bytes."""
    processes = [engine, *engine.children(recursive=True)]
    return (
        sum(sum(each.cpu_times()[:2]) for each in processes),
        sum(each.memory_info().rss for each in processes),
    )


def measure(args, folder, script, strategy):
    part, cpu = args.calls // PARTS, []

    def sample(request):
        """It runs while the engine waits for this call, so the engine is still there."""
        done = request.number + 1
        if done == 1 or done % part == 0:
            seconds, memory = usage(engine)
            each = f"{1000 * (seconds - cpu[-1]) / part:.1f}" if cpu else "-"
            cpu.append(seconds)
            print(f"{strategy:<10}{done:>7,}{each:>15}{memory / 1e6:>11.0f}", flush=True)

    with Endpoint(script, faults=sample, **FREE) as server, Endpoint(**FREE) as generator:
        config = server.toml("testee") + ("" if args.cloze else generator.toml("generator"))
        (folder / "audit.toml").write_text(config)
        command = [sys.executable, "-m", "sea_tui", "audit", "--headless", "--kb", args.kb]
        command += ["--config", folder / "audit.toml", "--strategy", strategy]
        command += ["--budget", f"{args.calls}calls"]
        engine = psutil.Popen(
            command,
            env=os.environ | {"SEA_HOME": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        output = engine.communicate()[0]
    assert engine.returncode == 0 and len(server.requests) == args.calls, output[-2000:]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kb", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--calls", type=int, default=30_000)
    parser.add_argument("--strategy", nargs="+", default=["survey", "adaptive"])
    parser.add_argument("--cloze", action="store_true", help="as the generator")
    args = parser.parse_args()
    knows = knowledge_of(args.kb)
    script = testee_of(args.kb, knows) if args.cloze else World(knows)
    print("strategy    calls  CPU ms a call  memory MB", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for strategy in args.strategy:
            measure(args, Path(scratch), script, strategy)


if __name__ == "__main__":
    main()
