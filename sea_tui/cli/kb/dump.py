"""`sea kb dump`."""

import argparse
import json

from sea_tui.api.bases import open_base
from sea_tui.cli import streams


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")


def run(args: argparse.Namespace) -> None:
    for passage in open_base(args.folder).passages():
        print(json.dumps(passage))
        if streams.reader_has_gone():
            return
