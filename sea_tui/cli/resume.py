"""`sea resume`"""

import argparse

from sea_tui.api import jobs
from sea_tui.cli import options, running


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To change how a model is called, first edit config.toml in the run's folder."
    options.add_run(parser)
    options.add_budget(parser)
    running.add_flags(parser, new=False)


def run(args: argparse.Namespace) -> int:
    return running.carry_out(jobs.resume(args.run, budget=args.budget), args)
