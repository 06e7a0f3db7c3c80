"""What a finding costs in a panel of four, against four separate audits.

python -m benchmarks.panel_cost --kb KB [--calls 600] [--correlation 0.4] [--seeds 3]

The models and prices are those of `benchmarks.dollars`. Each testee gets the same calls in both.
"""

import argparse
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

import sea_tui
from benchmarks.dollars import CORRELATION, SLIP, Fallible
from sea_tui.audit.rates import mean_of
from sea_tui.wording import table
from tests.support.endpoint import Endpoint
from tests.support.world import World

TESTEES = 4
ERROR_RATE = 0.3


class Member(World):
    """On some questions it knows what they all do, and on the rest it has gaps of its own."""

    def __init__(self, name, correlation):
        super().__init__()
        self._name, self._common = name, correlation**0.5

    def _ask(self, user):
        lines = user.split("\n")
        options = sorted(line[3:] for line in lines if line[1:3] == ". ")
        common = random.Random(f"{self._name}{options}").random() < self._common
        mind, spread = "" if common else self._name, 1 / CORRELATION - 1
        shape = ERROR_RATE * spread, (1 - ERROR_RATE) * spread
        difficulty = random.Random(mind + lines[0]).betavariate(*shape)
        knows = random.Random(f"{mind}/{options}").random() > difficulty
        self.knows = lambda _: knows != (random.Random(self._name + user).random() < SLIP)
        return super()._ask(user)


def totals(runs):
    statuses = [run.status() for run in runs]
    return sum(each["spent_usd"] for each in statuses), sum(each["findings"] for each in statuses)


def measure(args, strategy, seed):
    """The dollars and findings of the separate audits, and those of the panel."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        generator = stack.enter_context(Endpoint(Fallible(ERROR_RATE)))
        testees = [
            stack.enter_context(Endpoint(Member(name, args.correlation))).table(model=name)
            for name in (f"openai:model-{number}" for number in range(TESTEES))
        ]
        config = {"generator": generator.table()}
        flags = {"kb": args.kb, "strategy": strategy, "seed": seed, "progress": False}
        apart = [
            sea_tui.run_audit(
                config=config | {"testee": testee},
                budget=f"{args.calls}calls,100usd",
                run=scratch / str(number),
                **flags,
            )
            for number, testee in enumerate(testees)
        ]
        together = sea_tui.run_panel(
            config=config | {"testees": testees},
            budget=f"{TESTEES * args.calls}calls,400usd",
            out=scratch / "panel",
            **flags,
        )
        return *totals(apart), *totals(together.runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--calls", type=int, default=600, help="of each testee")
    parser.add_argument("--correlation", type=float, default=0.4, help="of two testees' errors")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--strategy", nargs="+", default=["adaptive", "survey"])
    args = parser.parse_args()
    rows = [["strategy", "separate", "findings", "panel", "findings", "cost a finding", "by seed"]]
    for strategy in args.strategy:
        runs = [measure(args, strategy, seed) for seed in range(args.seeds)]
        ratios = [(usd / found) / (alone / own) for alone, own, usd, found in runs]
        alone, own, usd, found = (mean_of(each).value for each in zip(*runs, strict=True))
        figures = f"${alone:.2f}", f"{own:.0f}", f"${usd:.2f}", f"{found:.0f}"
        each = " ".join(f"{ratio:.2f}" for ratio in ratios)
        rows.append([strategy, *figures, f"{mean_of(ratios).value:.2f}", each])
    print(table(rows))


if __name__ == "__main__":
    main()
