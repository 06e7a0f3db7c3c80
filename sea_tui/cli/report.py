"""`sea report`"""

import argparse
import sys

from sea_tui.api.analyses import write_report
from sea_tui.console import say
from sea_tui.errors import BadInput
from sea_tui.reports import output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", metavar="RUN", help="folders or names; several are also compared"
    )
    parser.add_argument("--out", metavar="FILE.html", help="default: stdout")


def run(args: argparse.Namespace) -> None:
    if output.target(args.out) is None and sys.stdout.isatty():
        raise BadInput("the report is an HTML file; name it with --out report.html")
    if written := write_report(args.runs, args.out):
        say(f"Wrote {written}")
