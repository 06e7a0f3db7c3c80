"""`sea retest`"""

import argparse
import math
from typing import get_args

from sea_tui.audit.settings import RetestMode
from sea_tui.cli import options, running
from sea_tui.engine import preflight
from sea_tui.engine.retest import create_retest, retest_settings
from sea_tui.store.run import Run


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a rate; write it as 0.2 or 20%")
    return share


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    options.add_models(parser, generator=False)
    parser.add_argument("--mode", choices=get_args(RetestMode), default="closed")
    options.add_budget(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="for other option orders")
    parser.add_argument(
        "--fail-above",
        type=_share,
        metavar="RATE",
        help="exit 1 if a greater share of the findings still fail",
    )
    running.add_flags(parser, new=True)


def run(args: argparse.Namespace) -> int:
    table = options.table_from(args)
    if args.fail_above is not None:
        table["retest"] = {"fail_above": args.fail_above}
    with Run.open(args.run, read_only=True) as source:
        if args.dry_run:
            settings = retest_settings(source, table, args.mode)
            preflight.check(settings, keys=False)
            return running.dry_run(settings)
        running.require_a_way_to_run(args)
        new = create_retest(source, table, args.mode, args.folder)
    with new:
        return running.carry_out(new, args)
