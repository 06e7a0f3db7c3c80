"""`sea report`"""

import argparse
import sys
from pathlib import Path

from sea_tui.cli.compare import open_runs
from sea_tui.errors import BadInput
from sea_tui.reports import output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", metavar="RUN", help="folders or names; several are also compared"
    )
    parser.add_argument("--out", type=Path, metavar="FILE.html", help="default: stdout")


def run(args: argparse.Namespace) -> None:
    out = output.target(args.out)
    if out is not None:
        output.check_target(out)
    elif sys.stdout.isatty():
        raise BadInput("the report is an HTML file; name it with --out report.html")
    runs = open_runs(args.runs)

    from sea_tui.reports.html.page import render

    output.write(out, [render(runs, output.say)])
    if out is not None:
        output.say(f"Wrote {out}")
