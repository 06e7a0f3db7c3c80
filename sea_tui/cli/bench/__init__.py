"""`sea bench`: one module a benchmark."""

import argparse

COMMANDS = {
    "planted": "plant weak topics in a base, and see which a survey confirms",
    "replay": "run a search strategy over recorded outcomes",
    "strategies": "audit one model with several strategies, side by side",
    "coverage": "check the control arm's interval on simulated runs",
    "planning": "time the planning of a step late in a long run",
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not {text!r}")
    return int(text)
