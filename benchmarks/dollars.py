"""Findings per dollar with an LLM generator, priced as gpt-4o.

    python -m benchmarks.dollars --kb KB

The engine, prompts, checks and passages are real. The models are a script behind a loopback
endpoint, which bills four bytes as a token, the JSON schema included. Each document gets a
difficulty by chance, so the search can learn which documents are hard, but nothing about their
subjects.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import tomli_w
from tokenizers import Tokenizer

from sea_tui.audit.events import CallReserved, CallSettled
from sea_tui.audit.rates import mean_of
from sea_tui.cli.main import main as sea
from sea_tui.store.run import Run
from sea_tui.wording import table
from tests.support.endpoint import Endpoint
from tests.support.tiers import Tiered
from tests.support.world import World

CORRELATION = 0.2  # between two questions on one document
SLIP = 0.05  # the chance that one asking goes the other way
PURPOSES = ("write", "check", "rephrase", "ask")


class Arm(NamedTuple):
    """Keys under [search], under each model's table, and under [questions]."""

    search: dict
    models: dict = {}
    questions: dict = {}


ARMS = {
    "paper": Arm({"strategy": "paper"}),
    "paper-plain": Arm({"strategy": "paper"}, questions={"compact": False}),
    "random-once": Arm({"strategy": "adaptive", "control": 1.0}),
    "adaptive": Arm({"strategy": "adaptive"}),
    "survey": Arm({"strategy": "survey"}),
    "survey-plain": Arm({"strategy": "survey"}, questions={"compact": False}),
    # Half of its gain on `paper` is the discount.
    "adaptive-batch": Arm({"strategy": "adaptive"}, {"tier": "batch"}),
}


class Fallible(World):
    """Its questions have about 80 characters and its options 14, as real ones do."""

    lead_words, answer_words = 8, 2

    def __init__(self, error_rate: float, slip: float = SLIP) -> None:
        super().__init__()
        spread = 1 / CORRELATION - 1
        self._shape = error_rate * spread, (1 - error_rate) * spread
        self._slip = slip

    def _ask(self, user: str) -> str:
        lines = user.split("\n")
        difficulty = random.Random(lines[0]).betavariate(*self._shape)
        options = sorted(line[3:] for line in lines if line[1:3] == ". ")
        knows = random.Random(repr(options)).random() > difficulty
        self.knows = lambda _: knows != (random.Random(user).random() < self._slip)
        return str(super()._ask(user))


class Bill(NamedTuple):
    findings: int
    asked: int  # questions
    usd: Counter[str]  # by purpose

    @property
    def a_dollar(self) -> float:
        return self.findings / self.usd.total()


def bill_of(folder: Path) -> Bill:
    spent: Counter[str] = Counter()
    purposes = {}
    with Run(folder, read_only=True) as run:
        for _, _, event in run.log.read():
            if isinstance(event, CallReserved):
                purposes[event.call] = event.purpose
            elif isinstance(event, CallSettled):
                spent[purposes[event.call]] += event.usd
        return Bill(run.state.tally.findings, run.state.tally.first_scored, spent)


def audit(arm: Arm, seed: int, server: Endpoint, args: argparse.Namespace) -> Bill:
    model = server.table(**arm.models)
    config = {"kb": args.kb, "seed": seed, "testee": model, "generator": model}
    config |= {"search": arm.search, "questions": arm.questions}
    with tempfile.TemporaryDirectory() as scratch:
        path, folder = Path(scratch, "sea.toml"), Path(scratch, "run")
        path.write_text(tomli_w.dumps(config))
        flags = ["--config", str(path), "--budget", args.budget, "--run", str(folder)]
        if status := sea(["audit", *flags, "--headless"]):
            raise SystemExit(status)
        return bill_of(folder)


def describe(bills: dict[str, list[Bill]]) -> str:
    """Means over seeds, with 95% intervals. Ratios are paired by seed."""

    def told(values: list[float], form: str) -> str:
        mean = mean_of(values)
        interval = f" ({mean.low:{form}}-{mean.high:{form}})" if len(values) > 1 else ""
        return f"{mean.value:{form}}{interval}"

    rows = [["arm", "findings for $1", "× paper", "questions for $1", *PURPOSES]]
    for name, runs in bills.items():
        usd = sum((run.usd for run in runs), Counter())
        paired = zip(runs, bills.get("paper", ()), strict=False)
        gains = [ours.a_dollar / theirs.a_dollar for ours, theirs in paired]
        rows.append(
            [
                name,
                told([run.a_dollar for run in runs], ".0f"),
                told(gains, ".2f") if gains and name != "paper" else "",
                f"{sum(run.asked for run in runs) / usd.total():.0f}",
                *(f"{usd[purpose] / usd.total():.0%}" for purpose in PURPOSES),
            ]
        )
    return table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kb", required=True)
    parser.add_argument("--budget", default="2usd", help="of each audit")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--error-rate", type=float, default=0.3)
    parser.add_argument("--slip", type=float, default=SLIP)
    parser.add_argument("--tokenizer", help="count tokens as this Hugging Face model does")
    args = parser.parse_args()

    with Tiered(Fallible(args.error_rate, args.slip)) as server:
        if args.tokenizer:
            tokenizer = Tokenizer.from_pretrained(args.tokenizer)
            server.tokens = lambda text: len(tokenizer.encode(text))
        bills = {
            name: [audit(ARMS[name], seed, server, args) for seed in range(args.seeds)]
            for name in args.arms
        }
    print(f"\n{describe(bills)}")


if __name__ == "__main__":
    main()
