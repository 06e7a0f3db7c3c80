"""`sea export`"""

import argparse
from pathlib import Path
from typing import get_args

from sea_tui.audit.events import Arm
from sea_tui.audit.question import Status
from sea_tui.cli.options import add_run
from sea_tui.reports import output
from sea_tui.reports.exports import tables
from sea_tui.reports.exports.selection import Selection
from sea_tui.reports.records import question_record
from sea_tui.store.run import Run

FORMATS = ("jsonl", "csv", "graphml")


def configure(parser: argparse.ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="default: what --out ends in, or else jsonl"
    )
    parser.add_argument(
        "--out", type=Path, metavar="PATH", help="a file, or a folder for a task (default: stdout)"
    )
    filters = parser.add_argument_group("filters", "a question must pass all that are given")
    filters.add_argument(
        "--findings-only",
        action="append_const",
        const="finding",
        dest="status",
        help="short for --status finding",
    )
    filters.add_argument("--approved-only", action="store_true", help="approved by a person")
    filters.add_argument("--grounded-only", action="store_true", help="written from a passage")
    filters.add_argument("--status", action="append", choices=get_args(Status), help="repeatable")
    filters.add_argument("--arm", action="append", choices=get_args(Arm), help="repeatable")
    filters.add_argument(
        "--match", default="", metavar="TEXT", help="in the title, category, question or options"
    )


def run(args: argparse.Namespace) -> None:
    out = None if args.out in (None, Path("-")) else args.out.expanduser()
    suffix = out.suffix.lower().removeprefix(".") if out else ""
    kind = args.format or (suffix if suffix in FORMATS else "jsonl")
    selection = Selection(
        statuses=tuple(args.status or ()),
        arms=tuple(args.arm or ()),
        approved=args.approved_only,
        grounded=args.grounded_only,
        match=args.match,
    )
    with Run.open(args.run, read_only=True) as opened:
        state = opened.state
    questions = selection.questions(state)
    records = (question_record(state, question) for question in questions)
    if kind == "jsonl":
        output.write(out, tables.json_lines(records))
    elif kind == "csv":
        output.write(out, tables.csv_lines(records, mark=out is not None))
    else:
        from sea_tui.reports.exports.graphml import graphml

        output.write(out, [graphml(state, {question.passage for question in questions})])
