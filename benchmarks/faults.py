"""The seeded fault test: SIGKILLs, endpoint faults and folder accidents, on every kind of testee.

python benchmarks/faults.py [--kills 1000] [--seed 0] [--life 16] [--jobs 2] [--only TRIAL]
"""

import argparse
import itertools
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.accidents import ACCIDENTS
from tests.support.assistants import Assistant
from tests.support.bases import invented_documents, make_base
from tests.support.books import knows, manner
from tests.support.crashes import Trial, outcome, weather
from tests.support.endpoint import Endpoint
from tests.support.faults import REJECTIONS, SPOILERS
from tests.support.providers import PROVIDERS, DeepSeek
from tests.support.systems import KINDS
from tests.support.tiers import Tiered
from tests.support.world import World

DOCUMENTS = invented_documents(32)
TIERS = ("flex", "batch")  # each for every role
TESTEES = [(kind, Endpoint) for kind in KINDS] + [("endpoint", p) for p in (Endpoint, *PROVIDERS)]
TESTEES += [(tier, Tiered) for tier in TIERS]
STRATEGIES = ("survey", "adaptive", "survey", "adaptive", "adaptive", "survey", "paper")


def run_trial(scratch, number, seed, life):
    """Its counts. Strategies, kinds of question and testees each take turns."""
    testee, provider = TESTEES[number % len(TESTEES)]
    strategy, ask = STRATEGIES[number % len(STRATEGIES)], "open" if number % 3 == 1 else "choice"
    compared = (number + number // len(TESTEES)) % 2 == 0
    if ask == "open":
        world = Assistant([each["text"] for each in DOCUMENTS], manner)
    else:
        world = World(knows, wrong_keys=0.1)
    options = {"strategy": strategy, "ask": ask, "seed": seed + number}
    options |= {"price_cached": 0.25} if provider is DeepSeek else {}
    name = provider.__name__ if testee == "endpoint" else testee
    if testee in TIERS:
        testee, options["tier"] = "endpoint", testee
    folder = scratch / f"stormy-{seed}-{number}"
    os.environ["SEA_HOME"] = str(folder / "home")
    with provider(world, latency=0.005) as server:
        stormy = {"testee": testee, "usd": 0.5, "life": life, "other_base": scratch / "other"}
        trial = Trial(folder, scratch / "kb", server, **stormy, **options)
        dear = server.thinking or server.price_out > 10
        weather(trial, passing_only=compared, top_up=5.0 if dear else 1.0, accident_every=6)
    if compared:
        with provider(world) as calm_server:
            calm = Trial(folder / "calm", trial.base, calm_server, usd=1000, timeout=60, **options)
            assert calm.run() == 0, calm.output
        assert outcome(trial.state) == outcome(calm.state), "the kills changed the search"
    state = trial.state
    print(
        f"{number:>5} {name:<18}{strategy:<9}{ask:<7}{trial.kills:>5}{trial.accidents.total():>10}"
        f"{len(server.requests):>9}{state.tally.findings:>9}{server.spent:>8.2f}"
        f"{state.ledger.usd:>8.2f}{trial.usd:>8.2f}  "
        + ("same as a calm run" if compared else f"{len(state.decisions)} decisions kept"),
        flush=True,
    )
    shutil.rmtree(folder, ignore_errors=True)
    faults = Counter(request.fault for request in server.requests if request.fault)
    faults += Counter({f"batch {stage}": kills for stage, kills in trial.stages.items()})
    return Counter(kills=trial.kills, requests=len(server.requests)) + trial.accidents + faults


def run_trials(scratch, args):
    """The counts of the trials that passed, and the numbers of those that failed."""
    counts, failed, running = Counter(), [], {}
    numbers = iter(args.only or itertools.count())

    def wanted(number):
        return args.only or number < len(TESTEES) or (counts["kills"] < args.kills and not failed)

    with ProcessPoolExecutor(args.jobs) as pool:
        while True:
            for number in filter(wanted, itertools.islice(numbers, args.jobs - len(running))):
                running[pool.submit(run_trial, scratch, number, args.seed, args.life)] = number
            if not running:
                return counts, failed
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                number = running.pop(future)
                if error := future.exception():
                    failed.append(number)
                    print(f"{number:>5} FAILED", *traceback.format_exception(error), flush=True)
                else:
                    counts += future.result() + Counter(trials=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000, help="the least to make")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--life", type=int, default=16, help="the most requests before a kill")
    parser.add_argument("--jobs", type=int, default=2, help="trials at a time")
    parser.add_argument("--only", type=int, nargs="+", metavar="TRIAL", help="repeat these alone")
    args = parser.parse_args()
    scratch = Path(tempfile.mkdtemp()).resolve()
    os.environ["SEA_HOME"] = str(scratch)
    make_base(scratch / "kb", DOCUMENTS)
    make_base(scratch / "other", invented_documents(32, seed=1))
    print(
        "trial testee            strategy ask    kills accidents requests findings"
        "  billed charged  budget",
        flush=True,
    )
    counts, failed = run_trials(scratch, args)
    if failed:
        sys.exit(f"trials {failed} failed; their runs are in {scratch}")
    shutil.rmtree(scratch)
    faults = {name: counts[name] for name in (*REJECTIONS, *SPOILERS)}
    accidents = {each.__name__: counts[each.__name__] for each in ACCIDENTS}
    assert args.only or all((faults | accidents).values()), "a kind of fault was never drawn"
    print(f"{counts['trials']} trials, {counts['kills']:,} kills, {counts['requests']:,} requests")
    print(f"{sum(faults.values()):,} faults of {len(faults)} kinds")
    print(f"{sum(accidents.values())} accidents: {accidents}")
    if stages := {name: kills for name, kills in counts.items() if name.startswith("batch ")}:
        print(f"kills with a batch out: {stages}")
    print("no overspend, no recorded reply bought twice, no false finding, no unreadable run")


if __name__ == "__main__":
    main()
