"""`sea retest`"""

import argparse
from typing import get_args

from sea_tui.api import jobs
from sea_tui.api.retesting import RetestFlags, share_of
from sea_tui.audit.settings import RetestMode
from sea_tui.cli import options, running
from sea_tui.errors import BadInput


def _share(text: str) -> float:
    try:
        return share_of(text)
    except BadInput as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run", metavar="RUN|FILE", help="a run's folder or name, or questions as CSV or JSON lines"
    )
    options.add_models(parser, generator=False)
    parser.add_argument("--mode", choices=get_args(RetestMode), default="closed")
    options.add_budget(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="for other option orders")

    which = parser.add_argument_group("questions", "by default, those that a run missed")
    which.add_argument("--all", action="store_true", help="also ask those that it knew")
    which.add_argument("--approved-only", action="store_true", help="approved by a person")
    which.add_argument("--area", metavar="AREA", help="one area, by its rank or name")
    which.add_argument(
        "--kb", metavar="DIR", help="set aside those whose evidence these documents have lost"
    )

    gate = parser.add_argument_group("a gate for CI", "only a right answer counts for the testee")
    gate.add_argument(
        "--fail-above", type=_share, metavar="RATE", help="exit 1 if a greater share fails"
    )
    gate.add_argument(
        "--baseline", metavar="RUN|FILE", help="exit 1 if it does worse than this, beyond noise"
    )
    gate.add_argument("--junit", metavar="FILE", help="write the results as JUnit XML")
    gate.add_argument("--summary", metavar="FILE", help="write Markdown for a pull request")
    running.add_flags(parser, new=True)


def run(args: argparse.Namespace) -> int:
    flags = options.given(args, RetestFlags)
    return running.carry_out(jobs.retest(args.run, run=args.folder, **flags), args)
