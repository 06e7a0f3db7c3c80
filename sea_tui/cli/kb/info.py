"""`sea kb info`."""

import argparse
import json

from sea_tui.api.bases import open_base


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    base = open_base(args.folder)
    print(json.dumps(base.info()) if args.json else base.describe(listed=None))
