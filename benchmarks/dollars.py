"""Findings per dollar with an LLM generator, priced as gpt-4o.

    python -m benchmarks.dollars --kb KB

The engine, prompts, checks and passages are real. The models are a script behind a loopback
endpoint, which bills four bytes as a token. Each document gets a difficulty by chance, so the
search can learn which documents are hard, but nothing about their subjects.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from sea_tui.audit.events import CallReserved, CallSettled
from sea_tui.cli.main import main as sea
from sea_tui.store.run import Run
from tests.support.endpoint import Endpoint
from tests.support.world import World

CORRELATION = 0.2  # between two questions on one document
SLIP = 0.05  # the chance that one asking goes the other way
ARMS = ("paper", "random-once", "adaptive")


class Fallible(World):
    def __init__(self, error_rate: float) -> None:
        super().__init__()
        spread = 1 / CORRELATION - 1
        self._shape = error_rate * spread, (1 - error_rate) * spread

    def _ask(self, user: str) -> str:
        lines = user.split("\n")
        difficulty = random.Random(lines[0]).betavariate(*self._shape)
        options = sorted(line[3:] for line in lines if line[1:3] == ". ")
        knows = random.Random(repr(options)).random() > difficulty
        self.knows = lambda _: knows != (random.Random(user).random() < SLIP)
        return str(super()._ask(user))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--budget", default="2usd", help="of each audit")
    parser.add_argument("--seeds", default="3")
    parser.add_argument("--error-rate", type=float, default=0.3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, Endpoint(Fallible(args.error_rate)) as server:
        config = Path(scratch, "sea.toml")
        config.write_text(server.toml("testee", "generator"))
        flags = ["--kb", args.kb, "--budget", args.budget, "--seeds", args.seeds]
        flags += ["--config", str(config), "--out", scratch]
        if status := sea(["bench", "strategies", *flags, *(f"--strategy={arm}" for arm in ARMS)]):
            raise SystemExit(status)
        print("\nWhere the money went")
        for arm in ARMS:
            print(f"{arm:12} {shares(Path(scratch).glob(f'{arm}-seed*'))}")


def shares(folders: Iterable[Path]) -> str:
    spent: Counter[str] = Counter()
    for folder in folders:
        purposes = {}
        with Run(folder, read_only=True) as run:
            for _, _, event in run.log.read():
                if isinstance(event, CallReserved):
                    purposes[event.call] = event.purpose
                elif isinstance(event, CallSettled):
                    spent[purposes[event.call]] += event.usd
    return "  ".join(f"{name} {usd / spent.total():.0%}" for name, usd in sorted(spent.items()))


if __name__ == "__main__":
    main()
