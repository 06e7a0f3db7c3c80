"""`sea resume`"""

import argparse

from sea_tui.api import jobs, panels, reasking
from sea_tui.cli import options, panel, running


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To change how a model is called, first edit config.toml in the run's folder."
    options.add_run(parser)
    options.add_budget(parser)
    parser.add_argument(
        "--reworded",
        action="store_true",
        help="only ask the questions that people reworded, raising the budget by what they need",
    )
    running.add_flags(parser, new=False)


def run(args: argparse.Namespace) -> int:
    resume = reasking.ask_again if args.reworded else jobs.resume
    if panels.is_panel(args.run) and not args.reworded:  # which takes one of its runs
        return panel.carry_out(panels.resume(args.run, budget=args.budget), args)
    return running.carry_out(resume(args.run, budget=args.budget), args)
