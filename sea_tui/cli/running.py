"""What `audit`, `resume` and `retest` share: running an engine here, or behind the screen."""

import argparse
import contextlib

from sea_tui.api import jobs
from sea_tui.api.run import Run
from sea_tui.cli import viewing
from sea_tui.console import say
from sea_tui.errors import BadInput
from sea_tui.plain import plain


def add_flags(parser: argparse.ArgumentParser, *, new: bool) -> None:
    if new:
        parser.add_argument("--run", dest="folder", metavar="DIR", help="where to keep the new run")
        add_dry_run(parser)
    parser.add_argument(
        "--headless", action="store_true", help="run without the screen, printing progress"
    )
    viewing.add_flags(parser)


def add_dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="show who would receive text, at what price, and the budget's reach",
    )


def carry_out(job: jobs.Job, args: argparse.Namespace) -> int:
    """Start the job's engine, and return the exit status once it ends or the person leaves."""
    if getattr(args, "dry_run", False):
        print(plain(str(job.estimate())))
        return 0
    if args.headless:
        ended = job.run_here(say)
        status = 130 if jobs.interrupted(ended) else 0
    else:
        viewing.require_terminal()
        status = viewing.view(job.detach(say), args)
        if (found := job.catch_up()) is None:
            return status
        ended = found
    job.raise_if_it_never_began(ended)
    job.write_outputs()
    if args.headless:
        with contextlib.suppress(BadInput):  # the run has gone, which its ending explains
            print(Run(job.folder))
    if not status or ended.ending == "failed":
        job.raise_if_it_failed(ended)
    return status
