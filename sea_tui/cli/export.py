"""`sea export`"""

import argparse
from typing import get_args

from sea_tui.api.exporting import FORMATS, Filters, export
from sea_tui.audit.events import Arm
from sea_tui.audit.result import Status
from sea_tui.cli import options
from sea_tui.console import say


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="default: what --out ends in, or else jsonl"
    )
    parser.add_argument(
        "--out", metavar="PATH", help="a file, or a folder for a task (default: stdout)"
    )
    filters = parser.add_argument_group("filters", "a question must pass all that are given")
    filters.add_argument("--findings-only", action="store_true", help="short for --status finding")
    filters.add_argument("--approved-only", action="store_true", help="approved by a person")
    filters.add_argument("--grounded-only", action="store_true", help="written from a passage")
    filters.add_argument("--status", action="append", choices=get_args(Status), help="repeatable")
    filters.add_argument("--arm", action="append", choices=get_args(Arm), help="repeatable")
    filters.add_argument("--area", metavar="AREA", help="the findings of one, by its rank or name")
    filters.add_argument(
        "--match", default="", metavar="TEXT", help="in the title, category, question or options"
    )


def run(args: argparse.Namespace) -> None:
    if told := export(args.run, args.out, format=args.format, **options.given(args, Filters)):
        say(told)
