"""`sea kb dump`."""

import argparse
import json

from sea_tui.api.bases import open_base


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")


def run(args: argparse.Namespace) -> None:
    for passage in open_base(args.folder).passages():
        print(json.dumps(passage))
