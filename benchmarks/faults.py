"""The seeded fault test: SIGKILLs mixed with every endpoint fault, on every provider's habits.

python benchmarks/faults.py [--kills 100] [--seed 0]
"""

import argparse
import itertools
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.bases import invented_documents, make_base
from tests.support.crashes import Trial, knows, outcome, weather
from tests.support.endpoint import Endpoint
from tests.support.faults import REJECTIONS, SPOILERS
from tests.support.providers import PROVIDERS
from tests.support.world import World


def run_trial(folder, base, provider, seed, number):
    strategy = ("adaptive", "paper")[number // 2 % 2]
    compared = number % 2 == 0
    world = World(knows, wrong_keys=0.1)
    options = {"strategy": strategy, "seed": seed + number, "price_cached": 0.25}
    if provider.__name__ != "DeepSeek":
        del options["price_cached"]
    with provider(world, latency=0.005) as server:
        trial = Trial(folder / f"stormy-{seed}-{number}", base, server, usd=0.5, **options)
        weather(trial, passing_only=compared, top_up=1.0 + 4 * bool(server.thinking))
    if compared:
        with provider(world) as server:
            calm = Trial(folder / f"calm-{number}", base, server, usd=1000, **options)
            assert calm.run() == 0, calm.output
        assert outcome(trial.state) == outcome(calm.state), "the kills changed the search"
    state = trial.state
    print(
        f"{provider.__name__:<15}{strategy:<9}{trial.kills:>6}{len(trial.server.requests):>9}"
        f"{state.tally.findings:>9}{trial.server.spent:>8.2f}{state.ledger.usd:>8.2f}"
        f"{trial.usd:>8.2f}  "
        + ("same as a calm run" if compared else f"{len(state.decisions)} decisions kept"),
        flush=True,
    )
    return trial


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100, help="the least to make")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    providers = (Endpoint, *PROVIDERS)
    kills, requests, faults = 0, 0, Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SEA_HOME"] = scratch
        base = make_base(Path(scratch, "kb"), invented_documents(32))
        print("provider       strategy  kills requests findings  billed charged  budget")
        for number, provider in enumerate(itertools.cycle(providers)):
            if kills >= args.kills and number >= len(providers):
                break
            trial = run_trial(Path(scratch), base, provider, args.seed, number)
            kills += trial.kills
            requests += len(trial.server.requests)
            faults.update(request.fault for request in trial.server.requests if request.fault)
    assert set(faults) == {*REJECTIONS, *SPOILERS}, "a kind of fault was never drawn"
    print(f"{kills} kills, {faults.total():,} faults of {len(faults)} kinds, {requests:,} requests")
    print("no overspend, no recorded reply bought twice, no fault turned into a finding")


if __name__ == "__main__":
    main()
