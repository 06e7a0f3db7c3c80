"""`sea audit`"""

import argparse

from sea_tui.cli import options, running
from sea_tui.engine import preflight
from sea_tui.store.run import Run


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"With no flags, audits {preflight.DEFAULT_TESTEE} on Python's own documentation for "
        f"{preflight.DEFAULT_CALLS:,} calls, which needs no key and costs nothing."
    )
    options.add_audit(parser)
    running.add_flags(parser, new=True)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args)
    preflight.check(settings, keys=not args.dry_run)
    if args.dry_run:
        return running.dry_run(settings)
    running.require_a_way_to_run(args)
    with Run.create(settings, args.folder) as new:
        return running.carry_out(new, args)
