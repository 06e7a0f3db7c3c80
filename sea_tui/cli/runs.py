"""`sea runs`"""

import argparse
import json
from typing import Any

from sea_tui.api.run import list_runs
from sea_tui.api.status import state_of
from sea_tui.audit.budget import dollars
from sea_tui.console import say
from sea_tui.plain import one_line
from sea_tui.wording import table

_HEADINGS = ("NAME", "STATE", "TESTEE", "STRATEGY", "CALLS", "SPENT", "FINDINGS")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="a list of `sea status` objects")


def run(args: argparse.Namespace) -> None:
    runs = list_runs()
    if args.json:
        print(json.dumps(runs))
    elif not runs:
        say("No runs yet. Start one with `sea audit`.")
    else:
        print(table([_HEADINGS, *map(_row, runs)]))


def _row(told: dict[str, Any]) -> tuple[str, ...]:
    if told["state"] == "unreadable":
        return (one_line(told["name"]), told["state"], "", "", "", "", "")
    return (
        *map(one_line, (told["name"], state_of(told), told["testee"], told["strategy"])),
        f"{told['testee_calls']:,}",
        dollars(told["spent_usd"]),
        f"{told['findings']:,}",
    )
