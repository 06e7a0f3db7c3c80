"""`sea resume`"""

import argparse

from sea_tui.cli import options, running
from sea_tui.store.run import Run


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To change how a model is called, first edit config.toml in the run's folder."
    options.add_run(parser)
    options.add_budget(parser)
    running.add_flags(parser, new=False)


def run(args: argparse.Namespace) -> int:
    caps = options.caps_from(args)
    with Run.open(args.run) as opened:
        running.require_a_way_to_run(args)
        return running.carry_out(opened, args, caps, new=False)
