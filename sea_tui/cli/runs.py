"""`sea runs`"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from sea_tui.audit.budget import dollars
from sea_tui.cli.status import fields
from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.store import catalogue
from sea_tui.store.run import Run
from sea_tui.wording import table

_HEADINGS = ("NAME", "STATE", "TESTEE", "STRATEGY", "CALLS", "SPENT", "FINDINGS")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="a list of `sea status` objects")


def run(args: argparse.Namespace) -> None:
    runs = [_fields(entry) for entry in catalogue.listed()]
    if args.json:
        print(json.dumps(runs))
    elif not runs:
        print("No runs yet. Start one with `sea audit`.", file=sys.stderr)
    else:
        print(table([_HEADINGS, *map(_row, runs)]))


def _fields(entry: Path) -> dict[str, Any]:
    try:
        with Run(entry) as opened:
            alive = opened.engine_alive()
            opened.sync()
            return fields(opened, alive) | {"name": entry.name}
    except (SeaError, OSError) as error:
        return {"name": entry.name, "state": "unreadable", "reason": str(error)}


def _row(told: dict[str, Any]) -> tuple[str, ...]:
    if told["state"] == "unreadable":
        return (one_line(told["name"]), told["state"], "", "", "", "", "")
    words = (one_line(told[key]) for key in ("name", "state", "testee", "strategy"))
    return (
        *words,
        f"{told['testee_calls']:,}",
        dollars(told["spent_usd"]),
        f"{told['findings']:,}",
    )
