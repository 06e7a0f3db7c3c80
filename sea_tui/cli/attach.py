"""`sea attach`."""

import argparse

from sea_tui.cli import options, viewing
from sea_tui.store import catalogue, panel
from sea_tui.store.locations import user_path


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument("--read-only", action="store_true", help="watch, and change nothing")
    viewing.add_flags(parser)


def run(args: argparse.Namespace) -> int:
    folder = user_path(args.run)
    if not panel.is_panel(folder):
        folder = catalogue.find(args.run)
    viewing.require_terminal("try `sea status` or `sea ctl`, or connect with `ssh -t`")
    return viewing.view(folder, args)
