"""`sea audit`"""

import argparse

from sea_tui.api import jobs
from sea_tui.api.settings import DEFAULT_CALLS, DEFAULT_TESTEE
from sea_tui.cli import options, running


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"With no flags, audits {DEFAULT_TESTEE} on Python's own documentation for "
        f"{DEFAULT_CALLS:,} calls, which needs no key and costs nothing."
    )
    options.add_audit(parser)
    running.add_flags(parser, new=True)


def run(args: argparse.Namespace) -> int:
    return running.carry_out(jobs.audit(run=args.folder, **options.given(args)), args)
