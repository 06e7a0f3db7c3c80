"""Whole audits of a base of pictures, against a loopback testee with weak categories planted.

python -m benchmarks.planted_pictures --kb DIR [--weak 3] [--seeds 10] [--simulated]
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from sea_tui import run_audit
from sea_tui.audit.leads.outlook import CHANCE
from sea_tui.audit.leads.view import leads_of
from sea_tui.bench.planted.simulation import Simulation
from sea_tui.engine import preflight
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search.survey.strategy import Survey
from sea_tui.store.pictures import id_of
from sea_tui.store.run import Run
from tests.support.collections import options_of
from tests.support.endpoint import Endpoint


def miss_rate(passage, weak, args):
    return args.weak_rate if passage.category in weak else args.base_rate


def mind(passages, weak, args, seed):
    """It knows a picture by its bytes, and either names it or always picks a wrong option."""

    def reply(request):
        text, picture = request.user, request.picture
        options = options_of(text)
        if picture is None:
            return random.Random(text).choice(list(options))
        passage = passages[id_of(picture)]
        knows = random.Random(f"{seed}/{passage.id}").random() >= miss_rate(passage, weak, args)
        return next(k for k, option in options.items() if (option == passage.label) == knows)

    return reply


def audited(kb, weak, args, seed):
    script = mind({each.picture.id: each for each in kb}, weak, args, seed)
    with tempfile.TemporaryDirectory() as home, Endpoint(script) as server:
        os.environ["SEA_HOME"], folder = home, Path(home, "run")
        config = {"testee": server.table(price_in=0, price_out=0), "seed": seed}
        budget = f"{args.calls}calls"
        run_audit(kb=args.kb, config=config, budget=budget, run=folder, progress=False)
        with Run(folder, read_only=True) as run:
            return run.state


def simulated(kb, weak, args, seed):
    """The same search and rules. This testee guesses where it does not know."""
    settings = preflight.resolve({"kb": args.kb, "seed": seed})
    run = Simulation(settings, lambda passage: miss_rate(passage, weak, args) / CHANCE)
    list(run.steps(Survey(kb, settings), args.calls))
    return run.state


def score(state, weak, sizes):
    """An area is true if most of its pictures are of weak categories, and then confirms those of
    which it holds a quarter."""
    found, false, names = set(), 0, []
    for lead in (each for each in leads_of(state) if each.confirmed):
        held = Counter(state.nodes[each].pick.passage.category for each in lead.passages)
        names.append(lead.name)
        if 2 * sum(held[each] for each in weak) > held.total():
            found |= {each for each in weak if 4 * held[each] >= sizes[each]}
        else:
            false += 1
    return len(found), false, names


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kb", required=True)
    parser.add_argument("--weak", type=int, default=3, help="categories to plant")
    parser.add_argument("--sizes", type=int, nargs=2, default=(30, 10**9), help="their pictures")
    parser.add_argument("--base-rate", type=float, default=0.15)
    parser.add_argument("--weak-rate", type=float, default=0.75)
    parser.add_argument("--calls", type=int, default=600)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--simulated", action="store_true", help="with no engine, and quickly")
    args = parser.parse_args()
    kb = KnowledgeBase.open(args.kb)
    sizes = Counter(each.category for each in kb)
    eligible = sorted(name for name, n in sizes.items() if args.sizes[0] <= n <= args.sizes[1])
    totals = Counter()
    for seed in range(args.first_seed, args.first_seed + args.seeds):
        weak = random.Random(seed).sample(eligible, args.weak)
        state = (simulated if args.simulated else audited)(kb, weak, args, seed)
        found, false, names = score(state, weak, sizes)
        totals.update(found=found, false=false)
        print(f"seed {seed}: {found} of {weak}, {false} false; confirmed {names}", flush=True)
    planted = args.weak * args.seeds
    print(f"{totals['found']} of {planted} confirmed; {totals['false']} false areas")


if __name__ == "__main__":
    main()
