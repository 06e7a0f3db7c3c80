"""`sea status`"""

import argparse
import json

from sea_tui.api.panel import is_panel, open_panel
from sea_tui.api.run import open_run
from sea_tui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> None:
    opened = open_panel(args.run) if is_panel(args.run) else open_run(args.run)
    print(json.dumps(opened.status()) if args.json else opened)
