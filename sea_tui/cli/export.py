"""`sea export`"""

import argparse
import shlex
from pathlib import Path
from typing import get_args

from sea_tui.analysis.records import question_record
from sea_tui.audit.events import Arm
from sea_tui.audit.result import Status
from sea_tui.cli.options import add_run
from sea_tui.errors import BadInput
from sea_tui.reports import output
from sea_tui.reports.exports import inspect_ai, lm_eval, promptfoo, tables
from sea_tui.reports.exports.selection import Selection
from sea_tui.reports.exports.tasks import Task, samples
from sea_tui.store.run import Run

FILES = ("jsonl", "csv", "graphml")
TASKS = {"inspect": inspect_ai.task, "lm-eval": lm_eval.task, "promptfoo": promptfoo.task}


def configure(parser: argparse.ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument(
        "--format", choices=[*FILES, *TASKS], help="default: what --out ends in, or else jsonl"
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
    out = output.target(args.out)
    suffix = out.suffix.lower().removeprefix(".") if out else ""
    kind = args.format or (suffix if suffix in FILES else "jsonl")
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
    if kind in TASKS:
        rows = samples(state, questions)
        _write_task(TASKS[kind](rows), out, f"{len(rows):,} questions")
        return
    records = (question_record(state, result) for result in questions)
    if kind == "jsonl":
        output.write(out, tables.json_lines(records))
    elif kind == "csv":
        output.write(out, tables.csv_lines(records, mark=out is not None))
    else:
        from sea_tui.reports.exports.graphml import graphml

        output.write(out, [graphml(state, {result.passage for result in questions})])
    if out is not None:
        output.say(f"Wrote {out}" if questions else f"Wrote {out}, but no question was selected")


def _write_task(task: Task, out: Path | None, what: str) -> None:
    if out is None:
        suffix, text = next(iter(task.alone.items()))
        output.write(None, [text])
        output.say(f"Save these {what} as a {suffix} file, or give --out FOLDER for a task to run")
        return
    if out.suffix.lower() in task.alone and not out.is_dir():
        output.write(out, [task.alone[out.suffix.lower()]])
        main = out
    elif out.is_file():
        suffixes = " or ".join(task.alone)
        raise BadInput(f"{out} is a file; give --out a folder, or a name that ends in {suffixes}")
    else:
        output.write_files({out / name: [text] for name, text in task.folder.items()})
        main = out / task.main
    if main.suffix.lower() == ".jsonl":
        output.say(f"Wrote {what} to {out}; give --out a folder for a task to run")
    else:
        file, folder = shlex.quote(str(main)), shlex.quote(str(main.parent))
        output.say(f"Wrote {what} to {out}. Run them with:")
        output.say(task.command.format(file=file, folder=folder))
