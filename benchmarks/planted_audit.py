"""A whole audit against a loopback testee with planted topics, beside the simulation of it.

python -m benchmarks.planted_audit --kb DIR --out DIR [--seed 0] [--calls 3000] [--tier batch]
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from sea_tui.audit.values import LETTERS
from sea_tui.bench.planted import testee
from sea_tui.bench.planted.scoring import Bench
from sea_tui.engine import preflight
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.store.run import Run
from tests.support.audits import run_headless
from tests.support.tiers import Tiered
from tests.support.world import World


def mind(kb, lacks):
    """It looks a cloze's key up in the document, and guesses at a fact that it lacks."""
    titled = defaultdict(list)
    for number in range(kb.document_count):
        titled[f"Topic: {kb.opening(number).title}"].append(number)

    def reply(request):
        topic, _, rest = request.user.partition("\n")
        numbers, stem = titled[topic], rest.partition("\nA. ")[0]
        if random.Random(stem).random() < lacks[numbers[0]]:
            return random.Random(request.user).choice(LETTERS[:4])
        texts = [each.text for number in numbers for each in kb.passages_of(number)]
        return World(lambda title: True, texts)(request)

    return reply


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kb", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--calls", type=int, default=3000)
    parser.add_argument("--tier", help="of the audit's testee; the simulation has none")
    args = parser.parse_args()
    world, keys = (
        testee.World(),
        {"kb": args.kb, "seed": args.seed, "budget": {"calls": args.calls}},
    )
    with KnowledgeBase.open(args.kb) as kb:
        bench = Bench(kb, preflight.resolve(keys))
        sizes = world.sizes(kb.document_count)
        topics = bench.catalogue.plant(world.by, world.topics, sizes, args.seed, "reporting")
        with Tiered(mind(kb, testee.ignorance(kb, world, topics, args.seed))) as server:
            settings = preflight.resolve(keys | {"testee": server.table(tier=args.tier)})
            with Run.create(settings, args.out) as run:
                run_headless(run, quiet=True)
        print("audit     ", bench.score(run.state, topics, run.state.ledger.testee_calls))
        print("round trips", run.state.shipping.trips)
        print("simulation", bench.trial(world, topics, settings, args.calls).curve[-1])


if __name__ == "__main__":
    main()
