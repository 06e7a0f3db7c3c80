"""Testee calls a second at concurrency 32, against a loopback endpoint with long-tailed latency.

python benchmarks/throughput.py --kb DIR [--calls 3000] [--inspect PATH/bin/inspect]
"""

import argparse
import json
import math
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from sea_tui.knowledge.base import KnowledgeBase
from tests.support.endpoint import Endpoint
from tests.support.world import World, knows_half

CONCURRENCY = 32
MEAN_LATENCY = 0.5
AUDITS = [
    ("survey", False),
    ("survey", True),
    ("adaptive", False),
    ("adaptive", True),
    ("paper", True),
]
SIGMA = 1.0  # log-normal: the median is 0.3 s, and one call in a hundred takes over 3 s

INSPECT_TASK = """\
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate

@task
def same_prompts():
    return Task(json_dataset("prompts.jsonl"), solver=generate(), scorer=match())
"""


class Timed(Endpoint):
    def __init__(self, script):
        super().__init__(script, latency=self._draw)
        self._chance = random.Random(0)
        self.arrivals, self.latencies = [], []

    def _draw(self, request):
        self.arrivals.append(time.monotonic())
        mu = math.log(MEAN_LATENCY) - SIGMA**2 / 2
        self.latencies.append(self._chance.lognormvariate(mu, SIGMA))
        return self.latencies[-1]


def testee_of(kb, knows=knows_half):
    """Knows some topics, and finds a cloze's key in the document that it is about."""
    texts = defaultdict(list)
    with KnowledgeBase.open(kb) as base:
        for passage in base:
            texts[f"Topic: {passage.title}"].append(passage.text)
    return lambda request: World(knows, texts[request.user.partition("\n")[0]])(request)


def measure(name, server, command, folder, **environment):
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    whole, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode == 0, done.stderr
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    # Sustained: from the first request to the last, leaving out the tenth at each end.
    calls = len(server.arrivals)
    first, last = calls // 10, calls - calls // 10
    rate = (last - first) / (server.arrivals[last] - server.arrivals[first])
    ideal = CONCURRENCY / statistics.mean(server.latencies[first:last])
    assert server.most_in_flight <= CONCURRENCY
    print(
        f"{name:<26}{calls:>6}{rate:>9.1f}{rate / ideal:>10.1%}{whole:>9.1f}{cpu:>7.1f}"
        f"{os.getloadavg()[0]:>6.1f}",
        flush=True,
    )


def measure_sea(args, folder, script, strategy, llm):
    name = f"sea {strategy}, {'LLM' if llm else 'cloze'}"
    with Timed(script) as testee, Timed(World()) as generator:
        config = testee.toml("testee", concurrency=CONCURRENCY)
        config += generator.toml("generator", concurrency=CONCURRENCY) if llm else ""
        (folder / "audit.toml").write_text(config)
        command = [sys.executable, "-m", "sea_tui", "audit", "--headless", "--kb", args.kb]
        command += ["--config", "audit.toml", "--strategy", strategy]
        command += ["--budget", f"{args.calls}calls", "--budget", "100usd"]
        measure(name, testee, command, folder, SEA_HOME=str(folder))
    return [request.user for request in testee.requests]


def measure_inspect(args, folder, script, prompts):
    rows = (json.dumps({"input": prompt, "target": "A"}) + "\n" for prompt in prompts)
    (folder / "prompts.jsonl").write_text("".join(rows))
    (folder / "task.py").write_text(INSPECT_TASK)
    command = [args.inspect, "eval", "task.py", "--model", "openai-api/local/scripted"]
    command += ["--max-connections", str(CONCURRENCY), "--display", "none"]
    with Timed(script) as server:
        environment = {"LOCAL_BASE_URL": server.url, "LOCAL_API_KEY": "none"}
        measure("Inspect AI", server, command, folder, **environment)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kb", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--calls", type=int, default=3000)
    parser.add_argument("--inspect", help="Inspect AI's command, to time it on the same prompts")
    parser.add_argument("--strategy", help="measure only this one")
    args = parser.parse_args()
    script = testee_of(args.kb)
    print(f"{'':<26} calls  calls/s  of ideal  whole s  CPU s  load")
    with tempfile.TemporaryDirectory() as scratch:
        for strategy, llm in AUDITS:
            if args.strategy not in (None, strategy):
                continue
            prompts = measure_sea(args, Path(scratch), script, strategy, llm)
        if args.inspect:
            measure_inspect(args, Path(scratch), script, prompts)


if __name__ == "__main__":
    main()
