"""`sea reviews`"""

import argparse
import json

from sea_tui.api.reviewing import progress
from sea_tui.api.run import open_run
from sea_tui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument(
        "--json", action="store_true", help="every verdict and edit, even those that were undone"
    )


def run(args: argparse.Namespace) -> None:
    print(json.dumps(open_run(args.run).reviews()) if args.json else progress(args.run))
