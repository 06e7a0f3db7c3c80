"""`sea retest`"""

import argparse
import math
from typing import get_args

from sea_tui.api import jobs
from sea_tui.audit.settings import RetestMode
from sea_tui.cli import options, running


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
    flags = options.given(args) | {"mode": args.mode, "fail_above": args.fail_above}
    return running.carry_out(jobs.retest(args.run, run=args.folder, **flags), args)
